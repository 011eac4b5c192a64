from job import Job, run
from writerid.arrays import save_arrays
from writerid.config.beyond import StreamsRecipe
from writerid.datasets.listing import read_listing
from writerid.hand.corpus import fit_streams, gather
from writerid.hand.model_file import flatten
from writerid.hand.packed import PackedPage
from writerid.ink.cleaning import find_ink
from writerid.parallel import thread_map


def main(job: Job) -> None:
    pages = read_listing(job.input.listing)
    inks = list(thread_map(lambda page: PackedPage(find_ink(page.read().grey).binary), pages, job.threads))
    streams = fit_streams(inks, StreamsRecipe(**job.params.recipe), job.params.seed, job.threads)
    corpus = gather(inks, [page.writer for page in pages], streams, job.params.seed, job.threads)
    save_arrays(job.output.streams, **flatten(streams))
    save_arrays(job.output.corpus, **vars(corpus))


run(main)
