"""The one exception that users are meant to see."""


class WearableError(Exception):
    """A fault that the user can put right. Its message is one line: the thing, then the cause."""
