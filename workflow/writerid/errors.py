"""The one kind of error that users are meant to read."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

GET_CYVLFEAT = (
    "Keypoint SIFT and the vlfeat back end need cyvlfeat. In a checkout, ./run builds it. Elsewhere, run "
    "`conda install -c conda-forge vlfeat c-compiler cython`, then `pip install --no-build-isolation cyvlfeat`."
)


class InputError(Exception):
    """Something that the user can mend. The message names the cause and the remedy, and is shown with no traceback."""


def too_many_dimensions(wanted: int, there: int) -> str:
    return f"`dimensions` is {wanted}, but the descriptors have only {there}. Lower it, or set `projection: none`."


@contextmanager
def plain_errors() -> Iterator[None]:
    """For code that Snakemake calls while it plans, where an exception would reach the user in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
