"""The closed labels that the corpus has for each shot: what a caption is written from, and a shot is judged by."""

from dataclasses import dataclass, replace
from typing import Any

from aesop.geometry.measures import AXES
from aesop.spec.shot_spec import Framing, Move, Phase, ShotSpec

MOVES = tuple(move for pair in AXES.values() for move in pair)
MAX_PARTS = 3

OPEN = "open"  # the caption does not say
_SIZES = (OPEN, "extreme_close", "close", "medium", "full", "wide")
FACETS = {
    "carry": (OPEN, "locked", "track", "swivel"),
    "view": (OPEN, "front", "side", "back", "three_quarter"),
    "size": _SIZES,
    "end_size": _SIZES,
    "angle": (OPEN, "eye", "high", "low", "overhead", "dutch"),
    "placement": (OPEN, "left", "centre", "right"),
    "target": (OPEN, "face", "hands", "feet"),
    "speed": (OPEN, "slow", "fast"),
    "shake": (OPEN, "light", "heavy"),
    "lens": (OPEN, "wide", "long"),
}


@dataclass(frozen=True)
class ShotLabels:
    """What is asked of a shot.

    `parts` follow one another in equal shares of the take; each lists the moves made at once, and an empty part holds
    still. A dolly with the opposite zoom is a dolly zoom.

    `carry` says what the camera does about a travelling actor: "locked" stands and keeps its aim, "swivel" stands and
    turns to keep up, and "track" travels along. With "track", `view` is taken from the direction of travel: "back"
    follows, "front" leads and "side" tracks alongside.

    With `end_size` the shot ends at that size, by a dolly or a zoom, and `size` is where it starts. With a tilt or a
    pedestal, `target` is where the move ends ("tilt up to the face"). An open `shake` is a steady camera.
    """

    parts: tuple[tuple[str, ...], ...] = ((),)
    carry: str = OPEN
    view: str = OPEN
    size: str = OPEN
    end_size: str = OPEN
    angle: str = OPEN
    placement: str = OPEN
    target: str = OPEN
    speed: str = OPEN
    shake: str = OPEN
    lens: str = OPEN

    @property
    def sets_size(self) -> bool:
        """Whether it says how large the actor is in the frame, outright or by a target."""
        return {self.size, self.end_size, self.target} != {OPEN}

    def uses(self, *axes: str) -> bool:
        """Whether any part moves along any of these `AXES`."""
        return any(move in AXES[axis] for axis in axes for part in self.parts for move in part)

    def directions(self) -> list[list[int]]:
        """For each part and each of `AXES`, the direction asked: −1, 0 or 1."""
        return [[(up in part) - (down in part) for down, up in AXES.values()] for part in self.parts]


_SIZE_LABELS = {
    "extreme_close_up": "extreme_close", "close_up": "close", "medium_close_up": "close", "medium": "medium",
    "medium_full": "medium", "full": "full", "wide": "wide", "extreme_wide": "wide", None: OPEN,
}  # fmt: skip
_VIEWS = ("front", "three_quarter", "side", "side", "back")  # by eighths of a turn
_WIDE_LENS, _LONG_LENS = 28, 80  # mm
_REVEALS = {"face": ((("tilt_up",),), (("pedestal_up",),)), "feet": ((("tilt_down",),), (("pedestal_down",),))}


def labels_of(spec: ShotSpec) -> ShotLabels:
    """The nearest labels to a spec. They hold its first `MAX_PARTS` phases, and no amounts or times."""
    phases, first = spec.phases[:MAX_PARTS], spec.phases[0]
    framing, to = first.framing, phases[-1].to
    view, angle, lens = framing.view, framing.angle, framing.lens
    if isinstance(angle, float):
        angle = "overhead" if angle > 60 else "high" if angle > 15 else "low" if angle < -8 else "eye"
    if isinstance(lens, float):
        lens = "wide" if lens <= _WIDE_LENS else "long" if lens >= _LONG_LENS else None
    parts = tuple(tuple(move.kind for move in phase.moves if move.kind in MOVES) for phase in phases)
    speed = next((move.speed for phase in phases for move in phase.moves if move.speed), OPEN)
    resizes = ShotLabels(parts).uses("dolly", "zoom")
    return ShotLabels(
        parts,
        carry=OPEN if first.carry is None or (first.carry == "locked" and any(parts)) else first.carry,
        view=_VIEWS[round(view / 45)] if isinstance(view, float) else view or OPEN,
        size=_SIZE_LABELS[framing.size or (None if resizes else to.size)],
        end_size=_SIZE_LABELS[to.size if resizes else None],
        angle=angle or (OPEN if framing.dutch is None else "dutch"),
        placement=framing.placement if framing.placement in FACETS["placement"] else OPEN,
        target=to.target or framing.target or OPEN,
        speed="fast" if speed == "whip" else speed,
        shake=first.shake if first.shake in FACETS["shake"] else OPEN,
        lens=lens or OPEN,
    )


def spec_of(labels: ShotLabels) -> ShotSpec:
    """What the labels ask for."""
    said: dict[str, Any] = {facet: None if (value := getattr(labels, facet)) == OPEN else value for facet in FACETS}
    sizes: dict[str | None, Any] = {label: size for size, label in reversed(_SIZE_LABELS.items())}
    reveals = labels.parts in _REVEALS.get(labels.target, ())
    framing = Framing(
        size=sizes.get(said["size"]),
        angle=None if labels.angle == "dutch" else said["angle"],
        dutch="left" if labels.angle == "dutch" else None,
        target=None if reveals else said["target"],
        **{facet: said[facet] for facet in ("view", "lens", "placement")},
    )
    to = Framing(size=sizes.get(said["end_size"]), target=said["target"] if reveals else None)
    phases = [
        Phase(tuple(Move(kind, speed=said["speed"]) for kind in part), carry=said["carry"], shake=said["shake"])  # type: ignore[arg-type]
        for part in labels.parts
    ]
    phases[0] = replace(phases[0], framing=framing)
    return ShotSpec((*phases[:-1], replace(phases[-1], to=to)))
