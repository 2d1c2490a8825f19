"""The one error that is shown to users as it is."""


class InputError(ValueError):
    """A file, flag or setting cannot be used. The message names the place and the cause."""
