"""From a page's statistics to one vector (sections 3.2 and 3.3)."""
