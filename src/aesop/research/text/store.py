"""Token features of many texts, memory-mapped."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.research.ragged import Ragged, writing


class TextStore(Mapping[str, Array]):
    """Text to (L, W) float16 features. `NAME.json` lists the texts of the ragged store `NAME`."""

    def __init__(self, path: Path) -> None:
        self._features = Ragged(path)
        self._numbers = {text: n for n, text in enumerate(json.loads(path.with_suffix(".json").read_bytes()))}

    def __getitem__(self, text: str) -> Array:
        return self._features[self._numbers[text]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)


@contextmanager
def storing_text(path: Path) -> Iterator[Callable[[str, Array], None]]:
    """Yield a function that stores a text's features, unless that text is there already."""
    texts: dict[str, None] = {}
    with writing(path, np.float16) as store:

        def add(text: str, features: Array) -> None:
            if text not in texts:
                texts[text] = None
                store.append(features)

        yield add
        path.with_suffix(".json").write_text(json.dumps(list(texts)), encoding="ascii")
