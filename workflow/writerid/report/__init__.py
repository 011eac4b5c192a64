"""The HTML, tables and look of figures that the reports share."""
