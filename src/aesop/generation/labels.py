"""The vocabulary of camera work: what a caption can say about a shot."""

from dataclasses import dataclass

# Each axis has two moves, the negative direction first. Left and right are the camera's own.
AXES = {
    "dolly": ("dolly_in", "dolly_out"),
    "truck": ("truck_left", "truck_right"),
    "pedestal": ("pedestal_down", "pedestal_up"),
    "pan": ("pan_right", "pan_left"),
    "tilt": ("tilt_down", "tilt_up"),
    "roll": ("roll_cw", "roll_ccw"),
    "zoom": ("zoom_out", "zoom_in"),
    "arc": ("arc_cw", "arc_ccw"),  # seen from above; "orbit left" is cw
}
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
