"""The report of a command, for people who would rather look."""
