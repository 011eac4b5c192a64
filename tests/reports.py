"""Reports of any size, and opening them."""

import csv

import numpy as np

from writerid.collection.groups import Groups
from writerid.collection.hand_list import Matches
from writerid.commands.search import SearchResult


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def show(page, out, address=""):
    page.goto(f"{(out / 'report.html').as_uri()}#{address}")


def search_result(model, pages, group_size=4):
    """Each page's matches are the next ones, and consecutive pages are a group."""
    queries = np.arange(len(pages))
    matches = (queries[:, None] + np.arange(1, min(len(pages), 11))) % len(pages)
    vectors, names = np.random.default_rng(0).normal(size=(len(pages), 8)), queries[:, None] // group_size + 1
    found = Matches(matches, 1 / (1 + matches), np.zeros((*matches.shape, 2), int))
    groups = Groups(names.tolist(), [[0.8]] * len(pages), {})
    return SearchResult(model, pages, [], queries, found, groups, vectors, False, {}, [])
