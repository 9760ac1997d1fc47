"""Splitting a prompt into words, numbers and marks."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

_LETTER = r"(?:[^\W\d_¼½¾º]|[\u0300-\u036f\u00ad])"
_NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+|,\d\d?(?!\d))?|(?<![\w.])\.\d+"
_WORD = rf"{_NUMBER}|['’][sStT]\b|{_LETTER}+|[-=]>|\n|(?![-‐‑]{_LETTER})[^\s_*`\u200b-\u200f\ufeff]"
_PLAIN = str.maketrans("’‘′“”″‐‑−º˚", "'''\"\"\"---°°", "\u00ad")


class Word(NamedTuple):
    text: str
    start: int = 0
    end: int = 0
    name: str | None = None  # the actor whose name this is


def split_words(text: str, names: Sequence[str] = ()) -> list[Word]:
    """Hyphens between words and Markdown's marks are left out. Each of `names` is one word, whatever it holds."""
    # A name of one letter is read as any other letter is, or "A" would make an actor of every article.
    names = sorted((name for name in names if len(name.strip()) > 1), key=len, reverse=True)
    spelled = (r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", name.strip()))) for name in names)
    pattern = "|".join([*(rf"(?<![^\W_])((?i:{name}))(?![^\W_])" for name in spelled), _WORD])
    words: list[Word] = []
    for match in re.finditer(pattern, text):
        plain = unicodedata.normalize("NFC", match[0].translate(_PLAIN))
        if plain and (plain != "\n" or (words and words[-1].text != "\n")):
            words.append(Word(plain, *match.span(), (match.lastindex and names[match.lastindex - 1]) or None))
    return words[:-1] if words and words[-1].text == "\n" else words
