"""Captions of what an actor does: the given ones, the label, and model-written phrases that geometry bears out."""

import random
import re
from dataclasses import dataclass

from aesop.geometry.body.motion import Motion
from aesop.research.corpus.action_labels import holds, needs_prop, styles, swap_sides, tidy, usable_label
from aesop.research.corpus.action_measures import Deed, measure
from aesop.research.corpus.phrases import conjugate, table

# Other movements set these detectors off, so they are believed only where a text names the action too.
_NEEDS_WORD = {
    "kick": "kick|roundhouse|crescent",
    "punch": "punch|boxing|jab|hook|uppercut|cross (left|right)|fight",
    "throw": "throw|toss|pitch|football",
    "wave": r"\bwav(e|ing)",
    "dance": "danc|salsa|charleston|lindy",
    "pick up": "pick|lift|scoop",
    "tumble": "cart ?wheel|flip|somersault|spring|acrobat|stand",
}
# The actions that are part of another, and not worth a word beside it.
_PARTS = {
    "dance": {"walk", "walk backwards", "walk sideways", "run", "turn", "crouch", "bend", "raise arms", "jump", "kick"},
    "tumble": {"jump", "turn", "spin", "raise arms", "bend", "run"},
    "kick": {"turn", "bend", "crouch"},
    "punch": {"turn", "crouch", "dance"},
    "throw": {"turn", "bend"},
    "wave": {"stand", "raise arms"},
    "pick up": {"bend", "crouch"},
    "crawl": {"lie", "crouch"},
    "lie": {"crouch", "sit", "bend"},
    "sit": {"crouch", "bend"},
    "crouch": {"bend"},
    "spin": {"turn"},
    "walk backwards": {"walk"},
    "walk sideways": {"walk"},
}
_BACKGROUND = {"walk", "walk backwards", "walk sideways", "run", "turn", "stand"}
_MAIN_GAIT_SHARE = 0.35  # of the frames; fewer steps than this are only the way to something else
_MOST_DEEDS = 3  # more than this in one window, and no short sentence describes it

_PROP_LIFT = 0.15  # what is left of a clip on props is mostly the actor getting on and off them

_SHARES = {"given": 3.0, "label": 0.8, "styled": 3.0, "measured": 4.0, "sequence": 2.0}
_MEASURED_BESIDE_STYLE = 0.12  # a zombie's walk is seldom to be called just a walk
_PLAINEST_SHARE = 0.4  # how often a deed gets its first phrase, which is what most people type
_VOICES = {"plainest": 14, "measured": 5, "styled": 4, "sequence": 2}  # caps the number of distinct strings


@dataclass(frozen=True)
class Account:
    """All that is true to say of a window. `lift` is the weight that its label asks for."""

    given: list[str]
    label: str | None
    styled: list[str]
    deeds: list[Deed]
    lift: float
    fallback: str

    @property
    def main_deeds(self) -> list[Deed]:
        """The deeds that could each caption the window alone."""
        striking = [deed for deed in self.deeds if deed.action not in _BACKGROUND]
        lasting = [deed for deed in self.deeds if deed.action != "turn" and deed.frames.mean() > _MAIN_GAIT_SHARE]
        return striking or lasting or self.deeds

    @property
    def is_vague(self) -> bool:
        return not (self.given or self.label or self.styled or 0 < len(self.deeds) <= _MOST_DEEDS)

    def captions(self, rng: random.Random, count: int) -> list[str]:
        """Draw `count` captions; a likely one may come up more than once."""
        damping = _MEASURED_BESIDE_STYLE if self.styled and {d.action for d in self.deeds} <= _BACKGROUND else 1.0
        present = {
            "given": bool(self.given),
            "label": bool(self.label),
            "styled": bool(self.styled),
            "measured": damping * bool(self.deeds),
            "sequence": damping * (len(self.deeds) == 2),
        }
        if not any(present.values()):
            return [_voice(rng.choice(_phrases(self.fallback)), "measured", rng) for _ in range(count)]
        kinds = rng.choices(list(present), [_SHARES[kind] * share for kind, share in present.items()], k=count)
        return [self._caption(kind, rng) for kind in kinds]

    def _caption(self, kind: str, rng: random.Random) -> str:
        if kind == "given":
            return rng.choice(self.given)
        if kind == "label":
            return str(self.label)
        if kind == "styled":
            return _voice(rng.choice(self.styled), kind, rng)
        if kind == "sequence":
            first, second = (_plainly(deed) for deed in self.deeds)
            at_once = (self.deeds[0].frames & self.deeds[1].frames).sum() > self.deeds[1].frames.sum() / 2
            return _voice(f"{first}{' and' if at_once else ', then'} {_marked(second)}", kind, rng)
        deed = rng.choice(self.main_deeds)
        phrases = _phrases(rng.choice(deed.keys), deed.side)
        if rng.random() < _PLAINEST_SHARE:
            return _voice(phrases[0], "plainest", rng)
        return _voice(rng.choice(phrases), kind, rng)


def account(
    motion: Motion, *, label: str | None, topic: str | None, captions: list[str], mirrored: bool, stitched: bool = False
) -> Account:
    """Sort out which of a clip's texts are true of one window, and add what was measured.

    A `stitched` gait keeps only the manner of its source, not the course that the source's texts describe.
    """
    facts, deeds = measure(motion)
    label, topic = tidy(label), topic or ""
    on_props = needs_prop(f"{label} / {topic}" if "," not in topic else label)
    if on_props:
        label, topic = "", ""
    if mirrored:
        label, captions = swap_sides(label), [swap_sides(caption) for caption in captions]
    given = [caption.strip() for caption in captions if not needs_prop(caption) and holds(caption, facts)]
    styled = styles(label, topic, facts)
    said = " / ".join([label, *given, *(style.phrases for style in styled)]).lower()

    deeds = [deed for deed in deeds if re.search(_NEEDS_WORD.get(deed.action, ""), said)]
    parts = set().union(*(_PARTS.get(deed.action, ()) for deed in deeds))
    if "gesture" in facts and (styled or given):
        parts.add("stand")
    return Account(
        given=[] if stitched else given,
        label=label if not stitched and usable_label(label, facts) else None,
        styled=[phrase for style in styled for phrase in style.phrases.split("|")],
        deeds=_distinct([deed for deed in deeds if deed.action not in parts]),
        lift=_PROP_LIFT if on_props else max((style.lift for style in styled), default=1.0),
        fallback="move" if "steps" in facts else "gesture" if "gesture" in facts else "stand",
    )


def _distinct(deeds: list[Deed]) -> list[Deed]:
    """Leave out a turn that a circling gait already tells of."""
    circling = any(deed.keys[0].endswith("circle") for deed in deeds)
    return [deed for deed in deeds if not (circling and deed.action in ("turn", "spin"))]


def _phrases(key: str, side: str = "") -> list[str]:
    return str(table("actions")["measured"][key]).replace("$side", side).split("|")


def _plainly(deed: Deed) -> str:
    """A deed in the fewest words, for a sentence that has another deed to tell the course."""
    key = deed.action if deed.keys[0].endswith(("curve", "about")) else deed.keys[0]
    return _phrases(key, deed.side)[0]


def _marked(phrase: str) -> str:
    return re.sub(r"^\w+", r"\g<0>~", phrase)


def _voice(phrase: str, kind: str, rng: random.Random) -> str:
    """Say a phrase in the first voice, or in one of the few others that this phrase always has."""
    book = table("actions")
    usual, *others = book["voices"]
    template, tense = rng.choice([usual, *random.Random(phrase).sample(others, _VOICES[kind] - 1)])
    words = conjugate(_marked(phrase), tense).split(" ")
    return str(template).format(" ".join(book["spelling"].get(word, word) for word in words))
