import time
from functools import partial

from job import Job, run
from writerid.arrays import Array, save_arrays
from writerid.encoding.stored import FORMAT_VERSION, encode_chunks, page_names
from writerid.files import read_csv
from writerid.scoring.cosine import cosine_scores


def main(job: Job) -> None:
    def encode(chunks: list[str]) -> Array:
        return encode_chunks(chunks, job.input.background, **job.params.encoding)

    vectors, score = encode(job.input.statistics), cosine_scores
    if job.params.scorer != "cosine":
        from writerid.scoring.scorers import draw_negatives, exemplar_scores  # spares the cosine jobs numba's import

        negatives = draw_negatives(encode(job.input.negatives), job.params.negative_count, job.params.seed)
        complexity = float(max(read_csv(job.input.validation[0]), key=lambda row: float(row["mAP"]))["C"])
        score = partial(
            exemplar_scores, job.params.scorer, negatives=negatives, complexity=complexity, threads=job.threads
        )
        score(vectors[:1])  # so that loading the kernel isn't timed
    start = time.perf_counter()
    scores = score(vectors)
    seconds, pages = time.perf_counter() - start, page_names(job.input.statistics)
    save_arrays(job.output.scores, pages=pages, scores=scores, seconds=seconds, format_version=FORMAT_VERSION)


run(main)
