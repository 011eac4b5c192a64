from job import Job, run
from writerid.evaluation.scored import Scored
from writerid.files import write_csv


def main(job: Job) -> None:
    scored = Scored.load(job.input.scores, job.input.listing)
    retrieval = scored.retrieval
    rows = (
        {
            "page": scored.pages[query].document,
            "writer": scored.pages[query].writer,
            "AP": ap,
            "first_hit": int(ranks[0]),
        }
        for query, ap, ranks in zip(retrieval.queries, retrieval.per_query("mAP"), retrieval.ranks, strict=True)
    )
    write_csv(job.output.queries, ["page", "writer", "AP", "first_hit"], rows)


run(main)
