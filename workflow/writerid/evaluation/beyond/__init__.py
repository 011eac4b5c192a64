"""The experiments of the target `beyond`, a module for each table."""
