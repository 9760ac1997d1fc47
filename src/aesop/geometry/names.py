"""Names that a file or a menu can hold."""

from collections import Counter
from collections.abc import Iterable


def printable(text: str) -> str:
    """`text` on one line, with a space for each run of characters that cannot be shown or encoded."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with _2, _3… after each that has come before."""
    found: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for name in names:
        own = name
        while own in found:
            uses[name] += 1
            own = f"{name}_{uses[name] + 1}"
        found[own] = None
    return list(found)
