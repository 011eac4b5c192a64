from job import Job, run
from writerid.arrays import save_arrays
from writerid.encoding.stored import FORMAT_VERSION, encode_chunks, page_names


def main(job: Job) -> None:
    vectors = encode_chunks(job.input.statistics, job.input.background, **job.params.encoding)
    pages = page_names(job.input.statistics)
    save_arrays(job.output.encodings, pages=pages, encodings=vectors, format_version=FORMAT_VERSION)


run(main)
