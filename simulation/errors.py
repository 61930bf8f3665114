class InputError(ValueError):
    """A fault in what a user supplied. The message names the cause and is fit to show."""
