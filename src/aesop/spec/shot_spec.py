"""`ShotSpec`: all that can be asked of a camera. A field that is None is left for the model to choose."""

import json
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from aesop.errors import AesopError
from aesop.geometry.body.events import EventKind
from aesop.spec.typed import Typed
from aesop.storage.versions import StoredFormat

FORMAT = StoredFormat("aesop-spec", needs_mark=False)
MOST_PHASES = 1000

# Left and right are the camera's own. An arc is seen from above, so "orbit left" is arc_cw.
MoveKind = Literal[
    "dolly_in", "dolly_out", "truck_left", "truck_right", "pedestal_down", "pedestal_up", "pan_right", "pan_left",
    "tilt_down", "tilt_up", "roll_cw", "roll_ccw", "zoom_out", "zoom_in", "arc_cw", "arc_ccw", "fly_by",
]  # fmt: skip
Size = Literal[
    "extreme_close_up", "close_up", "medium_close_up", "medium", "medium_full", "full", "wide", "extreme_wide"
]
Seconds = Annotated[float, 0, 900]


@dataclass(frozen=True)
class Moment(Typed):
    """A time: `seconds` into the shot, or an `event` in the motion and then `seconds` after its peak."""

    seconds: Annotated[float, -900, 900] = 0.0
    event: EventKind | Literal["other"] | None = None  # "other" is an action that cannot be found, and gets a note
    actor: str | None = None  # who does it, by letter or name; by default anyone
    number: Annotated[int, -1, 1000] = 0  # 1 for the first time that it happens, −1 for the last, 0 for the next
    words: str = field(default="", compare=False)  # for a note to quote


@dataclass(frozen=True)
class Move(Typed):
    """One move. A dolly with the opposite zoom is a dolly zoom."""

    kind: MoveKind
    amount: Annotated[float, 1e-3, 36_000] | None = None  # metres, degrees, or for a zoom a factor above 1
    speed: Literal["slow", "fast", "whip"] | None = None  # "whip" is also a crash zoom
    rate: Annotated[float, 1e-3, 3600] | None = None  # metres or degrees a second


@dataclass(frozen=True)
class Framing(Typed):
    """How the subject is seen. Actors are given by letter or by name."""

    size: Size | None = None
    view: Literal["front", "three_quarter", "side", "back"] | Annotated[float, 0, 180] | None = None  # ° off the front
    facing: Literal["left", "right"] | None = None  # the side of the frame to which the subject looks
    angle: Literal["eye", "high", "low", "overhead"] | Annotated[float, -90, 90] | None = None  # ° looking down
    dutch: Literal["left", "right"] | Annotated[float, -180, 180] | None = None  # ° of held roll, anticlockwise
    height: Literal["ground", "knee", "hip", "chest", "shoulder"] | Annotated[float, 0, 5000] | None = None  # metres
    distance: Annotated[float, 0, 5000] | None = None  # metres over the ground
    lens: Literal["wide", "long"] | Annotated[float, 1, 3000] | None = None  # millimetres
    placement: Literal["left", "centre", "right", "lead_room"] | None = None
    target: Literal["face", "hands", "feet"] | None = None
    subject: tuple[str, ...] = ()  # by default everyone; a name that no actor has, such as "the door", gets a note
    over: str | None = None  # over this actor's shoulder
    point_of_view: str | None = None
    reverse: bool = False  # the shot before, with its two actors exchanged; alone, the shot on B


@dataclass(frozen=True)
class Phase(Typed):
    """A stretch in which `moves` are made at once. With none, the camera holds.

    It begins in `framing`, or as the phase before ended, and its moves arrive at `to`. With no timing, phases share
    the shot equally.
    """

    moves: tuple[Move, ...] = ()
    framing: Framing = Framing()
    to: Framing = Framing()
    start: Moment | None = None  # "from 4 s", "after she lands"
    end: Moment | None = None  # "to 6 s", "until she sits"
    seconds: Seconds | None = None  # "for 3 seconds"
    during: Moment | None = None  # "as she kicks": half of each move is done by then
    easing: Literal["linear", "in", "out", "in_out"] | None = None  # "in" starts from rest, and "out" comes to rest
    carry: Literal["locked", "swivel", "track"] | None = None  # stands; stands and turns; travels with the subject
    drone: bool = False
    shake: Literal["none", "light", "heavy"] | None = None
    join: Literal["glide", "cut"] | None = None  # to a new framing; by default a cut if the phase has no move
    entrance: bool = False  # the subject comes into the frame
    exit: bool = False  # the subject leaves it
    words: str = field(default="", compare=False)  # for a note to quote


@dataclass(frozen=True)
class Span(Typed):
    """The characters from `start` to `end` of a prompt, and what they were taken to mean."""

    start: int
    end: int
    meaning: str


@dataclass(frozen=True)
class ShotSpec(Typed):
    """What is asked of one camera, in phases that follow one another. It is accepted wherever a prompt is."""

    phases: tuple[Phase, ...] = (Phase(),)
    loop: bool = False  # the frame after the last is the first, as in a turntable
    avoid: tuple[MoveKind | Size, ...] = ()  # "no pan", "anything but a close-up"
    unsupported: tuple[str, ...] = ()  # the words of each wish that no field can hold, such as "rack focus"
    text: str = field(default="", compare=False)  # the prompt that this was read from
    spans: tuple[Span, ...] = field(default=(), compare=False)  # the parts of `text` that were used

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= len(self.phases) <= MOST_PHASES:
            raise AesopError(f"a spec needs 1 to {MOST_PHASES:,} phases, not {len(self.phases):,}")

    def to_json(self) -> str:
        return json.dumps(FORMAT.marked(self.to_dict()), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            values = dict(json.loads(text))
        except (ValueError, TypeError, RecursionError) as error:
            raise AesopError(f"a spec must be a JSON object ({error})") from None
        return cls.from_dict(FORMAT.content(values))
