"""Call the library function that the rule names. Each argument is the rule's value of that name."""

from inspect import signature
from pkgutil import resolve_name

from job import Job, run
from writerid.parallel import keep_freed_memory


def main(job: Job) -> None:
    keep_freed_memory()
    function = resolve_name(job.params.call["function"])
    values = {**job.wildcards, **job.params, **job.input, **job.output, "threads": job.threads}
    function(**{name: values[name] for name in signature(function).parameters})


run(main)
