from functools import cache

from writerid.datasets import sources
from writerid.errors import InputError

DATA_FOLDER = sources.data_folder(settings.data, workflow.rundir)
LISTING_CODE = "datasets/labelling.py datasets/listing.py datasets/folders.py pages/scans.py pages/sheets.py".split()


@cache
def source_of(name):
    with plain_errors():
        if name not in settings.datasets:
            raise InputError(f"There is no data set {name}. The config has {', '.join(settings.datasets)}.")
        return sources.locate(name, settings.datasets[name], DATA_FOLDER, may_download=settings.data is None)


def folder_to_make(wildcards):
    source = source_of(wildcards.dataset)
    return [str(source.folder)] if source.made_by_rule else []


def description_of(wildcards):
    return settings.datasets[wildcards.dataset].model_dump(exclude={"train", "validation", "subset"})


def place_by_hand(wildcards):
    return next(f"data/{each.folder}" for each in settings.datasets.values() if each.archive == wildcards.archive)
