"""The target `study`: a researcher's own methods and tables."""
