"""The benchmarks: what the config asks for, the work of each rule, and the tables, figures and reports."""
