"""The one kind of error that users are meant to read."""

GET_CYVLFEAT = (
    "Keypoint SIFT and the vlfeat back end need cyvlfeat. In a checkout, ./run builds it. Elsewhere, run "
    "`conda install -c conda-forge vlfeat c-compiler cython`, then `pip install --no-build-isolation cyvlfeat`."
)


class InputError(Exception):
    """Something that the user can mend. The message names the cause and the remedy, and is shown with no traceback."""
