"""The targets `beyond` and `model`."""
