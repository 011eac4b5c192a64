"""The report of a search, an identification, a verification or a training run, for people who would rather look."""

from writerid.report.casework.writing import write_report

__all__ = ["write_report"]
