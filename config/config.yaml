# Override any key with `--config KEY=VALUE` or `--configfile FILE`. Sections are those of the journal paper.

# A folder of data sets that are already on disk. Without it, they download to data/.
data: null
# The sets of datasets.yaml that `reproduce` covers. Add cvl, cvl-poster, khatt, iam-full, icdar2011 or your own.
enabled: [icdar2013]
# These are covered too if their folders are there.
enabled_if_present: [iam, khatt-lines]

# Seeds the descriptor sample, the UBM's start, the validation split, the bootstrap and the synthetic pages.
seed: 0
# Who computes contour and dense SIFT: `kernel`, or `vlfeat` for the same descriptors far more slowly.
backend: kernel
# Pages in one job. Lower it to spread a large set over a cluster.
chunk_pages: 1000

# The paper's proposed method. Each row of `methods` in experiments.yaml changes some of these keys.
sampling: contour # 4.3: a name from `samplings`, or `module:function`
root: true # 3.1: RootSIFT instead of SIFT
projection: whiten # 4.3: none, pca or whiten
dimensions: 64 # 4.3: kept by the PCA
dictionary: gmm # 3.2: gmm, or kmeans for hard VLAD
components: 100 # 4.4
variance_floor: 0.01 # Not in the paper. A larger one makes the posteriors softer.
encoding: sv-m # 4.4: sv-w, sv-m, sv-c, sv-mc, sv-wmc, fisher, vlad or gaussianized. Or gmp, or `module:function`.
normalisation: kl # 4.4: l2, ssr, intra or kl
relevance: 64 # 4.4: r of equation 8. A larger one keeps a page closer to the UBM.
scorer: cosine # 4.2 and 3.4: cosine, esvm, esvm-encoder or elda. docs/study.md has others.

# `blur` and `window` are in bins. The paper doesn't state them for contours: see docs/method.md.
samplings:
  contour: {kind: contour, bins: [4], blur: 0, window: 0.75}
  dense: {kind: dense, bins: [4, 6, 8, 10], step: 3, blur: 0.16666667, window: 1.5, min_contrast: 0.005} # VLFeat's PHOW
  # As Lowe's: the page is doubled, and his contrast threshold of 0.03 is shared among an octave's three levels.
  # With `first_octave: 0` it is over three times as fast, as on the demo's pages.
  keypoint: {kind: keypoint, first_octave: -1, min_contrast: 0.01}

ubm:
  descriptors: 150000 # 4.2
  descriptors_for: {synthetic-train: 24000} # Exceptions by training set. This one keeps the demo quick.
  iterations: 25 # More gave no gain on the training set.

exemplars:
  complexities: [1, 10, 100, 1000, 10000] # 4.6: the candidates for C
  # 4.6: CVL's training set is too small to validate C on.
  validate_on: {cvl-train: icdar2013-train}
