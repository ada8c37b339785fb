"""The one kind of error that users are meant to read."""


class InputError(ValueError):
    """A file or a setting is at fault. The message names it and the cause."""
