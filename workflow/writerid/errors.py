"""The one kind of error that users are meant to read."""


class InputError(Exception):
    """Something that the user can mend. The message names the cause and the remedy, and is shown with no traceback."""
