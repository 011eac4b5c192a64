"""Which model measures which writers: one that was fitted without them."""

import zlib
from collections.abc import Mapping, Sequence

from writerid.config.beyond import Source

SHIPPED, FOLDS = "default", ("fold-0", "fold-1")
EVERYBODY = "all"
# For each data set, which of its writers a model must not see and is then measured on: EVERYBODY, or one of FOLDS.
Unseen = Mapping[str, str]


def unseen_by_each_model(
    train: str, sources: Mapping[str, Source], others: Sequence[str], scripts: Mapping[str, Sequence[str]]
) -> dict[str, Unseen]:
    """Sources that are held out whole alternate between the folds. The rest lend half their writers to each."""
    whole = [name for name, source in sources.items() if source.held_out == "whole"]
    halved = [name for name in sources if name not in whole and name != train]
    models: dict[str, Unseen] = {SHIPPED: dict.fromkeys(others, EVERYBODY)}
    for number, fold in enumerate(FOLDS):
        models[fold] = dict.fromkeys(whole[number :: len(FOLDS)], EVERYBODY) | dict.fromkeys(halved, fold)
    for script, names in scripts.items():
        if set(names) & set(sources):
            models[f"no-{script}"] = {name: EVERYBODY for name in names if name in sources or name in others}
    return {model: unseen for model, unseen in models.items() if unseen}


def is_unseen(unseen: Unseen, dataset: str, writer: str) -> bool:
    return unseen.get(dataset) in (EVERYBODY, FOLDS[zlib.crc32(writer.encode()) % len(FOLDS)])
