"""Descriptions of real footage, whose labels are of the whole clip: CameraBench and the described shots."""

import gzip
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from aesop.spec.shot_spec import MoveKind

_MOVES = {
    "camera_forward_backward": {"forward": "dolly_in", "backward": "dolly_out"},
    "camera_left_right": {"right_to_left": "truck_left", "left_to_right": "truck_right"},
    "camera_up_down": {"up": "pedestal_up", "down": "pedestal_down"},
    "camera_pan": {"right_to_left": "pan_left", "left_to_right": "pan_right"},
    "camera_tilt": {"up": "tilt_up", "down": "tilt_down"},
    "camera_roll": {"clockwise": "roll_cw", "counter_clockwise": "roll_ccw"},
    "camera_zoom": {"in": "zoom_in", "out": "zoom_out"},
    "camera_arc": {"clockwise": "arc_cw", "counter_clockwise": "arc_ccw"},
}
_ANGLES = {"level": "eye", "high": "high", "low": "low", "bird_eye": "overhead", "worm_eye": "low"}
_SIZE = re.compile(r"shot_size_(is|start_with|end_with)_(\w+)")
_ANGLE = re.compile(r"camera_angle_(is|start_with|end_with)_(\w+)_angle")
# A sentence with none of these says nothing of the camera or the framing.
_OF_THE_CAMERA = re.compile(
    r"camera|shot|view|perspective|angle|fram(e[sd]|ing)|close-?up|zoom|\bpan|tilt|focus|level|profile|facing|faces|"
    r"\bback\b|behind|enter|exit|video|static|blur|"
    r"(man|person|subject|girl|boy|child|figure|character|player|\bs?he)\b[^,]*(cent(er|ral)|left|right)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Description:
    text: str
    kind: str  # "motion", "camera", "framing" or "camerabench"
    moves: tuple[str, ...] = ()  # seen in the clip; a text may leave one out, and may add minor ones
    not_moves: tuple[str, ...] = ()
    is_tracking: bool = False
    sizes: tuple[str, ...] = ()  # one if it is the same throughout, and otherwise those at the start and the end
    angles: tuple[str, ...] = ()


def descriptions(folder: Path, split: str) -> Iterator[Description]:
    """The texts of one split in `folder`, which holds camerabench.jsonl and described-shots.jsonl.gz."""
    for row in _rows((folder / "camerabench.jsonl").read_bytes(), split):
        moves, not_moves = (tuple(m for m in row[key] if m in get_args(MoveKind)) for key in ("moves", "not_moves"))
        yield Description(row["text"], "camerabench", moves, not_moves, "track" in row["text"])
    for row in _rows(gzip.decompress((folder / "described-shots.jsonl.gz").read_bytes()), split):
        form, labels = row.get("form") or {}, " ".join(row["labels"])
        moves = tuple(ways[form[key]] for key, ways in _MOVES.items() if form.get(key) in ways)
        is_simple = form.get("camera_movement") in ("no", "major_simple")
        others = tuple(move for ways in _MOVES.values() for move in ways.values() if is_simple and move not in moves)
        sizes, angles = _held(_SIZE.findall(labels)), tuple(_ANGLES[each] for each in _held(_ANGLE.findall(labels)))
        for kind, text in row["texts"].items():
            yield Description(text, kind, moves, others, bool(form.get("is_tracking")), sizes, angles)


def sentences(text: str, of_the_camera: bool) -> list[str]:
    """Those that may speak of the camera, or those that are surely scenery."""
    return [each for each in re.split(r"(?<=\.)\s+", text) if bool(_OF_THE_CAMERA.search(each)) == of_the_camera]


def _rows(lines: bytes, split: str) -> Iterator[dict[str, Any]]:
    return (row for row in map(json.loads, lines.splitlines()) if row["split"] == split)


def _held(found: list[tuple[str, str]]) -> tuple[str, ...]:
    when = dict(found)
    return (when["is"],) if "is" in when else tuple(when[key] for key in ("start_with", "end_with") if key in when)
