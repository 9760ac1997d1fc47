"""Token features kept on disk, so that training encodes each caption once."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from aesop.progress import with_progress
from aesop.research.ragged import Ragged
from aesop.research.text.store import TextStore, storing_text
from aesop.spec.text.encoder import Encoder

_TEXTS_AT_ONCE = 1000


def cached_features(encoder: Encoder, texts: Iterable[str], cache: Path) -> TextStore:
    """The features of each text, encoded unless `cache` holds this same set of texts."""
    wanted = sorted(set(texts))
    path = cache / f"text-{hashlib.sha256(json.dumps([encoder.name, wanted]).encode()).hexdigest()[:16]}"
    if not Ragged.exists(path):
        cache.mkdir(parents=True, exist_ok=True)
        wanted.sort(key=encoder.count)  # texts of one length share a batch
        with storing_text(path) as add:
            for start in with_progress("encoding captions", range(0, len(wanted), _TEXTS_AT_ONCE)):
                batch = wanted[start : start + _TEXTS_AT_ONCE]
                for text, features in zip(batch, encoder.encode(batch), strict=True):
                    add(text, features)
    return TextStore(path)
