"""What the solver is given: one uncut stretch of a scene, with all times in frames and all actors by number."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.geometry.measures import AXES
from aesop.geometry.scene import Scene
from aesop.spec.shot_spec import Framing, Move, Phase

# A fly-by is a long, quick truck.
_AXIS_AND_SIGN = {
    kind: (axis, 2 * side - 1) for axis, pair in enumerate(AXES.values()) for side, kind in enumerate(pair)
}
_AXIS_AND_SIGN["fly_by"] = _AXIS_AND_SIGN["truck_right"]


def axis_and_sign(move: Move) -> tuple[int, int]:
    return _AXIS_AND_SIGN[move.kind]


@dataclass(frozen=True, eq=False)
class Choices:
    """What the camera flow proposes for a phase. The solver takes from here whatever the spec leaves open.

    Lengths are for an actor of the rest stature.
    """

    bearing: float  # the azimuth of the camera from the subject
    size: float  # metres of frame
    half_frame: float  # the tangent of half the vertical field of view
    height: float  # metres above the floor
    roll: float
    side: float  # half frames by which the subject is right of the middle
    follows: bool
    amounts: Array  # (8,) along each of `AXES`: a log ratio, radians, metres, half frames twice, radians, log, radians
    shake: Array | None = None  # (T, 7) to add to a course's channels
    eye_line: float | None = None  # half frames above the middle, where the usual place will not do


@dataclass(frozen=True)
class Subject:
    """Who is filmed, and from whose shoulder or eyes."""

    actors: tuple[int, ...]
    target: str = "face"
    over: int | None = None
    viewer: int | None = None


@dataclass(frozen=True, eq=False)
class TimedPhase:
    """A phase laid on the frames `span`. Its framing holds all that it inherits, and `asked` what it said itself."""

    phase: Phase
    asked: Framing
    span: slice
    window: tuple[float, float]  # the frames between which its moves are made
    ramps: tuple[float, float]  # the shares of the window in which they gather and lose speed
    whip_at: float  # the frame at which a whip is half done
    subject: Subject
    last_subject: Subject  # where its moves arrive
    intensity: float
    reframes: bool  # it names a framing other than the one that it finds
    loops: bool = False
    avoid: tuple[str, ...] = ()
    beat: int = 0
    choices: Choices = None  # type: ignore[assignment]  # filled in once the flow has been sampled

    @cached_property
    def moves(self) -> dict[int, Move]:
        """By axis."""
        return {axis_and_sign(move)[0]: move for move in self.phase.moves}

    @cached_property
    def arrives(self) -> bool:
        """Whether it says where its moves end."""
        return self.phase.to != Framing()

    def states(self, axis: int) -> bool:
        """Whether it gives an amount along this axis."""
        return axis in self.moves and self.moves[axis].amount is not None

    def sign(self, axis: int) -> int:
        return axis_and_sign(self.moves[axis])[1] if axis in self.moves else 0


@dataclass(frozen=True, eq=False)
class Pins:
    """`poses` at the rising `frames`. `given` is (P, 7): which channels of a course each pin fixes."""

    frames: Array
    poses: Camera
    given: Array


@dataclass(frozen=True)
class Confinement:
    """What a set leaves of the set-ups and moves that would be chosen in the open."""

    turn: float = 0.0  # radians about the subject
    nearer: float = 1.0  # the share of the distance
    open_moves: float = 1.0  # the share of each amount that the flow chose
    stated_moves: float = 1.0


@dataclass(frozen=True, eq=False)
class Take:
    scene: Scene
    phases: tuple[TimedPhase, ...]
    aspect: float
    sensor: float
    start: int = 0  # its first frame in the whole shot
    pins: Pins | None = None
    lead_in: Camera | None = None  # up to two frames that come just before, and that the take must flow out of
    lead_out: Camera | None = None  # likewise, just after
    cut_from: Camera | None = None  # the frame before the cut with which it begins
    confinement: Confinement = Confinement()

    @property
    def frames(self) -> Array:
        return np.arange(len(self.scene))

    def states(self, *axes: int) -> bool:
        return any(phase.states(axis) for phase in self.phases for axis in axes)
