from pathlib import Path

from job import Job, run
from writerid.evaluation.scored import Scored
from writerid.files import read_csv, write_text
from writerid.report.grids import grids
from writerid.report.html import write_page
from writerid.report.paper import summary, verdict, worst_queries
from writerid.report.provenance import provenance


def main(job: Job) -> None:
    tables, figures = ({Path(path).stem: path for path in paths} for paths in (job.input.tables, job.input.figures))
    claims = [claim for table in job.input.claims for claim in read_csv(table)]
    write_page(
        job.output.report,
        "paper.html",
        target=job.wildcards.target,
        verdict=verdict(tables, claims),
        claims=claims,
        tables={name: job.params.captions["tables"][name] | {"grids": grids(path)} for name, path in tables.items()},
        figures={name: job.params.captions["figures"][name] | {"path": path} for name, path in figures.items()},
        lead=Path(job.input.listing).stem,
        worst=worst_queries(Scored.load(job.input.scores, job.input.listing)),
        validation=read_csv(job.input.validation),
        not_run=job.params.not_run,
        made=provenance(job.rule, job.params.settings),
    )
    write_text(job.output.summary, summary(job.wildcards.target, tables, job.output.report))


run(main)
