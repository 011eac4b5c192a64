from threadpoolctl import threadpool_limits

from job import Job, run
from writerid.arrays import Array
from writerid.encoding.stored import encode_chunks, page_names
from writerid.evaluation.scored import listed, writers_of
from writerid.files import write_csv
from writerid.scoring.scorers import quarter_splits, validate_complexity


def main(job: Job) -> None:
    def labelled(chunks: list[str], listing: str) -> tuple[Array, Array]:
        vectors = encode_chunks(chunks, job.input.background, **job.params.encoding)
        return vectors, writers_of(listed(page_names(chunks), listing))

    vectors, writers = labelled(job.input.statistics, job.input.listing)
    if job.input.validation:
        splits = [(vectors, *labelled(job.input.validation, job.input.validation_listing[0]))]
    else:
        splits = quarter_splits(vectors, writers, job.params.seed)
    with threadpool_limits(1):
        mean_aps = validate_complexity(job.params.scorer, splits, job.params.complexities, job.threads)
    write_csv(job.output.validation, ["C", "mAP"], [{"C": c, "mAP": round(ap, 2)} for c, ap in mean_aps.items()])


run(main)
