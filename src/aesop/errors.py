"""The one exception that means "the input is at fault"."""


class AesopError(ValueError):
    """Bad input. The message is one line that names the cause; the command prints it without a traceback."""
