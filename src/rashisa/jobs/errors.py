"""The one kind of error that users are meant to read."""


class InputError(ValueError):
    """A file or a setting is wrong. The message names the file or setting, and the cause."""
