"""The versions that a sample depends on, beside its page and its model."""

from datetime import date
from functools import cache
from importlib.metadata import version

import cv2

from writerid import __version__

# All the code between a grey page and its sample. tests/unit/test_released.py fails if that changes and this doesn't.
ENCODER_VERSION = 2
ENCODING_LIBRARIES = {"OpenCV": cv2.__version__}
# The code between a file and its grey pages. Raise it when some file gives other pages or pixels.
READER_VERSION = 2


@cache
def reader_versions() -> dict[str, str]:
    return {"reader": str(READER_VERSION)} | {name: version(name) for name in ("Pillow", "pypdfium2", "pi-heif")}


def versions() -> dict[str, str]:
    """What every report records."""
    libraries = ENCODING_LIBRARIES | reader_versions()
    return {
        "Program": f"writerid {__version__}, encoder {ENCODER_VERSION}, reader {libraries.pop('reader')}",
        "Libraries": ", ".join(map(" ".join, libraries.items())),
        "Date": date.today().isoformat(),
    }
