"""The targets `demo`, `headline` and `reproduce`."""
