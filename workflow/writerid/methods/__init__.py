"""Whole methods, from a grey page to scores and likelihood ratios, and the models that hold their parameters."""
