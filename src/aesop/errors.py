"""The one exception that means "the input is at fault"."""

from collections.abc import Iterator
from contextlib import contextmanager

_TRAIN_EXTRA = {"accelerate", "matplotlib", "onnx", "tensorboardX", "torch", "transformers"}


class AesopError(ValueError):
    """Bad input. The message is one line that names the cause; the command prints it without a traceback."""


@contextmanager
def needing_train_extra(what: str) -> Iterator[None]:
    """Turn a failed import of a research library into the line that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (library := str(error.name).partition(".")[0]) not in _TRAIN_EXTRA:
            raise
        raise AesopError(f'{what} needs {library}; in aesop\'s folder, run: pip install ".[train]"') from error
