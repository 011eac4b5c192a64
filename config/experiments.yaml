# A method is a title and its changes to the proposed method of config.yaml.
methods:
  proposed: {title: Proposed}
  proposed+esvm: {title: Proposed + E-SVM, scorer: esvm}
  proposed+esvm-encoder: {title: Proposed + E-SVM as encoder, scorer: esvm-encoder}
  proposed+esvm-centred: {title: "Proposed + E-SVM, input only centred", scorer: esvm-centred}
  proposed+esvm-plain: {title: "Proposed + E-SVM, input as encoded", scorer: esvm-plain}
  proposed+elda: {title: Proposed + Exemplar-LDA, scorer: elda}

  # Section 4.3 keeps the encoding of the 2014 system.
  contour: &contour {title: Contour RootSIFT, projection: none, encoding: sv-wmc, normalisation: ssr, relevance: 28}
  contour-pca: {<<: *contour, title: Contour RootSIFT + PCA, projection: pca}
  contour-whiten: {<<: *contour, title: Contour RootSIFT + PCA + whitening, projection: whiten}
  dense: {<<: *contour, title: Dense RootSIFT, sampling: dense}
  sv2014: &sv2014 {<<: *contour, title: Keypoint RootSIFT + SV (2014), sampling: keypoint}
  keypoint-whiten: {<<: *sv2014, title: Keypoint RootSIFT + PCA + whitening, projection: whiten}

  sv-w-ssr: {title: "SV w, ssr", encoding: sv-w, normalisation: ssr}
  sv-m-ssr: {title: "SV m, ssr", encoding: sv-m, normalisation: ssr}
  sv-c-ssr: {title: "SV c, ssr", encoding: sv-c, normalisation: ssr}
  sv-mc-ssr: {title: "SV mc, ssr", encoding: sv-mc, normalisation: ssr}
  sv-wmc-ssr: {title: "SV wmc, ssr", encoding: sv-wmc, normalisation: ssr}
  sv-wmc-l2: {title: "SV wmc, l2 only", encoding: sv-wmc, normalisation: l2}
  sv-wmc-intra: {title: "SV wmc, intra", encoding: sv-wmc, normalisation: intra}
  sv-mc-kl: {title: "SV mc, KL", encoding: sv-mc}

  pvlad: {title: Probabilistic VLAD, encoding: vlad, normalisation: ssr}
  gaussianized: {title: Gaussianized vector, encoding: gaussianized, normalisation: ssr}
  fisher: {title: Fisher vector, encoding: fisher, normalisation: ssr}

  fisher2014: &fisher2014 {<<: *sv2014, title: Keypoint RootSIFT + Fisher vector, encoding: fisher}
  vlad2014: &vlad2014 {<<: *sv2014, title: Keypoint RootSIFT + VLAD, encoding: vlad, dictionary: kmeans}
  sv2014-sift: {<<: *sv2014, title: Keypoint SIFT + SV, root: false}
  fisher2014-sift: {<<: *fisher2014, title: Keypoint SIFT + Fisher vector, root: false}
  vlad2014-sift: {<<: *vlad2014, title: Keypoint SIFT + VLAD, root: false}

  # Section 4.7.2, scenario B
  proposed-b: {title: B) Proposed, train: icdar2013-train}
  proposed+esvm-b: {title: B) Proposed + E-SVM, train: icdar2013-train, scorer: esvm, negatives: [iam-full, icdar2011]}

  # This project's own rows
  dense-whiten: {<<: *contour, title: Dense RootSIFT + PCA + whitening, sampling: dense, projection: whiten}
  gmp: {title: VLAD with generalised max pooling, encoding: gmp, normalisation: ssr, relevance: 1000}
  default: {title: default, model: shipped}
  default-refitted: {title: "default, as `beyond` fits it", model: refitted}
  best: {title: best, model: best, across_alphabets: 0.25}
  best+rerank: {title: best+rerank (uses the other pages), model: best, across_alphabets: 0.3, scorer: rerank}

# The target `study` builds these tables alone, and compares each row with the baseline. See docs/study.md.
study: {title: Study, tables: [], baseline: proposed}

# A table is blocks of methods on a data set. Its published figures are the rows of published.csv under its name.
tables:
  headline:
    title: The paper's two main rows
    caption: Each test page is searched among all the others.
    metrics: &ranks [S-1, S-2, S-5, S-10, H-2, H-3, mAP]
    blocks: [{dataset: icdar2013, methods: &main [proposed, proposed+esvm]}]
    published_as: table4
  table1:
    title: Table 1. Sampling and projection
    caption: >-
      All rows use weights, means and covariances, the signed square root and r = 28. The paper gives the last row
      in its text.
    metrics: [mAP]
    blocks: [{dataset: icdar2013-train, methods: [sv2014, dense, contour, contour-pca, contour-whiten, keypoint-whiten]}]
  table2:
    title: Table 2. Supervector parts and normalisation
    caption: w, m and c are the adapted weights, means and covariances. Proposed is the means with KL normalisation.
    metrics: [mAP]
    blocks:
      - {part: a) Parts, dataset: icdar2013-train, methods: [sv-w-ssr, sv-m-ssr, sv-c-ssr, sv-mc-ssr, sv-wmc-ssr]}
      - {part: b) Normalisation, dataset: icdar2013-train, methods: [sv-wmc-l2, sv-wmc-ssr, sv-wmc-intra, proposed, sv-mc-kl]}
  table3:
    title: Table 3. Encodings
    caption: All rows share the contour descriptors and the UBM.
    metrics: *ranks
    blocks: [{dataset: icdar2013, methods: [pvlad, gaussianized, fisher, sv-wmc-ssr, proposed]}]
  table4:
    title: Table 4. ICDAR 2013
    caption: H-2 and H-3 need the writer's pages in the other language to be found too.
    metrics: *ranks
    blocks: [{dataset: icdar2013, methods: &compared [sv2014, proposed, proposed+esvm]}]
  table5:
    title: Table 5. ICDAR 2013, one language at a time
    caption: Each page has one mate, and is searched among the pages in its own language.
    metrics: [S-1, S-2, S-5, S-10, mAP]
    blocks:
      - {dataset: icdar2013, language: greek, methods: *compared}
      - {dataset: icdar2013, language: english, methods: *compared}
  table6:
    title: Table 6. CVL
    caption: >-
      Scenario A trains on CVL's 27 training writers. Scenario B takes the PCA and UBM from ICDAR 2013, and its
      negatives from IAM and ICDAR 2011. Both take C from ICDAR 2013. The published 2014 row repeats the poster's
      figures, which are for 309 writers instead of 283.
    metrics: [S-1, S-2, S-5, S-10, H-2, H-3, H-4, mAP]
    blocks:
      - {part: Scenario A, dataset: cvl, methods: *compared}
      - {part: Scenario B, dataset: cvl, methods: [proposed-b, proposed+esvm-b]}
  table7:
    title: Table 7. KHATT
    caption: C is chosen on KHATT's validation set.
    metrics: *ranks
    blocks: [{dataset: khatt, methods: *compared}]
  poster_sift:
    title: Poster. SIFT against RootSIFT
    caption: The poster names no data set. Its RootSIFT row is close to its ICDAR 2013 figures, so that set is used.
    metrics: [S-1]
    blocks: [{dataset: icdar2013, methods: [sv2014-sift, sv2014, fisher2014-sift, fisher2014, vlad2014-sift, vlad2014]}]
  poster_hard:
    title: Poster. Hard criterion
    caption: The poster's CVL has 309 writers with five texts each, and is scored here under ICDAR 2013's UBM.
    metrics: [S-1, H-3, H-4, mAP]
    blocks:
      - {dataset: icdar2013, methods: &poster [vlad2014, fisher2014, sv2014]}
      - {dataset: cvl-poster, methods: *poster}
  poster_soft:
    title: Poster. Soft criterion
    caption: The poster gives these only as curves.
    metrics: [S-1, S-2, S-3, S-4, S-5, S-7, S-10]
    blocks: [{dataset: icdar2013, methods: *poster}, {dataset: cvl-poster, methods: *poster}]
  poster_verification:
    title: Poster. Verification
    caption: The equal error rate over all pairs of pages; lower is better. The poster gives only curves.
    metrics: [EER]
    blocks:
      - {dataset: icdar2013, methods: [vlad2014, fisher2014, sv2014, proposed, proposed+esvm]}
      - {dataset: cvl-poster, methods: *poster}
  figure5:
    title: The numbers of Figure 5. Relevance factor
    caption: The paper gives these only as a curve.
    metrics: [mAP]
    blocks: [{dataset: icdar2013-train, methods: [sv-wmc-ssr], sweep: {relevance: [1, 8, 28, 64, 128, 512, 2048]}}]
  figure6:
    title: The numbers of Figure 6. Negatives
    caption: The negatives are drawn at random from the training pages. C stays as validated.
    metrics: [mAP, seconds]
    blocks: [{dataset: icdar2013, methods: [proposed+esvm], sweep: {negative_count: [25, 50, 100, 200, 400]}}]
  components:
    title: Number of mixture components
    caption: Section 4.4 finds accuracy stable from 50 to 150 components.
    metrics: [mAP]
    blocks: [{dataset: icdar2013-train, methods: [proposed], sweep: {components: [50, 100, 150]}}]
  exemplars:
    title: Other uses of the exemplar
    caption: >-
      Standardising the SVMs' input is this project's addition, and two rows go without it. Section 3.4 mentions the
      last two. As an encoder, the SVM's normalised weights stand for the page, and are compared by cosine.
    metrics: [S-1, H-2, H-3, mAP]
    blocks: [{dataset: icdar2013, methods: [proposed+esvm, proposed+esvm-centred, proposed+esvm-plain, proposed+esvm-encoder, proposed+elda]}]
  variance_floor:
    title: The variance floor
    caption: >-
      The paper fits by maximum likelihood, and states no floor. Ours binds nearly every variance in the rows without
      PCA. The lower one only guards against collapse.
    metrics: [mAP]
    blocks:
      - dataset: icdar2013-train
        methods: [sv2014, keypoint-whiten, dense, dense-whiten, contour, proposed]
        sweep: {variance_floor: [0.01, 0.0001]}
  pooling:
    title: Generalised max pooling
    caption: Not in the papers. It keeps a shape that recurs often from outweighing the rare ones.
    metrics: [S-1, mAP]
    blocks: [{dataset: icdar2013-train, methods: [pvlad, gmp, proposed]}]
  seeds:
    title: The main rows over three seeds
    caption: Each seed draws its own descriptor sample, UBM start and validation split.
    metrics: [S-1, mAP]
    blocks: [{dataset: icdar2013, methods: *main, sweep: {seed_offset: [0, 1, 2]}}]
  other_sets:
    title: The main rows on other data sets
    caption: Figures from a subset can't be compared with published ones. KHATT's lines are pooled by paragraph.
    metrics: [S-1, S-5, mAP]
    # With no `dataset`, a block stands for every enabled set that no other table has.
    blocks: [{methods: *main}]

# Why a method's mAP differs from the published one, as far as we know. The report quotes these.
gaps:
  dense: >-
    The large bins: bin 4 alone comes close to the contours. A lower variance floor, a lower or higher contrast threshold,
    and keeping faint descriptors as zeros, as vl_phow does, each gain under 2 points. Whitening the descriptors closes
    nearly all of the gap (see “The variance floor”), but the paper states none for this row.
  sv-w-ssr: The UBM's seed. Others reach the published figure.
  sv2014: Not known. It is within 1.5 on the training set. The row moves by several points with the variance floor.
  fisher2014: &lead Not known. The lead is about the same with Lowe's detector as with VLFeat's defaults.
  vlad2014: *lead

# Each claim is judged by the 95% interval of `first` minus `second`, over the same resampled writers.
# With `within`, the claim is that the two differ by no more than that.
claims:
  - {text: Dense sampling beats keypoints, section: "4.3", dataset: icdar2013-train, first: dense, second: sv2014}
  - {text: Contours beat dense sampling, section: "4.3", dataset: icdar2013-train, first: contour, second: dense}
  - {text: PCA helps, section: "4.3", dataset: icdar2013-train, first: contour-pca, second: contour}
  - {text: Whitening helps, section: "4.3", dataset: icdar2013-train, first: contour-whiten, second: contour-pca}
  - {text: Whitening harms keypoint RootSIFT, section: "4.3", dataset: icdar2013-train, first: sv2014, second: keypoint-whiten}
  - {text: r = 64 beats r = 28, section: "4.4", dataset: icdar2013-train, first: sv-wmc-ssr, second: contour-whiten}
  - {text: 50 components do about as well as 100, section: "4.4", dataset: icdar2013-train, first: proposed.components-50, second: proposed, within: 1.5}
  - {text: 150 components do about as well as 100, section: "4.4", dataset: icdar2013-train, first: proposed.components-150, second: proposed, within: 1.5}
  - {text: Means beat weights, section: "4.4", dataset: icdar2013-train, first: sv-m-ssr, second: sv-w-ssr}
  - {text: Means beat covariances, section: "4.4", dataset: icdar2013-train, first: sv-m-ssr, second: sv-c-ssr}
  - {text: Weights and covariances add little to the means, section: "4.4", dataset: icdar2013-train, first: sv-wmc-ssr, second: sv-m-ssr, within: 1.5}
  - {text: ssr beats l2 alone, section: "4.4", dataset: icdar2013-train, first: sv-wmc-ssr, second: sv-wmc-l2}
  - {text: ssr beats intra-normalisation, section: "4.4", dataset: icdar2013-train, first: sv-wmc-ssr, second: sv-wmc-intra}
  - {text: KL beats ssr, section: "4.4", dataset: icdar2013-train, first: proposed, second: sv-m-ssr}
  - {text: Supervectors beat Fisher vectors, section: "4.5", dataset: icdar2013, first: proposed, second: fisher}
  - {text: Fisher vectors beat probabilistic VLAD, section: "4.5", dataset: icdar2013, first: fisher, second: pvlad}
  - {text: Fisher vectors beat the Gaussianized vector, section: "4.5", dataset: icdar2013, first: fisher, second: gaussianized}
  - {text: Exemplar-SVMs help, section: "4.7", dataset: icdar2013, first: proposed+esvm, second: proposed}
  - {text: Even 25 negatives help, section: "4.6", dataset: icdar2013, first: proposed+esvm.negative_count-25, second: proposed}
  - {text: More negatives help, section: "4.6", dataset: icdar2013, first: proposed+esvm, second: proposed+esvm.negative_count-25}
  - {text: The proposed method beats the 2014 system, section: "4.7", dataset: icdar2013, first: proposed, second: sv2014}
  - {text: Exemplar-SVMs harm with CVL's few negatives, section: 4.7.2, dataset: cvl, first: proposed, second: proposed+esvm}
  - {text: Exemplar-SVMs help on KHATT, section: 4.7.3, dataset: khatt, first: proposed+esvm, second: proposed}
  - {text: RootSIFT beats SIFT, section: poster, dataset: icdar2013, metric: S-1, first: sv2014, second: sv2014-sift}
  - {text: Keypoint supervectors beat Fisher vectors, section: poster, dataset: icdar2013, metric: S-1, first: sv2014, second: fisher2014}
  - {text: Keypoint supervectors beat VLAD, section: poster, dataset: icdar2013, metric: S-1, first: sv2014, second: vlad2014}

# The demo runs every block whose data set has a stand-in.
stand_ins: {icdar2013: synthetic, icdar2013-train: synthetic-train}

# A figure that draws a table is left out when none of that table's rows was run.
figures:
  headline:
    title: The two main rows
    caption: Dots are this run, with 95% intervals. Crosses are the published figures. Further right is better.
    table: headline
  figure1:
    title: Figure 1. MAP adaptation
    caption: >-
      Synthetic points in two dimensions. Dashed ellipses are the UBM, and solid ones its adaptation to the orange
      points. Components that explain many of them move far; the others stay.
  figure2:
    title: Figure 2. One page through each stage
    caption: >-
      A synthetic page under this run's PCA and UBM, from top to bottom. In the last panel, a column is one
      component's part of the supervector, less the UBM's own: red and blue are where this hand departs from it.
  figure4:
    title: Figure 4. Sample lines
    caption: The top of one page from each data set that was run, at the same number of pixels.
  figure5:
    title: Figure 5. Relevance factor
    caption: A flat curve means that r hardly matters. The band is the 95% interval. The paper chose 64.
    table: figure5
  figure6:
    title: Figure 6. Number of negatives
    caption: Accuracy on the left, with its 95% interval, and the time to train and score all Exemplar-SVMs on the right.
    table: figure6
  figure7:
    title: Figure 7. Time by stage
    caption: >-
      Wall time of the jobs behind Proposed + E-SVM, from Snakemake's benchmarks, with each job's start included.
      The paper published 27 minutes for ICDAR 2013's test set, 2.3 of them for the Exemplar-SVMs.
  poster_soft:
    title: Poster. Soft criterion
    caption: How often one of the k closest pages is by the same writer. Higher is better.
    table: poster_soft
  poster_verification:
    title: Poster. Verification
    caption: >-
      Each point is a threshold on the score of a pair. ROC curves (left) are better towards the top left, and DET
      curves (right) towards the bottom left. A DET curve meets the dotted diagonal at its equal error rate.
    table: poster_verification
