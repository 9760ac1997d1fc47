"""What the reader made of each prompt, as the page shows it: the words in pieces, and their meaning in one line."""

import re
from functools import lru_cache
from itertools import groupby
from typing import Any

from aesop.errors import AesopError
from aesop.model import Model
from aesop.spec.describing import describe
from aesop.spec.limits import MOST_BEATS, has_words
from aesop.spec.shot_spec import ShotSpec, Span
from aesop.viewer.direction import Direction
from aesop.viewer.fields import about

_NUMBER = re.compile(r"\d*[.,]?\d+")
_AMOUNT = re.compile(rf"{_NUMBER.pattern} ?\S*")  # the whole meaning of a span that is an amount
# Words that carry no wish of their own, and so are not worth marking as unused.
_FILLER = re.compile(r"an?|and|the|then|to|of|on|in|at|for|by|with|while|from|her|him|them|shot|camera", re.IGNORECASE)


class Understanding:
    def __init__(self, model: Model) -> None:
        self._read = lru_cache(2 * MOST_BEATS)(lambda prompt, names: _shown(model.read(prompt, names)))

    def of(self, direction: Direction) -> list[dict[str, Any] | None]:
        """One for each beat. A prompt that cannot be read is an error, unless its shot is shown as it was saved."""
        names = tuple(actor.name for actor in direction.cast.actors) if direction.cast else ()
        found: list[dict[str, Any] | None] = []
        for index, beat in enumerate(direction.beats):
            try:
                with about(f"beats.{index}.prompt", f"Beat {index + 1}: " if len(direction.work.beats) > 1 else ""):
                    found.append(
                        self._read(beat.prompt, names) if isinstance(beat.prompt, str) else _shown(beat.prompt)
                    )
            except AesopError:
                if not direction.unchanged:
                    raise
                found.append(None)
        return found


def pieces(spec: ShotSpec) -> list[dict[str, Any]]:
    """The prompt, cut where its use changes. A piece's kind is "used", "unused", "unsupported", or "" for a filler."""
    text = spec.text
    owners: list[Span | str] = [""] * len(text)
    for word in re.finditer(r"[\w'’-]+", text):
        if has_words(word[0]) and not _FILLER.fullmatch(word[0]):
            owners[word.start() : word.end()] = ["unused"] * len(word[0])
    for span in sorted(spec.spans, key=lambda span: span.start - span.end):  # an amount may lie within a longer span
        owners[span.start : span.end] = [span] * len(text[span.start : span.end])
    for words in spec.unsupported:
        if (start := text.find(words)) >= 0:
            owners[start : start + len(words)] = ["unsupported"] * len(words)
    runs = groupby(zip(owners, text, strict=True), key=lambda pair: pair[0])
    return [_piece("".join(character for _, character in run), owner) for owner, run in runs]


def _shown(spec: ShotSpec) -> dict[str, Any]:
    return {"meaning": describe(spec), "pieces": pieces(spec)}


def _piece(text: str, owner: Span | str) -> dict[str, Any]:
    if isinstance(owner, str):
        return {"text": text, "kind": owner, "meaning": ""}
    piece = {"text": text, "kind": "used", "meaning": owner.meaning}
    if not _AMOUNT.fullmatch(owner.meaning):
        return piece
    # An amount in words, such as "half a turn", is edited as what it means.
    written = text if len(_NUMBER.findall(text)) == 1 else owner.meaning
    before, number, after = re.split(f"({_NUMBER.pattern})", written, maxsplit=1)
    return piece | {"amount": {"before": before, "number": number, "after": after}}
