"""Tell who wrote a handwritten page."""
