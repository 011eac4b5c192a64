"""From scores and labels to figures (section 4.2)."""
