"""Finding a text encoder's files."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from aesop.errors import AesopError


def fetch(source: str, *names: str) -> Path:
    """The first of the files `names` in a folder, or in a Hugging Face repository that is downloaded once."""
    if Path(source).is_absolute():
        for name in names:
            if Path(source, name).is_file():
                return Path(source, name)
        raise AesopError(f"the text encoder {source} has no {' or '.join(names)}")
    try:
        for name in names:
            if isinstance(cached := try_to_load_from_cache(source, name), str):
                return Path(cached)
    except HFValidationError as error:
        raise AesopError(f"the text encoder {source!r} is neither a folder nor a name on huggingface.co") from error
    for name in names:
        try:
            return Path(hf_hub_download(source, name))
        except OSError as error:
            cause = error
    raise AesopError(
        f"the text encoder {source} is not cached and could not be downloaded from huggingface.co; "
        "run once with a network connection"
    ) from cause
