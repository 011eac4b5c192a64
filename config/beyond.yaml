# The `default` model and the target `beyond`. docs/beyond.md explains the method.
# All of this was chosen by cross-validation over ICDAR 2013's training writers, and on `collections`.
beyond:
  # The model is fitted on this set's training set alone.
  test: icdar2013
  # Development data. Those whose folders are missing are listed as not run.
  collections: [iam, khatt-lines, wills, latin-manuscripts]
  # Completes "The likelihood ratios were calibrated on ...".
  population: the 100 writers of the ICDAR 2013 training set, who copied short English and Greek texts

  recipe:
    # RootSIFT on the contours of the writing: redrawn at one size and stroke width, or as scanned.
    streams:
      fine: {redrawn: true, bin_size: 3, components: 128}
      coarse: {redrawn: true, bin_size: 8, components: 128}
      scanned: {redrawn: false, bin_size: 5, components: 64}
    dimensions: 32 # kept by each stream's PCA
    descriptors: 150000 # for each PCA and UBM
    iterations: 15
    whitening:
      # More of `scanned` helps where writers keep their pens, and hurts where they don't.
      weights: {fine: 1, coarse: 1, scanned: 0.4}
      copies: [pen, resolution, size] # altered copies of each training page, which count as its writer's
      kept_dimensions: 16 # of each component. A vector has this many times all the components.
      rank: 400 # directions damped across components. They make up most of the model's file.
      between_writers: 0.06 # 0 is within-class covariance normalisation, and 1 plain whitening.
      ridge: 0.05 # in units of a vector's mean energy

  # Each row of the ablation table changes some keys of `whitening`, or leaves the score uncorrected.
  ablations:
    default: {title: The whole method}
    as-scanned: {title: No redrawing, whitening: {weights: {fine: 0, coarse: 0, scanned: 1}}}
    no-scanned: {title: No stream as scanned, whitening: {weights: {fine: 1, coarse: 1, scanned: 0}}}
    no-fine: {title: No fine stream, whitening: {weights: {fine: 0, coarse: 1, scanned: 0.2}}}
    no-coarse: {title: No coarse stream, whitening: {weights: {fine: 1, coarse: 0, scanned: 0.2}}}
    no-copies: {title: No altered copies, whitening: {copies: []}}
    no-damping: {title: No whitening across components, whitening: {rank: 0}}
    within-only: {title: No between-writer share, whitening: {between_writers: 0}}
    all-dimensions: {title: All 32 dimensions of each component, whitening: {kept_dimensions: 32}}
    uncorrected: {title: No correction for little writing, corrected: false}
