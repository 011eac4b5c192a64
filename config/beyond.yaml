# The `default` model and the target `beyond`. docs/beyond.md explains the method.
# All of this was chosen by cross-validation over ICDAR 2013's training writers, and on `collections`.
beyond:
  # The model is fitted on this set's training set alone. config/ink.yaml says what its cleaning has seen.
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
      weights: {fine: 1.5, coarse: 1, scanned: 0.4}
      # Altered copies and excerpts of each training page, which count as its writer's.
      copies: [pen, resolution, size, two-lines, line]
      # How much of a new pen's or resolution's effect is kept in its copy. 1 is the most robust, and less is more
      # accurate where writers keep their pens.
      copy_strength: 0.6
      kept_dimensions: 16 # of each component. A vector has this many times all the components.
      rank: 400 # directions damped across components. They make up most of the model's file.
      between_writers: 0.05 # 0 is within-class covariance normalisation, and 1 plain whitening.
      ridge: 0.2 # in units of a vector's mean energy

  # `best` changes these keys of `whitening`, and so takes the pen and the scan for part of the hand.
  best:
    copies: [size, two-lines, line]
    weights: {fine: 2, coarse: 1, scanned: 1}
    kept_dimensions: 8
    between_writers: 0.03

  # Each row of the ablation table changes some keys of `whitening`, or leaves the score uncorrected.
  ablations:
    default: {title: The whole method}
    as-scanned: {title: No redrawing, whitening: {weights: {fine: 0, coarse: 0, scanned: 1}}}
    no-scanned: {title: No stream as scanned, whitening: {weights: {fine: 1.5, coarse: 1, scanned: 0}}}
    no-fine: {title: No fine stream, whitening: {weights: {fine: 0, coarse: 1, scanned: 0.2}}}
    no-coarse: {title: No coarse stream, whitening: {weights: {fine: 1, coarse: 0, scanned: 0.2}}}
    no-copies: {title: No copies with another pen or resolution, whitening: {copies: [size, two-lines, line]}}
    full-copies: {title: Those copies at full strength, whitening: {copy_strength: 1}}
    no-excerpts: {title: No excerpts, whitening: {copies: [pen, resolution, size]}}
    no-damping: {title: No whitening across components, whitening: {rank: 0}}
    within-only: {title: No between-writer share, whitening: {between_writers: 0}}
    uncorrected: {title: No correction for little writing, corrected: false}
