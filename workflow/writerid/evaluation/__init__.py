"""From scores and labels to metrics and tables (section 4.2)."""
