"""Encoded pages, kept under the output folder. docs/formats.md describes the files.

They lie in packs of many pages. A pack is renamed into place whole and never changed, so jobs share a store without
locks, and a kill loses seconds of work at most. A damaged pack fails its checksum and its pages are encoded again.
"""

import hashlib
import json
import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from writerid.arrays import load_arrays, save_arrays
from writerid.collection.pictures import Pictures
from writerid.files import write_text
from writerid.methods.landmarks import joined, no_landmarks, parted
from writerid.methods.method import Method
from writerid.methods.passages import Division, Passage
from writerid.methods.sample import Sample, column
from writerid.methods.versions import ENCODER_VERSION, ENCODING_LIBRARIES, reader_versions
from writerid.pages.scans import Scan

STORE_FORMAT = 1
LABEL = "label.json"
# The keys in a pack, in the order of the fields that they fill.
SAMPLE_KEYS = ("vector", "noise", "letters", "novelty", "printed", "pages")
PLACING_KEYS = ("traits", "populations")  # these follow the landmarks
PICTURE_KEYS = ("key", "scan_size", "ink_size", "ink_to_scan", "printed", "detailed", "in_full")


@dataclass(frozen=True)
class Encoded:
    sample: Sample | None
    reason: str = ""  # why there is no sample
    pictures: Pictures | None = None
    in_doubt: bool = False  # other decoders read the file, so it stands only if today's give the same ink
    turned: int = 0  # these two as in Ink
    warnings: tuple[str, ...] = ()
    division: Division = Division()  # without passages if it was stored before pages were divided


def short_hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


def page_key(scan: Scan, store: str) -> str:
    return hashlib.sha256(f"{store} {scan.identity}".encode()).hexdigest()[:32]


class Store:
    """The pages of one method, under one encoder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.packs, self.pictures = folder, folder / "packs", folder / "pictures"
        self.reader = short_hash(reader_versions())
        self.checksums = folder.parents[1] / f"checksums-{self.reader}.npz"  # and page counts, which a reader decides
        self.label: dict[str, Any] = {}
        with suppress(OSError, ValueError):
            self.label = json.loads((folder / LABEL).read_bytes())

    @staticmethod
    def open(root: Path, method: Method) -> Store:
        """The stores of other encoders are removed, and those of other models are kept."""
        encoder = {"encoder": ENCODER_VERSION, "libraries": ENCODING_LIBRARIES}
        label = encoder | {"method": method.fingerprint}
        store = Store(root / f"v{STORE_FORMAT}" / short_hash(label))
        for outdated in set(root.glob("checksums-*")) - {store.checksums}:
            outdated.unlink(missing_ok=True)
        for other in map(Store, root.glob(f"v{STORE_FORMAT}/*")):
            if any(other.label.get(key) != value for key, value in encoder.items()):
                shutil.rmtree(other.folder, ignore_errors=True)
        write_text(store.folder / LABEL, json.dumps(label))
        return Store(store.folder)

    def indexes(self) -> Iterator[tuple[Path, dict[str, Any]]]:
        for pack in sorted(self.packs.glob("[!.]*.npz")):
            with removed_if_damaged(pack):
                yield pack, json.loads(load_arrays(pack, "index")[""].tobytes())

    def is_current(self, entry: Mapping[str, Any]) -> bool:
        return entry.get("reader") == self.reader and ("passages" in entry or "reason" in entry)

    def worth(self, entry: Mapping[str, Any]) -> int:
        return self.is_current(entry) * (1 + entry.get("pictures", {}).get("in_full", False))

    def load(self, keys: Collection[str]) -> dict[str, Encoded]:
        """A pack is removed once all its pages have been stored again."""
        indexes, found = dict(self.indexes()), dict[str, Encoded]()
        best: dict[str, int] = {}
        for key, entry in (item for index in indexes.values() for item in index.items()):
            best[key] = max(best.get(key, 0), self.worth(entry))
        for pack, index in indexes.items():
            live = {key: entry for key, entry in index.items() if self.worth(entry) == best[key]}
            if not live:
                pack.unlink(missing_ok=True)
            elif wanted := {key: entry for key, entry in live.items() if key in keys}:
                with removed_if_damaged(pack):
                    found |= dict(self.read_pack(pack, wanted))
        return found

    def read_pack(self, pack: Path, entries: Mapping[str, Any]) -> Iterator[tuple[str, Encoded]]:
        arrays = load_arrays(pack, "sample.")
        columns = [arrays[name] if arrays[name].ndim > 1 else arrays[name].tolist() for name in SAMPLE_KEYS]
        landmarks = parted(arrays["landmarks"], arrays["counts"]) if "landmarks" in arrays else None
        columns.append(landmarks or [no_landmarks()] * len(arrays["vector"]))
        columns += [arrays[name] for name in PLACING_KEYS if name in arrays]
        for key, entry in entries.items():
            in_doubt, shown = (
                not self.is_current(entry),
                {"key": key, "detailed": False, "in_full": False} | entry.get("pictures", {}),
            )
            if "reason" in entry:
                yield key, Encoded(None, entry["reason"], None, in_doubt)
            elif entry["bytes"] == sizes_of(pictures := Pictures(self.pictures, *(shown[k] for k in PICTURE_KEYS))):
                own = range(entry["row"], entry["row"] + 1 + entry.get("hands", 0))
                sample, *hands = (Sample(*(rows[row] for rows in columns)) for row in own)
                division = Division(hands, [Passage(**each) for each in entry.get("passages", ())])
                turned, warnings = entry.get("turned", 0), tuple(entry.get("warnings", ()))
                yield key, Encoded(sample, "", pictures, in_doubt, turned, warnings, division)

    def add(self, pages: Mapping[str, Encoded]) -> None:
        index: dict[str, dict[str, object]] = {key: {"reader": self.reader} for key in pages}
        samples: list[Sample] = []
        for key, page in pages.items():
            if page.sample is None or page.pictures is None:
                index[key]["reason"] = page.reason
                continue
            pictures = dict(zip(PICTURE_KEYS, [*vars(page.pictures).values()][1:], strict=True))
            index[key] |= {"row": len(samples), "pictures": pictures, "bytes": sizes_of(page.pictures)}
            index[key] |= {"turned": page.turned, "warnings": page.warnings}
            index[key] |= {"hands": len(page.division.hands), "passages": [*map(vars, page.division.passages)]}
            samples += [page.sample, *page.division.hands]
        if index:
            arrays = {key: column(samples, key) for key in SAMPLE_KEYS + PLACING_KEYS}
            arrays |= joined([each.landmarks for each in samples])
            columns = {f"sample.{key}": array for key, array in arrays.items()}
            text = np.frombuffer(json.dumps(index).encode(), np.uint8)
            save_arrays(self.packs / f"{uuid.uuid4().hex}.npz", index=text, **columns)


def sizes_of(pictures: Pictures) -> list[int]:
    try:
        return [path.stat().st_size for path in pictures.files]
    except OSError:
        return []


@contextmanager
def removed_if_damaged(pack: Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception:  # damage shows as nearly any kind
        pack.unlink(missing_ok=True)
