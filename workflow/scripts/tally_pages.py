from job import Job, run
from writerid.arrays import load_arrays, save_arrays
from writerid.datasets.listing import read_listing
from writerid.evaluation.beyond.tallied import tally_pages
from writerid.hand.model_file import rebuild
from writerid.hand.streams import Stream


def main(job: Job) -> None:
    streams = rebuild(list[Stream], load_arrays(job.input.streams))
    save_arrays(job.output.tallies, **tally_pages(read_listing(job.input.listing), streams, job.threads))


run(main)
