from job import Job, run
from writerid.datasets.synthetic import draw_set


def main(job: Job) -> None:
    first, lines, width = (job.params.drawing[key] for key in ("first_writer", "lines", "width"))
    draw_set(job.output.folder, range(first, first + job.params.writers), job.params.seed, lines, width)


run(main)
