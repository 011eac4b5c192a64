"""Encoded pages, kept under the output folder and keyed by content, region, model and code.

They lie in packs of many pages. A pack is renamed into place whole and never changed, so jobs share a store without
locks, and a kill loses seconds of work at most. A damaged pack fails its checksum and its pages are encoded again.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from writerid.arrays import load_arrays, save_arrays
from writerid.casework.pictures import Pictures
from writerid.hand.model import Model
from writerid.hand.sample import Sample
from writerid.pages.scans import Scan
from writerid.provenance import code_hash

STORE_VERSION = 1
ENCODING_CODE = (
    *("pages/images.py", "pages/pdf.py", "pages/scans.py", "ink", "features", "background", "encoding", "hand"),
    *("simd.py", "casework/pictures.py", "casework/store.py"),
)


@dataclass(frozen=True)
class Encoded:
    sample: Sample | None
    reason: str = ""  # why there is no sample
    pictures: Pictures | None = None


def encoder_key(model: Model) -> str:
    return hashlib.sha256(f"{model.fingerprint} {code_hash(*ENCODING_CODE)}".encode()).hexdigest()[:16]


def page_key(scan: Scan, encoder: str) -> str:
    return hashlib.sha256(f"{encoder} {scan.sha256} {scan.frame} {scan.label.region}".encode()).hexdigest()[:32]


class Store:
    def __init__(self, root: Path, encoder: str) -> None:
        self.packs = root / f"v{STORE_VERSION}" / encoder / "packs"
        self.pictures = self.packs.with_name("pictures")

    def load(self, keys: Collection[str]) -> dict[str, Encoded]:
        found: dict[str, Encoded] = {}
        for pack in sorted(self.packs.glob("[!.]*.npz")):
            try:
                found |= self.read_pack(pack, keys)
            except MemoryError:
                raise
            except Exception:  # damage shows as nearly any kind
                pack.unlink(missing_ok=True)
        return found

    def read_pack(self, pack: Path, keys: Collection[str]) -> dict[str, Encoded]:
        entries = json.loads(load_arrays(pack, "index")[""].tobytes())
        entries = {key: entry for key, entry in entries.items() if key in keys}
        fields = load_arrays(pack, "sample.") if entries else {}
        found = {}
        for key, entry in entries.items():
            if "reason" in entry:
                found[key] = Encoded(None, entry["reason"])
            elif entry["bytes"] == self.picture_sizes(key):
                sample = Sample.from_arrays({name: rows[entry["row"]] for name, rows in fields.items()})
                found[key] = Encoded(sample, pictures=Pictures(self.pictures, key, **entry["pictures"]))
        return found

    def picture_sizes(self, key: str) -> list[int]:
        try:
            return [os.path.getsize(f"{self.pictures}/{key}.{suffix}") for suffix in ("jpg", "png")]  # noqa: PTH202
        except OSError:
            return []

    def add(self, pages: Mapping[str, Encoded]) -> None:
        entries: dict[str, dict[str, object]] = {}
        samples: list[Mapping[str, np.ndarray]] = []
        for key, page in pages.items():
            if page.sample is None or page.pictures is None:
                entries[key] = {"reason": page.reason}
                continue
            pictures = {name: value for name, value in asdict(page.pictures).items() if name not in ("folder", "key")}
            entries[key] = {"row": len(samples), "pictures": pictures, "bytes": self.picture_sizes(key)}
            samples.append(page.sample.arrays())
        if entries:
            names = samples[0] if samples else ()
            fields = {f"sample.{name}": np.stack([sample[name] for sample in samples]) for name in names}
            index = np.frombuffer(json.dumps(entries).encode(), np.uint8)
            save_arrays(self.packs / f"{uuid.uuid4().hex}.npz", index=index, **fields)
