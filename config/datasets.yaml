# docs/datasets.md explains each key, and how to add a set of your own.

# From the data sets' public download scripts. These addresses have not been tried.
archives:
  icdar2013-benchmark:
    url: https://users.iit.demokritos.gr/~louloud/ICDAR2013WriterIdentificationComp/icdar2013_benchmarking_dataset.rar
    sha256: ed3a4bae3d691d50d66e370089b57991a61abb35cf0c7ed62c397c2af38a5056
  icdar2013-experimental:
    url: https://users.iit.demokritos.gr/~louloud/ICDAR2013WriterIdentificationComp/experimental_dataset_2013.rar
    sha256: 3a3be2e8adeda5ca153888b692fad59cec20227a4237287d63437cce440a9e00
  cvl-cropped:
    url: https://zenodo.org/records/1492267/files/cvl-database-cropped-1-1.zip?download=1
    sha256: b7e431dcfe3ea8e71b7df6a4da02548c97a78ceaec51b2d4cdf0f36b1f5bfe75

datasets:
  icdar2013: &icdar2013
    title: ICDAR 2013
    folder: icdar2013/icdar2013_benchmarking_dataset
    pattern: '(?P<writer>\d+)_(?P<text>[1-4])\.tif'
    languages: &english-and-greek {"1": english, "2": english, "3": greek, "4": greek}
    pages: 1000
    writers: 250
    archive: icdar2013-benchmark
    megabytes: 11
    obtain: Leave `data` unset and it downloads, or unpack both of its archives into the data folder's icdar2013/.
  icdar2013-train:
    <<: *icdar2013
    title: ICDAR 2013, training set
    folder: icdar2013/experimental_dataset_2013
    pages: 400
    writers: 100
    archive: icdar2013-experimental
    megabytes: 3

  # Writers numbered up to 50 are the training set. Writer 0431's two blank pages stay, as in the journal's count.
  cvl: &cvl
    title: CVL
    folder: cvl
    pattern: '(?!00[0-4]|0050)(?P<writer>\d{4})-(?P<text>\d)-cropped\.tif'
    pages: 1415
    writers: 283
    train: cvl-train
    archive: cvl-cropped
    obtain: Leave `data` unset and it downloads, or unpack the cropped CVL 1.1 into the data folder's cvl/.
  cvl-train:
    <<: *cvl
    title: CVL, training set
    pattern: '(?P<writer>00[0-4]\d|0050)-(?P<text>\d)-cropped\.tif'
    pages: 189
    writers: 27
  # The poster's 309 writers: all but 0431, with the five texts that they share.
  cvl-poster:
    <<: *cvl
    title: CVL, as in the poster
    pattern: '(?!0431)(?P<writer>\d{4})-(?P<text>[1-46])-cropped\.tif'
    pages: 1545
    writers: 309
    train: icdar2013-train

  khatt: &khatt
    title: KHATT
    folder: khatt
    pattern: 'Test/(?P<writer>AHTD3A\d{4})_Para(?P<text>\d)\.tif'
    language: arabic
    pages: 600
    writers: 150
    train: khatt-train
    validation: khatt-validation
    obtain: Register with the makers of KHATT, and unpack ParagraphImages_v1.0 into the data folder's khatt/.
  khatt-train:
    <<: *khatt
    title: KHATT, training set
    pattern: 'Train/(?P<writer>AHTD3A\d{4})_Para(?P<text>\d)\.tif'
    pages: 2800
    writers: 700
  khatt-validation:
    <<: *khatt
    title: KHATT, validation set
    pattern: 'Validate/(?P<writer>AHTD3A\d{4})_Para(?P<text>\d)\.tif'

  iam-full:
    title: IAM
    folder: iam-full
    iam_forms: forms.txt
    crop_forms: true
    language: english
    pages: 1539
    writers: 657
    obtain: >-
      Register for the IAM Handwriting Database (University of Bern), and put forms.txt and the unpacked forms
      into the data folder's iam-full/.
  icdar2011:
    title: ICDAR 2011
    folder: icdar2011
    pattern: '(?P<writer>\d+)[-_](?P<text>[1-8])\.\w+'
    pages: 208
    writers: 26
    obtain: >-
      Ask the organisers of the ICDAR 2011 Writer Identification Contest for its benchmark set, and put the
      uncropped pages, named WRITER-PAGE, into the data folder's icdar2011/.

  # Development data, with no fixed counts.
  iam:
    title: IAM (subset)
    folder: iam
    iam_forms: forms.txt
    language: english
    subset: true
    obtain: Put forms.txt and any IAM forms, cropped to their handwriting, into the data folder's iam/.
  khatt-lines:
    title: KHATT lines (subset)
    folder: khatt-lines
    pattern: '(?P<document>(?P<writer>AHTD3A\d{4})_Para\d)_\d+\.tif'
    language: arabic
    subset: true
    obtain: Put any of KHATT's line images into the data folder's khatt-lines/.
  wills:
    title: Soldiers' wills (subset)
    folder: wills
    pattern: '(?P<writer>[^/]+)/[^/]+'
    layouts: ../../layouts/wills/{folder}
    language: french
    subset: true
    obtain: Put wills from HTR-United/CREMMA-AN-TestamentsDePoilus, one folder each, into the data folder's wills/.
  latin-manuscripts:
    title: Latin manuscripts (subset)
    folder: latin-manuscripts
    pattern: '(?P<writer>[^/]+)/[^/]+'
    layouts: ../../layouts/latin-manuscripts/{folder}
    language: latin
    subset: true
    obtain: >-
      Put manuscripts from HTRomance-Project/medieval-latin, one folder each, into the data folder's
      latin-manuscripts/.

  # Collections on GitHub. The patterns pass over the repositories' figures. These addresses have not been tried.
  copiste:
    <<: &collection
      under_mib: 4
      obtain: >-
        Leave `data` unset and it downloads, or put each of its `repositories` in config/datasets.yaml, at the commit
        given there, into a subfolder of that name.
    title: Copiste d'un jour
    folder: copiste
    megabytes: 290
    pattern: 'jpg/(?P<writer>[^/]+?)(_[1-3])?\.jpg'
    layouts: ../alto
    language: french
    pages: 333
    writers: 267
    repositories:
      Copiste-d-un-jour:
        url: https://github.com/banq-dcn/Copiste-d-un-jour
        commit: a3636d2e151b4312973cfb88438a0c4ccd1eb523
  course70:
    <<: *collection
    title: Course pages by 70 writers
    folder: course70
    megabytes: 23
    pattern: '(train|test)/(?P<writer>\d\d)[^/]+'
    language: english
    pages: 210
    writers: 70
    repositories:
      Deep-learning-project-for-hand-writing-recognition:
        url: https://github.com/altafhossainsunny/Deep-learning-project-for-hand-writing-recognition
        commit: ddaad67bd1ef555ec4a6c8c33d5906c7f38ab50e
  peraire:
    <<: *collection
    title: Peraire's travel journals
    folder: peraire
    megabytes: 150
    pattern: '(?P<writer>peraire)-ground-truth/data/(train|test)/[^/]+'
    layouts: .
    language: french
    pages: 75
    writers: 1
    repositories:
      peraire-ground-truth:
        url: https://github.com/alix-tz/peraire-ground-truth
        commit: 61b321ed05fc1d40e6c6e4351fd2162fd5bff478
  # BnF fr. 17229 is in two of the repositories, but has no image under 4 MiB in either.
  medieval:
    <<: *collection
    title: Medieval manuscripts
    folder: medieval
    megabytes: 920
    pattern: 'data/(?P<writer>[^/]+)/[^/]+'
    layouts: .
    pages: 459
    writers: 59
    repositories:
      medieval-french:
        url: https://github.com/HTRomance-Project/medieval-french
        commit: 678864ca014eb89a360c0329d5ce5dc816b55b37
      CREMMA-Medieval-LAT:
        url: https://github.com/HTR-United/CREMMA-Medieval-LAT
        commit: 9439fe33a07eeb2814fa4b94b65c280f20aa6ec1
      cremma-medieval:
        url: https://github.com/HTR-United/cremma-medieval
        commit: bc4a105f6e8316a9b30d9ce5d98dda2ba947d7d4
      HTR-MSS-15e-Siecle:
        url: https://github.com/Gallicorpora/HTR-MSS-15e-Siecle
        commit: 707a106f7dfa12c463ef40ec5cb53eae5e1b5e63
  papers:
    <<: *collection
    title: French papers
    folder: papers
    megabytes: 250
    pattern: 'data/(fr/)?(?P<writer>[^/]+)/[^/]+'
    # By their titles, these are volumes of letters, records or pieces from several people.
    many_hands:
      - administratif-procès-louise-michel
      - bnf-bibliothèque-de-l'-arsenal.-ms-9314
      - bnf-français-2533
      - bnf-français-2982
      - bnf-français-3413
      - bnf-français-3640
      - bnf-français-3816
      - bnf-français-4108
      - bnf-français-19670
      - bnf-ge-dd-2025-(-res)
      - bnf-ms-baluze-209
      - bnf-ms-dupuy-63
      - bnf-naf-1992
    layouts: .
    language: french
    pages: 236
    writers: 121
    repositories:
      modern-roman-languages:
        url: https://github.com/HTRomance-Project/modern-roman-languages
        commit: 4d14c1c6ac83dc034ad1da216470aa81817bee58
      CREMMA-MSS-19:
        url: https://github.com/HTR-United/CREMMA-MSS-19
        commit: d8f466de72561cd989f957d75a6743c5d8f0a262
  bibles:
    <<: *collection
    title: Paris Bibles
    folder: bibles
    megabytes: 19
    pattern: 'Images/\d+\.(?P<writer>[^_/]+)_[^/]+'
    layouts: ../ALTO
    language: latin
    pages: 16
    writers: 14
    repositories:
      ground_truth:
        url: https://github.com/parisbible/ground_truth
        commit: 3d73eb30816ca3e2740a34252ca541216f305eed

  synthetic: &synthetic
    title: Synthetic pages
    drawing: {first_writer: 101, lines: 3, width: 800}
    pattern: '(?P<writer>\d+)_(?P<text>[1-4])\.png'
    languages: *english-and-greek
    writers: 36
    train: synthetic-train
  synthetic-train:
    <<: *synthetic
    title: Synthetic pages, training set
    drawing: {first_writer: 1, lines: 3, width: 800}
    writers: 24
