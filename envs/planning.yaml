# What reading the workflow needs beside Snakemake. Only `--sdm conda` builds it.
channels:
  - conda-forge
dependencies:
  - filelock>=3.24
