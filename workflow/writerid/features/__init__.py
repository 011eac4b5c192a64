"""Local descriptors (section 3.1)."""
