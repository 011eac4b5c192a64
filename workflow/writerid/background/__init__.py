"""The background model, and a page's statistics under it (section 3.2)."""
