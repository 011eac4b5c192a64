"""How a report was made: its rules as a drawing, its settings, and the versions of the software."""

import json
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from writerid.code_hashes import LIBRARY, hash_of
from writerid.experiments.paths import Params
from writerid.hooks import RULE_GRAPH
from writerid.methods.versions import versions

PACKAGES = ["snakemake", "numpy", "numba", "scipy", "scikit-learn", "matplotlib"]
BOX, ROW = 190, 62  # pixels


def lay_out(parents: Mapping[str, list[str]], last: str) -> dict[str, Any]:
    """Boxes for the rule `last` and all that it needs, each in a row below its parents."""
    rows: dict[int, list[str]] = {}

    @cache
    def depth(rule: str) -> int:
        row = 1 + max((depth(parent) for parent in parents[rule] if parent != rule), default=-1)
        rows.setdefault(row, []).append(rule)
        return row

    height, width = (depth(last) + 1) * ROW, (max(map(len, rows.values())) + 2) * BOX
    boxes = {
        rule: (width / 2 + BOX * (place - (len(rules) - 1) / 2), ROW * (row + 0.5))
        for row, rules in rows.items()
        for place, rule in enumerate(rules)
    }
    # An arrow that skips rows bends around them.
    arrows = [
        (*boxes[parent], *boxes[rule], (depth(rule) - depth(parent) - 1) ** 0.5 * 105 * (-1) ** depth(rule))
        for rule in boxes
        for parent in parents[rule]
        if parent != rule
    ]
    return {"width": width, "height": height, "boxes": boxes, "arrows": arrows}


def provenance(rule: str, settings: Params) -> dict[str, Any]:
    own = versions() | {"Code": hash_of([LIBRARY]), "Python": platform.python_version()}
    # A workflow that uses ours as a module runs none of our hooks.
    parents = json.loads(Path(RULE_GRAPH).read_text()) if Path(RULE_GRAPH).exists() else {}
    return {
        "graph": rule in parents and lay_out(parents, rule),
        "settings": {key: json.dumps(value, ensure_ascii=False) for key, value in settings.items()},
        "versions": own | {package: version(package) for package in PACKAGES},
    }
