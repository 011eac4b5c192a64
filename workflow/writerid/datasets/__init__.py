"""Benchmarks and other labelled collections, as listings of pages."""
