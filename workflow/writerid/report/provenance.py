"""How a report was made: its rules as a drawing, its settings, and the versions of the software."""

import json
import platform
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from writerid.provenance import code_hash

RULE_GRAPH = "results/rule_graph.json"  # each rule's parents, which the Snakefile notes when a run starts
PACKAGES = ["snakemake", "numpy", "numba", "scipy", "scikit-learn", "opencv-python-headless", "pillow", "matplotlib"]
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


def provenance(rule: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    versions = {"writerid code": code_hash("."), "python": platform.python_version()}
    return {
        "graph": lay_out(json.loads(Path(RULE_GRAPH).read_text()), rule),
        "settings": {key: json.dumps(value, ensure_ascii=False) for key, value in settings.items()},
        "versions": versions | {package: version(package) for package in PACKAGES},
    }
