"""From encodings to scores: higher is closer."""
