"""Finding a text encoder's files. Their download is the only use that aesop makes of the network."""

import hashlib
import logging
import os
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.spec.text import MINILM

# The encoder reads inner layers by their node names, which another export may not have.
_EXPORT, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_SHA256 = {
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}


def minilm_file(name: str) -> Path:
    """A file of MiniLM's ONNX export. It is downloaded if the cache lacks it, or holds a damaged copy."""
    if not _is_whole(name):
        download(_EXPORT, name, revision=_REVISION, cache_dir=_cache(), force_download=_cached(name).exists())
        if not _is_whole(name):
            raise AesopError(
                f"the download of the text encoder {MINILM} arrived damaged, in {_cached(name)}; try again"
            )
    return _cached(name)


def download(repository: str, name: str, **options: Any) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, hf_hub_download  # slow to import

    constants.HF_HUB_DISABLE_TELEMETRY = True  # in case it was imported earlier
    log = logging.getLogger("huggingface_hub")
    level = log.level
    log.setLevel(logging.CRITICAL)  # it reports every retry
    try:
        return Path(hf_hub_download(repository, name, **options))
    except Exception as error:  # each release of huggingface_hub lets through the errors of another HTTP library
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        raise AesopError(
            f"the text encoder {repository} is missing from the cache or damaged, and its download from huggingface.co "
            f"failed ({cause}); run again with a network connection"
        ) from error
    finally:
        log.setLevel(level)


def _cache() -> Path:
    """Hugging Face's cache, by its documented variables, which spares a cached run the import."""
    home = os.environ.get("HF_HOME") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    return Path(
        os.environ.get("HF_HUB_CACHE") or os.environ.get("HUGGINGFACE_HUB_CACHE") or Path(home, "hub")
    ).expanduser()


def _cached(name: str) -> Path:
    return _cache() / f"models--{_EXPORT.replace('/', '--')}" / "snapshots" / _REVISION / name


def _is_whole(name: str) -> bool:
    if not _cached(name).is_file():
        return False
    with _cached(name).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == _SHA256[name]
