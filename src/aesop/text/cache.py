"""Token features kept on disk, so that training encodes each caption once."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from aesop.arrays import Array
from aesop.atomic import replacing
from aesop.progress import with_progress
from aesop.text.encoder import TextEncoder

_SHARD_TEXTS = 1000


def cached_features(encoder: TextEncoder, texts: Iterable[str], cache: Path) -> dict[str, Array]:
    """The float16 features of each text, encoding only those that `cache` lacks."""
    folder = cache / encoder.name.replace("/", "--")
    folder.mkdir(parents=True, exist_ok=True)
    wanted = set(texts)
    found: dict[str, Array] = {}
    for path in sorted(folder.glob("[!.]*.npz")):
        found |= _read(path, wanted)
    missing = sorted(wanted - found.keys(), key=lambda text: (encoder.count(text), text))
    for start in with_progress("encoding captions", range(0, len(missing), _SHARD_TEXTS)):
        shard = missing[start : start + _SHARD_TEXTS]
        features = encoder.encode(shard)
        path = folder / f"{hashlib.sha256(repr(shard).encode()).hexdigest()[:16]}.npz"
        with replacing(path) as scratch:
            ends = np.cumsum([len(tokens) for tokens in features])
            np.savez(scratch, texts=shard, ends=ends, features=np.concatenate(features, dtype=np.float16))
        found |= _read(path, wanted)
    return found


def _read(path: Path, wanted: set[str]) -> dict[str, Array]:
    with np.load(path) as shard:
        pairs = zip(shard["texts"].tolist(), np.split(shard["features"], shard["ends"][:-1]), strict=True)
    return {text: features for text, features in pairs if text in wanted}
