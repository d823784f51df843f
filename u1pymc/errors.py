"""The one exception that users are meant to see."""


class InputError(ValueError):
    """A mistake in a config, file or argument. The message names it and the remedy."""
