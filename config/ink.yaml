# The network that finds the handwriting, and the target `ink_model`, which fits it. docs/ink.md explains both.
ink:
  # How many scenes each data set lends. A set without layouts holds nothing but writing, and lends every second writer.
  scenes:
    copiste: 4500
    medieval: 8000
    papers: 7500
    peraire: 4000
    latin-manuscripts: 4000
    icdar2013-train: 6500
    khatt-lines: 3500
    synthetic-train: 1000
  most_pages: 200 # of each set
  # `ink` ships. A collection that it has seen is measured with the first of the others that has not.
  networks:
    ink: {steps: 14000, without: []}
    check-1: {steps: 6500, without: [peraire, medieval]}
    check-2: {steps: 6500, without: [copiste, papers, latin-manuscripts]}
  # The rows of the table in `beyond`. Those whose folders are missing are listed as not run.
  measured: [copiste, peraire, medieval, papers, bibles, wills, latin-manuscripts, course70, iam, khatt-lines]
  # Those whose pages are also compared with each other, whole and within their layouts.
  compared: [wills, medieval]
