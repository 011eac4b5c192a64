from importlib import import_module

from job import Job, run


def main(job: Job) -> None:
    module, function = job.params.function.split(".")
    getattr(import_module(f"writerid.report.{module}"), function)(job.output.figure, *job.params.arguments)


run(main)
