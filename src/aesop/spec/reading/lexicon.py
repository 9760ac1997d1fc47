"""What the tagger is told about each word: a frozen vector of its meaning, and the rows of its own tables."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import Self
from zlib import crc32

import numpy as np
from safetensors.numpy import load_file, save_file

from aesop.geometry.arrays import Array
from aesop.spec.reading.words import Word

COMMON = 3000  # the first words of a lexicon, for which the tagger has rows of its own
MARKS = 4096  # rows for a word's case, its standing in the lexicon and its hashed runs of three letters
VECTOR_STEP = 1 / 24  # of the stored integers

# The columns of a word's row, and the marks that are not letters.
VECTOR, OWN, STANDING, CASE, NAMED, LETTERS = range(6)
_, IS_COMMON, IS_KNOWN, NEAR_COMMON, MISSPELLED, INFLECTED, UNKNOWN, _OTHER_SCRIPT = range(8)
_LOWER, _CAPITALISED, _UPPER, _NAME, _FIRST_HASH = range(8, 13)
_RUNS = 8
ROW_WIDTH = LETTERS + _RUNS
_ENDINGS = re.compile(r"(s|es|d|ed|ing|ly|er|ness|y)$")
_LONGEST_MISSPELLING = 20


class Lexicon:
    """`words` are in lower case, the most useful first, after an empty one. `vectors` is (words, width) int8."""

    def __init__(self, words: Sequence[str], vectors: Array) -> None:
        self.words, self.vectors = words, vectors
        self._places = dict(zip(words, range(len(words)), strict=True))
        self.row = lru_cache(100_000)(self._row)

    @classmethod
    def load(cls, path: Path) -> Self:
        stored = load_file(path)
        return cls(stored["words"].tobytes().decode().split(" "), stored["vectors"])

    def save(self, path: Path) -> None:
        save_file({"words": np.frombuffer(" ".join(self.words).encode(), np.uint8), "vectors": self.vectors}, path)

    def rows(self, words: Sequence[Word]) -> Array:
        """(L, ROW_WIDTH) whole numbers."""
        return np.array([self.row(word.text, word.name is not None) for word in words], np.int64)

    def inputs(self, rows: Array) -> dict[str, Array]:
        """The tagger's arguments for (B, L, ROW_WIDTH) rows."""
        vectors = self.vectors[rows[..., VECTOR]] * np.float32(VECTOR_STEP)
        return {"vectors": vectors, "own": rows[..., OWN], "marks": rows[..., STANDING:]}

    def spelling(self, word: Word) -> str:
        """The word in lower case, with a slip of one letter mended."""
        row = self.row(word.text, False)
        return self.words[row[OWN]] if row[STANDING] == MISSPELLED else word.text.lower()

    def _row(self, text: str, is_name: bool) -> tuple[int, ...]:
        case = _LOWER if text == text.lower() else _UPPER if text.isupper() else _CAPITALISED
        word = text.lower()
        if word not in self._places:
            word = re.sub(r"\d", "0", word)
        if is_name and self._places.get(word, COMMON) >= COMMON:
            return 0, 0, 0, case, _NAME, *[0] * _RUNS  # every rare name looks the same
        edged = f"<{word}>".encode(errors="replace")
        runs = [_FIRST_HASH + crc32(edged[at : at + 3]) % (MARKS - _FIRST_HASH) for at in range(len(edged) - 2)]
        runs = runs[: _RUNS // 2] + runs[-_RUNS // 2 :] if len(runs) > _RUNS else runs + [0] * (_RUNS - len(runs))
        return *self._look_up(word), case, _NAME * is_name, *runs

    def _look_up(self, word: str) -> tuple[int, int, int]:
        """The place of a word's vector, the common word that it is or may be a slip for, and its standing."""
        place = self._places.get(word, 0)
        if 0 < place < COMMON:
            return place, place, IS_COMMON
        if word.isalpha() and min(word) >= "\u0250":
            return 0, 0, _OTHER_SCRIPT
        if 2 < len(word) <= _LONGEST_MISSPELLING and word.isalpha():
            near = min(self._places.get(each, COMMON) for each in _one_slip_from(word))
            if near < COMMON:
                return (place, near, NEAR_COMMON) if place else (near, near, MISSPELLED)
        if place:
            return place, 0, IS_KNOWN
        stem = _ENDINGS.sub("", word)
        stems = (self._places.get(each) for each in (stem, stem + "e", stem[:-1]) if len(each) > 3)
        return next(((found, 0, INFLECTED) for found in stems if found), (0, 0, UNKNOWN))


def _one_slip_from(word: str) -> Iterator[str]:
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield before + after[1:]
        yield before + after[1:2] + after[:1] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]
