"""Prompts to learn from: the grammar's, with real scenery among them, and with the slips of real typing."""

import json
import random
import re
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase

from aesop.research.reading.described import descriptions, sentences
from aesop.research.reading.grammar import Grammar, Token, rules
from aesop.spec.reading.tags import TAGS
from aesop.spec.text.files import download, minilm_file

_MANY_LANGUAGES = "google-bert/bert-base-multilingual-cased"  # only its list of words is used
_KEY_ROWS = "qwertyuiop asdfghjkl zxcvbnm"
_LONGEST_SCENERY = 24  # words
_LONGEST_LESSON = 120
_FOREIGN = TAGS.index(("language", "foreign"))
_STRAY_MARKS = ('"', "(", ")", "!", ",", "...", "🎥", "-")


def english_words() -> list[str]:
    """The whole words that MiniLM knows."""
    vocabulary = json.loads(minilm_file("tokenizer.json").read_bytes())["model"]["vocab"]
    return [word for word in vocabulary if re.fullmatch("[a-z]+", word)]


class Lessons:
    """`data` holds the folders `camera` and `mocap`, of which only the training rows are read."""

    def __init__(self, data: Path) -> None:
        english = english_words()
        written = set(re.findall("[a-z]+", " ".join(rules().values()).lower()))
        self._numbers = sorted(set(re.findall(r"\b\d+(?:\.\d)?\b(?![%*.])", " ".join(rules().values()))))
        self._rare = [word for word in english if len(word) > 3 and written.isdisjoint((word, _stem(word)))]
        others = download(_MANY_LANGUAGES, "vocab.txt").read_text(encoding="utf-8").split()
        others = sorted({word for word in others if word.isalpha() and word.islower()} - written - set(english))
        foreign = [word for word in others if len(word) > 3 and max(word) < "\u0250"]
        framings = [each.text for each in descriptions(data / "camera", "train") if each.kind == "framing"]
        scenery = _short([each for text in framings for each in sentences(text, of_the_camera=False)])
        clips = map(json.loads, (data / "mocap" / "clips.jsonl").read_bytes().splitlines())
        actions = _short([each["text"] for clip in clips if clip["split"] == "train" for each in clip["captions"]])
        self._first_names, self._odd_names = (rules()[name].strip().split("|") for name in ("first_name", "odd_name"))
        self._grammar = Grammar(
            {
                "name": self._name,
                "word": lambda rng: rng.choice(self._rare),
                "foreign_word": lambda rng: rng.choice(foreign),
                "gibberish": _gibberish,
                "real_scenery": lambda rng: rng.choice(scenery) + ".",
                "real_scenery_clause": lambda rng: rng.choice(scenery),
                "real_action": lambda rng: rng.choice(actions),
            }
        )

    def clean(self, rng: random.Random) -> list[Token]:
        while not 0 < len(tokens := self._grammar.draw(rng)) <= _LONGEST_LESSON:
            pass
        return tokens

    def typed(self, rng: random.Random) -> list[Token]:
        """A prompt as someone might type it."""
        tokens = self.clean(rng)
        if any(_FOREIGN in token.tags for token in tokens):
            return _cased(tokens, rng)
        for at, token in enumerate(tokens):
            if token.text.isdecimal() and rng.random() < 0.08:
                digits = str(rng.randrange(10 ** len(token.text)))
                tokens[at] = token._replace(text=digits + rng.choice(("", "", f".{rng.randrange(100)}")))
            elif _is_count(token) and rng.random() < 0.15:  # or "1.4" would only ever be an f-stop
                tokens[at] = token._replace(text=rng.choice(self._numbers))
            elif token.text == "a" and tokens[at + 1 :] and tokens[at + 1].text[0] in "aeio":
                tokens[at] = token._replace(text="an")
        while rng.random() < 0.18:
            at = rng.choices(range(len(tokens)), [len(each.text) * (1 + 2 * bool(each.tags)) for each in tokens])[0]
            tokens[at] = tokens[at]._replace(text=_slip(tokens[at].text, rng))
        if rng.random() < 0.1:  # a telegram
            tokens = [each for each in tokens if each.text not in ("a", "an", "the") or rng.random() < 0.2] or tokens
        if rng.random() < 0.03:
            tokens = [each for each in tokens if each.text != ","] or tokens
        while rng.random() < 0.14:
            self._interrupt(tokens, rng)
        return _cased(self._named(tokens, rng), rng)

    def _interrupt(self, tokens: list[Token], rng: random.Random) -> None:
        """Put in a word that the grammar does not foresee. It has the tags that both of its neighbours have."""
        at = rng.randrange(len(tokens) + 1)
        shared = set(tokens[at - 1].tags) & set(tokens[at].tags) if 0 < at < len(tokens) else set()
        if not any(TAGS[tag][0] in ("number", "who") for tag in shared):
            text = rng.choice(_STRAY_MARKS) if not shared and rng.random() < 0.15 else rng.choice(self._rare)
            tokens.insert(at, Token(text, tuple(tag for tag in shared if TAGS[tag][0] != "begin")))

    def _name(self, rng: random.Random) -> str:
        kinds = (self._first_names, self._odd_names, self._rare, [_gibberish(rng)])
        return rng.choice(rng.choices(kinds, (6, 1.5, 2, 0.5))[0]).capitalize()

    def _named(self, tokens: list[Token], rng: random.Random) -> list[Token]:
        """The reader marks every word that is spelled as an actor's name, and none if it was given no names."""
        names = {token.text.lower() for token in tokens if token.is_name}
        if rng.random() < 0.2 and all(name.capitalize() not in self._odd_names for name in names):
            names = set()
        elif rng.random() < 0.25:
            names |= {name.lower() for name in rng.sample(self._odd_names, 4)}
        return [Token(text, tags, text.lower() in names) for text, tags, _ in tokens]


def _is_count(token: Token) -> bool:
    return token.text[-1].isdecimal() and [TAGS[tag][0] for tag in token.tags if TAGS[tag][0] != "role"] == ["number"]


def _stem(word: str) -> str:
    return re.sub("(s|ed|ing|ly)$", "", word)


def _short(texts: Sequence[str]) -> list[str]:
    return [text[0].lower() + text[1:].rstrip(". ") for text in texts if 0 < len(text.split()) <= _LONGEST_SCENERY]


def _cased(tokens: list[Token], rng: random.Random) -> list[Token]:
    style = rng.choices(("as written", "sentences", "upper", "lower", "title"), (42, 40, 6, 9, 3))[0]
    cased, before = [], "."
    for token in tokens:
        text = token.text.upper() if style == "upper" else token.text.lower() if style == "lower" else token.text
        if style == "title" or (style == "sentences" and before in (".", "\n")) or rng.random() < 0.004:
            text = text[0].upper() + text[1:]
        cased.append(Token(text, token.tags, token.is_name))
        before = text
    return cased


def _slip(word: str, rng: random.Random) -> str:
    if len(word) < 3 or not re.fullmatch("[a-z]+", word):
        return word
    at = rng.randrange(1, len(word))
    key = _KEY_ROWS.index(word[at])
    neighbour = rng.choice(_KEY_ROWS[max(key - 1, 0) : key + 2].strip() + rng.choice("aeiou"))
    slips = (
        word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :],
        word[:at] + word[at + 1 :],
        word[:at] + word[at] + word[at:],
        word[:at] + neighbour + word[at + 1 :],
    )
    return rng.choices(slips, (4, 3, 2, 2))[0]


def _gibberish(rng: random.Random) -> str:
    length, row = rng.randint(3, 10), rng.choice(_KEY_ROWS.split())
    start = rng.randrange(len(row) - 3)
    return rng.choice(
        (
            "".join(rng.choices(ascii_lowercase, k=length)),
            "".join(rng.choices(row, k=length)),
            row[start : start + length],
            rng.choice(ascii_lowercase) * length,
            "".join(rng.choice(("bcdfgklmnprstvwz", "aeiou")[at % 2]) for at in range(length + 2)),
            rng.choice(("bl", "fl", "gr", "sn", "zw", "kr", "wub", "gl")) + "".join(rng.choices("orbufleazi", k=4)),
        )
    )
