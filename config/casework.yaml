# The targets search, identify, verify and train. `writerid` fills these in from its flags. Without it:
#   snakemake search --config 'casework={pages: scans, top: 20}'
casework:
  # The inputs, each a folder or a file: `pages` for search and train, `questioned` and `known` for identify,
  # `a` and `b` for verify.
  pages: null
  questioned: null
  known: null
  a: null
  b: null
  # `writerid` sets this to its --out. With Snakemake, leave it: the results go to results/TARGET under --directory.
  out: null
  # A CSV or xlsx sheet with the column `page`, and any of `writer`, `x,y,width,height` and columns of your own.
  labels: null
  # ALTO or PAGE XML, as a folder or one file. Only the ink in its lines is used.
  layout: null
  # The layout's zone types to use, such as [MainZone, MarginTextZone], or `all`. Without it, the main text.
  zones: null
  # search, train: each subfolder is one writer. identify always assumes so for `known`, unless the sheet has writers.
  writers_from_folders: false
  # What `train` made. Without it, the shipped model.
  model: null
  # `paper` is the paper's `proposed`, with Exemplar-SVMs if the model brings negatives. It gives no likelihood ratios.
  method: default
  # search: the number of matches for each page.
  top: 10
  # search: whiten on the collection itself where that helps. A page's scores then depend on the other pages.
  adapt: true
  # search: rank only the pages that the last search in `out` did not have, and make no groups.
  only_new: false
  # search: pages never match if they share this: `folder`, `file` or a column of the sheet.
  exclude_same: null
  # search: a scan, or a folder of one writer's. The pages are then ranked against it, and not against each other.
  like: null
  # search: a sheet with the columns `page` and `hand`, which the groups must agree with.
  confirmed: null
  # train: whom the pages stand for. Reports quote it as the reference population.
  population: null
  # The most jobs that share the encoding. Raise it on a cluster: one job already uses every core of its machine.
  jobs: 1
