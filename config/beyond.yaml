# The `default` model and the target `beyond`. docs/beyond.md explains the method.
# All of this was chosen on `sources` and `collections`, with the writers that were measured held out.
beyond:
  # Its training set is the first source. That set alone fits the streams' UBMs, the paper's method and `best`.
  test: icdar2013
  # What the whitening and the calibration are fitted on. Give one as null to fit without it.
  #   population: how answers name its writers.
  #   held_out: `whole` if other sources have its kind of writing, so that it shows what a new collection does.
  #   in_whitening, in_calibration: what it weighs there, beside 1.
  sources:
    icdar2013-train:
      population: modern copyists of short English and Greek texts (ICDAR 2013)
      in_whitening: 6 # only these writers show one hand in two alphabets
    copiste: {population: volunteers writing French in 2024 (Copiste d'un jour), held_out: whole}
    course70: {population: modern writers of English on ruled paper (course70), held_out: whole}
    peraire:
      # Shared, so that the model holds no one writer's description.
      population: &papers writers of French papers from the 16th to the 20th century (HTRomance, CREMMA and Peraire)
      held_out: whole
      in_calibration: 0.3 # a single hand
    papers:
      population: *papers
      held_out: whole
      in_calibration: 0.3 # a folder is not always one hand
    medieval: {population: "scribes of medieval French and Latin books (HTRomance, CREMMA and Gallicorpora)"}
    khatt-lines: {population: modern writers of Arabic (KHATT)}
  # Completes "Reference population: ...".
  population: over 800 writers in seven collections of modern, early modern, medieval and Arabic handwriting
  # Development data that nothing is fitted on. Those whose folders are missing are listed as not run.
  collections: [iam, wills, latin-manuscripts]
  # The sets of the accuracy table, beside the test set, and those of the ablation, beside the first source.
  ranked: [iam, khatt-lines, wills, latin-manuscripts]
  ablated: [iam, copiste, medieval, khatt-lines]
  # The sets whose pages are divided into hands, beside the test set.
  divided: [copiste, iam, khatt-lines, medieval, wills]
  # For ratios, verdicts and groups, only the ink in their layouts' main lines is used.
  within_layouts: [wills]
  # Each script's sets are also measured under a model that has seen none of them.
  scripts:
    arabic: [khatt-lines]
    medieval: [medieval, latin-manuscripts]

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
      copies: [pen, resolution, size, two-lines, line, conditions]
      # How much of a pen's, resolution's or condition's effect is kept in its copy. 1 is the most robust, and less is more
      # accurate where writers keep their pens.
      copy_strength: 0.45
      kept_dimensions: 16 # of each component. A vector has this many times all the components.
      rank: 400 # directions damped across components. They make up most of the model's file.
      between_writers: 0.03 # 0 is within-class covariance normalisation, and 1 plain whitening.
      ridge: 1.0 # in units of a vector's mean energy
    # How far a large log10 ratio is drawn towards 0, for writing that the calibration has not met. These add up.
    caution:
      always: 1.4
      novel: 4.0 # where both samples are so novel that they may share an unknown script
      poor: 0.5 # where both scans are as poor as can be
      pencil: 2.5 # where both are surely in grainy pencil
      ruling_out: 1.0 # on the side of two writers: few of the sources show a hand over years
      ruling_out_poor: 5.0 # the same, where either scan is poor or in pencil
      most_novelty: 4.5 # a pair that is more novel gets no ratio

  # `best` changes these keys of `whitening`, and so takes the pen and the scan for part of the hand.
  best:
    copies: [size, two-lines, line]
    weights: {fine: 1, coarse: 1, scanned: 1}
    kept_dimensions: 32
    between_writers: 0.1
    ridge: 0.05
  # The table `tuning` cross-validates `best` beside these changes to it. None of it uses the test set.
  best_rivals:
    16 dimensions for each component: {kept_dimensions: 16}
    8 dimensions for each component: {kept_dimensions: 8}
    A ridge of 0.2: {ridge: 0.2}
    No between-writer share: {between_writers: 0}
    The fine stream doubled: {weights: {fine: 2, coarse: 1, scanned: 1}}

  # Each row of the ablation table changes some keys of `whitening`, leaves the score uncorrected or drops the other sources.
  ablations:
    default: {title: The whole method}
    one-source: {title: Fitted on the first source alone, all_sources: false, whitening: {ridge: 0.2}}
    as-scanned: {title: No redrawing, whitening: {weights: {fine: 0, coarse: 0, scanned: 1}}}
    no-scanned: {title: No stream as scanned, whitening: {weights: {fine: 1.5, coarse: 1, scanned: 0}}}
    no-fine: {title: No fine stream, whitening: {weights: {fine: 0, coarse: 1, scanned: 0.2}}}
    no-coarse: {title: No coarse stream, whitening: {weights: {fine: 1, coarse: 0, scanned: 0.2}}}
    no-copies: {title: No copies with another pen or scan, whitening: {copies: [size, two-lines, line]}}
    full-copies: {title: Those copies at full strength, whitening: {copy_strength: 1}}
    no-conditions: {title: No copies in poor conditions, whitening: {copies: [pen, resolution, size, two-lines, line]}}
    no-excerpts: {title: No excerpts, whitening: {copies: [pen, resolution, size, conditions]}}
    no-damping: {title: No whitening across components, whitening: {rank: 0}}
    within-only: {title: No between-writer share, whitening: {between_writers: 0}}
    uncorrected: {title: No correction for little writing, corrected: false}
