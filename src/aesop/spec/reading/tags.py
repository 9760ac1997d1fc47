"""The tags that a word can have, at most one from each group, and the phrases that tagged words make."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from aesop.geometry.arrays import Array
from aesop.spec.shot_spec import EventKind, MoveKind, Size

# A move that names no direction is tagged with its axis. The first of the two is then the usual one.
AXES = {
    "dolly": ("dolly_in", "dolly_out"), "truck": ("truck_right", "truck_left"),
    "pedestal": ("pedestal_up", "pedestal_down"), "pan": ("pan_right", "pan_left"), "tilt": ("tilt_up", "tilt_down"),
    "roll": ("roll_cw", "roll_ccw"), "zoom": ("zoom_in", "zoom_out"), "arc": ("arc_ccw", "arc_cw"),
}  # fmt: skip
GROUPS: dict[str, tuple[str, ...]] = {
    # "reframe" goes from one framing to another by no move in particular.
    "move": (*get_args(MoveKind), *AXES, "vertigo_in", "vertigo_out", "turntable", "barrel_roll", "hold", "reframe"),
    "begin": ("begin",),  # the first word of a move, whose other words may lie beyond an amount or an adverb
    "speed": ("slow", "fast", "whip"),
    "size": get_args(Size),
    # What a number measures. "closing" is the length of a last phase, and "after" and "before" count from an event.
    "number": (
        "amount", "rate", "lens", "distance", "height", "view", "angle", "dutch",
        "seconds", "closing", "time", "delay", "after", "before", "ordinal",
    ),
    "timing": ("during", "start", "end"),
    "role": ("to", "negated", "throughout"),
    "link": ("then", "earlier", "with"),  # what follows comes after, before or along with what went before
    # "keep" is a move's purpose, as in "pan left to follow her".
    "carry": ("locked", "swivel", "track", "follow", "lead", "keep"),
    "who": ("subject", "over", "point_of_view", "doer"),
    "wish": (
        "drone", "loop", "entrance", "exit", "reverse", "two_shot", "three_shot", "over_shoulder", "first_person",
        "unsupported",
    ),
    "language": ("foreign",),
    "event": (*get_args(EventKind), "other"),
    "view": ("front", "three_quarter", "side", "rear_quarter", "back"),
    "facing": ("left", "right"),
    "angle": ("eye", "high", "low", "overhead"),
    "dutch": ("left", "right", "either"),
    "height": ("ground", "knee", "hip", "chest", "shoulder"),
    "lens": ("wide", "long"),
    "placement": ("left", "centre", "right", "lead_room"),
    "target": ("face", "hands", "feet"),
    "shake": ("none", "light", "heavy"),
    "easing": ("linear", "in", "out", "in_out"),
    "join": ("glide", "cut"),
}  # fmt: skip
TAGS = [(group, value) for group, values in GROUPS.items() for value in values]
COLUMNS = {group: slice(at := TAGS.index((group, values[0])), at + len(values)) for group, values in GROUPS.items()}

_SAME_AXIS = np.array([[a.split("_")[0] == b.split("_")[0] for a in GROUPS["move"]] for b in GROUPS["move"]], float)
_BELIEVED, _FAINT = 0.5, 0.15
_SURE = 0.8  # two words side by side are in one phrase unless each is this sure of a different tag
_LONGEST_GAP = 10  # words, within a move
_NO_PHRASES = ("begin", "role", "language")


@dataclass(frozen=True, order=True)
class TaggedPhrase:
    """The words at `places`, which together have the tag `group` = `value`."""

    places: tuple[int, ...]
    group: str
    value: str
    role: str | None = None

    @property
    def first(self) -> int:
        return self.places[0]

    @property
    def last(self) -> int:
        return self.places[-1]

    def has(self, group: str, *values: str) -> bool:
        return self.group == group and (not values or self.value in values)


def find_phrases(chances: Array) -> list[TaggedPhrase]:
    """The phrases, in order, for the (words, TAGS) chances of a prompt. The words of each vote on its tag."""
    tagged = {group: chances[:, columns].sum(1) > _BELIEVED for group, columns in COLUMNS.items()}
    roles = chances[:, COLUMNS["role"]]
    roles = np.column_stack([1 - roles.sum(1), roles])
    phrases = []
    for group in GROUPS.keys() - _NO_PHRASES:
        own = chances[:, COLUMNS[group]]
        runs: list[list[int]] = []
        for place in np.flatnonzero(tagged[group]).tolist():
            last = runs[-1][-1] if runs else -_LONGEST_GAP - 1
            if group == "move":
                apart = tagged["begin"][place] or place - last > _LONGEST_GAP or tagged["link"][last:place].any()
            else:
                apart = place - last > 1 or _differ(own[last], own[place]) or _differ(roles[last], roles[place])
            if apart:
                runs.append([])
            runs[-1].append(place)
        for run in runs:
            votes, role = own[run].sum(0), (None, *GROUPS["role"])[roles[run].sum(0).argmax()]
            if group == "move":  # first the axis, so that doubt about the direction does not lose it
                votes = votes + 2 * _SAME_AXIS @ votes
            phrases.append(TaggedPhrase(tuple(run), group, GROUPS[group][votes.argmax()], role))
    return sorted([*phrases, *_faint_events(phrases, chances)])


def _faint_events(phrases: list[TaggedPhrase], chances: Array) -> Iterator[TaggedPhrase]:
    """A timing must name something, so where it holds no event and no number, its likeliest event is taken."""
    named = {at for phrase in phrases if phrase.group in ("event", "number") for at in phrase.places}
    for timing in phrases:
        if timing.has("timing") and named.isdisjoint(timing.places):
            votes = chances[timing.first : timing.last + 2, COLUMNS["event"]].sum(0)
            if votes.max() > _FAINT:
                yield replace(timing, group="event", value=GROUPS["event"][votes.argmax()])


def _differ(one: Array, other: Array) -> bool:
    return one.argmax() != other.argmax() and min(one.max(), other.max()) > _SURE
