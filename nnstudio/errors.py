"""The one exception that users see."""


class InputError(Exception):
    """Something the user gave us cannot be used. The message names the place and the cause."""
