"""Fitting the network that finds the handwriting, and measuring it against layouts."""
