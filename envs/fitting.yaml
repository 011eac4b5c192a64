# Only for the target `ink_model`, which fits the network that finds the handwriting. See docs/ink.md.
channels:
  - conda-forge
dependencies:
  - python=3.14.8
  - pytorch-cpu=2.14.1
  # The type that the network learns to leave out
  - font-ttf-noto=20201206
  - font-ttf-roboto=3.015
  - open-fonts=0.7.0
  - pip=26.2.1
  - pip:
      - onnx==1.24.0
      - --editable ..
