from pathlib import Path

from job import Job, run
from writerid.files import write_text
from writerid.hand.model import Model
from writerid.report.beyond import one_grid, summary
from writerid.report.grids import grids
from writerid.report.html import write_page
from writerid.report.provenance import provenance


def main(job: Job) -> None:
    model = Model.load(job.input.model)
    write_page(
        job.output.report,
        "beyond.html",
        version=model.version,
        bounds=model.calibration.bounds,
        accuracy=grids(job.input.accuracy),
        tables={Path(path).stem: one_grid(Path(path).stem, path) for path in job.input.tables},
        figures={Path(path).stem: path for path in job.input.figures},
        made=provenance(job.rule, job.params.settings),
        **job.params.datasets,
    )
    write_text(job.output.summary, summary(job.input.accuracy, job.output.report))


run(main)
