"""What the compiled kernels are written with: the decorator, vector instructions and a matrix product."""
