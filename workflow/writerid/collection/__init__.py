"""Many pages at once: encoding and storing them, then adapting, ranking and grouping."""
