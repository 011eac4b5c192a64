#!/usr/bin/env bash
# conda-forge has no cyvlfeat for this Python, so build it against the environment's VLFeat.
# The wheel finds libvl by an absolute path, so it must stay out of pip's cache.
set -euo pipefail
unset CFLAGS
"$CONDA_PREFIX/bin/python" -m pip install --no-build-isolation --no-deps --no-cache-dir cyvlfeat==0.7.1
