"""What a prompt means after the one before it: a framing holds until another is named."""

from dataclasses import dataclass, field, replace
from typing import Self

from aesop.directing.request import Request
from aesop.generation.labels import AXES, OPEN, ShotLabels

_FRAMING = ("view", "size", "angle", "placement", "target", "lens")


@dataclass(frozen=True)
class Reading:
    asked: ShotLabels = field(default_factory=ShotLabels)  # by this prompt alone
    brief: ShotLabels = field(default_factory=ShotLabels)  # what the flow is told
    reframes: frozenset[str] = frozenset()  # the facets of the framing that this prompt changes

    @classmethod
    def of(cls, asked: ShotLabels, earlier: "Reading | None", request: Request) -> Self:
        earlier = earlier or cls()
        # Only what was just said is sure to hold still; a move may have carried the camera off anything older.
        reframes = frozenset(
            facet for facet, value in _ending(earlier.asked).items() if getattr(asked, facet) not in (OPEN, value)
        )
        standing = _ending(earlier.brief)
        if asked.sets_size:
            standing |= {"size": OPEN, "target": OPEN}
        inherited = {facet: value for facet, value in standing.items() if getattr(asked, facet) == OPEN}
        parts = asked.parts if request.lens is None else tuple(map(_without_zoom, asked.parts))
        return cls(asked, replace(asked, parts=parts, **inherited), reframes)


def _ending(brief: ShotLabels) -> dict[str, str]:
    """The framing in which a brief leaves the camera."""
    framing = {facet: getattr(brief, facet) for facet in _FRAMING}
    return framing if brief.end_size == OPEN else framing | {"size": brief.end_size}


def _without_zoom(moves: tuple[str, ...]) -> tuple[str, ...]:
    """On a fixed lens a dolly stands in for a zoom."""
    if set(moves) & set(AXES["dolly"]):
        return tuple(move for move in moves if move not in AXES["zoom"])
    return tuple(move.replace("zoom", "dolly") for move in moves)
