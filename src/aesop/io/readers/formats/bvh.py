"""Biovision Hierarchy files."""

import math
import re
import warnings
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import TextIO

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.clips import choose_clip
from aesop.io.readers.formats.fields import number_in
from aesop.io.readers.rates import nominal_rate
from aesop.io.readers.recording import Recording, check_size, lineage

_KEYWORD = re.compile(r"(?:^|(?<=[\s{}]))(root|joint|end\s+site|offset|channels)(?=[\s{]|$)|([{}])", re.IGNORECASE)
_BRACE = re.compile(r"[{}]")
_OPENERS = ("root", "joint", "end")
_CHANNEL = re.compile(r"[xyz](position|rotation|scale)")
_COMMENT = re.compile(r"(^|\s)(#|//).*")
_FRAMES = re.compile(r"frames\s*:?\s*(\d{1,18})\b", re.IGNORECASE)
_FRAME_TIME = re.compile(r"frame\s*time\s*:?\s*(\S+)", re.IGNORECASE)
_MAX_HEADER_CHARACTERS = 8 << 20
_FEWEST_RELATIVE = 4  # joints that must agree before position channels are taken to add to their OFFSET


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Array = field(default_factory=lambda: np.zeros(3))
    channels: list[tuple[str, int]] = field(default_factory=list)  # such as ("xrotation", its column)


def read(path: Path, clip: str | None) -> list[Recording]:
    choose_clip([""], clip)
    # Only names can hold anything but ASCII, and they are hints.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = _header_lines(file)
        joints = _parse_hierarchy(lines)
        frames, fps = _parse_timing(lines)
        check_size(frames, len(joints))
        rows = _parse_rows(file, frames, sum(len(joint.channels) for joint in joints))
    _make_positions_absolute(joints, rows)
    at_rest = _recording([replace(joint, channels=[]) for joint in joints], rows[:1], fps)
    return [replace(_recording(joints, rows, fps), at_rest=at_rest)]


def _recording(joints: Sequence[_Joint], rows: Array, fps: float) -> Recording:
    names, parents = [joint.name for joint in joints], [joint.parent for joint in joints]
    return Recording(
        "BVH", names, parents, len(rows), partial(_pose, joints, rows), fps, turn=partial(_turn, joints, rows)
    )


def _header_lines(file: TextIO) -> Iterator[str]:
    allowed = _MAX_HEADER_CHARACTERS
    while line := file.readline(allowed):
        allowed -= len(line)
        if line := _COMMENT.sub("", line).strip():
            yield line
    if not allowed:
        raise AesopError(f"it is not a BVH file: no motion starts in its first {_MAX_HEADER_CHARACTERS >> 20} MB")


def _statements(lines: Iterator[str]) -> Iterator[tuple[str, str]]:
    """Each keyword or brace of the hierarchy, in lower case, with the text that follows it."""
    header = []
    for line in lines:
        if line.lower() == "motion":
            break
        header.append(line)
    else:
        is_bvh = any(line.lower().startswith(("hierarchy", "root")) for line in header[:10])
        raise AesopError("it is cut short: there is no MOTION section" if is_bvh else "it is not a BVH file")
    text = "\n".join(header)
    match = _KEYWORD.search(text)
    while match:
        keyword = match[0].lower().split()[0]
        # A joint may be called "root" or "offset", so only a brace ends a name.
        following = (_BRACE if keyword in _OPENERS else _KEYWORD).search(text, match.end())
        yield keyword, text[match.end() : following.start() if following else None].strip()
        match = following


def _parse_hierarchy(lines: Iterator[str]) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints: list[int] = []
    columns = 0
    for keyword, text in _statements(lines):
        if keyword in _OPENERS:
            parent = open_joints[-1] if open_joints else -1
            name = f"{joints[parent].name} (end)" if keyword == "end" and joints else " ".join(text.split())
            joints.append(_Joint(name, parent))
            check_size(1, len(joints))
        elif keyword == "{" and joints and len(joints) - 1 not in open_joints[-1:]:
            open_joints.append(len(joints) - 1)
        elif keyword == "{" or not open_joints:
            raise AesopError(f"its hierarchy has a stray {keyword.upper()!r}")
        elif keyword == "}":
            open_joints.pop()
        elif keyword == "offset":
            joints[open_joints[-1]].offset = _parse_offset(text)
        else:
            channels = _parse_channels(text)
            joints[open_joints[-1]].channels = [(name, columns + index) for index, name in enumerate(channels)]
            columns += len(channels)
    if open_joints:
        raise AesopError(f"its hierarchy never closes the joint {joints[open_joints[-1]].name!r:.60}")
    if not columns:
        raise AesopError("its hierarchy has no joint with channels")
    return joints


def _parse_offset(text: str) -> Array:
    offset = [number_in(word) for word in text.split()]
    if len(offset) != 3 or not all(map(math.isfinite, offset)):
        raise AesopError(f"an OFFSET needs three finite numbers, not {text!r:.60}")
    return np.array(offset)


def _parse_channels(text: str) -> list[str]:
    count, *channels = text.lower().split() or [""]
    if number_in(count) != len(channels) or not all(map(_CHANNEL.fullmatch, channels)):
        raise AesopError(f"CHANNELS needs a count and that many names such as Xrotation, not {text!r:.90}")
    return channels


def _parse_timing(lines: Iterator[str]) -> tuple[int, float]:
    """The frame count and the rate."""
    text = f"{next(lines, '')} {next(lines, '')}"
    frames, frame_time = _FRAMES.search(text), _FRAME_TIME.search(text)
    if not frames or not frame_time:
        raise AesopError("MOTION must be followed by the lines 'Frames: N' and 'Frame Time: SECONDS'")
    period = number_in(frame_time[1])
    if not 0 < period < math.inf:
        return int(frames[1]), math.nan  # the caller may have been given a rate
    return int(frames[1]), nominal_rate(period, error=10.0 ** int(Decimal(repr(period)).as_tuple().exponent))


def _parse_rows(file: TextIO, frames: int, columns: int) -> Array:
    start = file.tell()
    try:
        with warnings.catch_warnings(action="ignore"):  # NumPy warns of an empty block, which is refused below
            rows = np.loadtxt(file, ndmin=2)
    except ValueError:
        rows = np.empty((0, 0))
    if rows.shape[1] != columns or not np.isfinite(rows).all():
        file.seek(start)
        _explain_rows(file, frames, columns)
    # Exporters disagree by one on whether the count includes the first frame.
    if len(rows) < max(frames - 1, 1):
        raise AesopError(f"it is cut short: it declares {frames:,} frames and holds {len(rows):,}")
    return rows


def _explain_rows(file: TextIO, frames: int, columns: int) -> None:
    """Name the first row at fault."""
    for frame, words in enumerate(filter(None, (line.partition("#")[0].split() for line in file)), start=1):
        where = f"frame {frame:,} of {frames:,}"
        if bad := [word for word in words if not math.isfinite(number_in(word))]:
            raise AesopError(f"{where} holds {bad[0]!r:.30}, which is not a finite number")
        if len(words) != columns:
            raise AesopError(f"it is cut or damaged: {where} has {len(words)} values for {columns} channels")


def _position_columns(joint: _Joint) -> dict[int, int]:
    return {"xyz".index(name[0]): column for name, column in joint.channels if name[1:] == "position"}


def _make_positions_absolute(joints: Sequence[_Joint], rows: Array) -> None:
    """Position channels usually replace the OFFSET and repeat it. Where they stay near zero instead, they add to it."""
    bones = [(joint.offset, _position_columns(joint)) for joint in joints if joint.parent >= 0 and joint.offset.any()]
    bones = [(offset, columns) for offset, columns in bones if columns]
    sizes = [np.linalg.norm(rows[-1, list(columns.values())]) / np.linalg.norm(offset) for offset, columns in bones]
    if len(sizes) >= _FEWEST_RELATIVE and np.median(sizes) < 0.5:
        for offset, columns in bones:
            rows[:, list(columns.values())] += offset[list(columns)]


def _pose(joints: Sequence[_Joint], rows: Array, frames: Array, wanted: Sequence[int]) -> Array:
    order = lineage([joint.parent for joint in joints], wanted)
    places, _ = _forward_kinematics(joints, order, rows[frames].T, turned={joints[index].parent for index in order})
    return np.stack([places[joint] for joint in wanted]).transpose(2, 0, 1)


def _turn(joints: Sequence[_Joint], rows: Array, frames: Array, joint: int) -> Array:
    order = lineage([joint.parent for joint in joints], [joint])
    _, bases = _forward_kinematics(joints, order, rows[frames].T, turned=order)
    return np.stack([np.broadcast_to(axis, (3, len(frames))) for axis in bases[joint]]).T


def _forward_kinematics(
    joints: Sequence[_Joint], order: Sequence[int], columns: Array, turned: Container[int]
) -> tuple[dict[int, Array], dict[int, list[Array]]]:
    """(3, F) positions from (channels, F) values, and the rotations of the `turned` joints.

    A rotation is kept as three (3, F) columns, so that a channel mixes two of them and no matrices are multiplied.
    Single precision makes the sines several times quicker and costs under a micrometre.
    """
    frames = columns.shape[1]
    places = {-1: np.zeros((3, frames))}
    bases = {-1: list(np.eye(3, dtype=np.float32)[:, :, None])}
    for index in order:
        joint = joints[index]
        basis = list(bases[joint.parent])
        moved = _position_columns(joint)
        steps = [columns[moved[axis]] if axis in moved else float(joint.offset[axis]) for axis in range(3)]
        places[index] = places[joint.parent] + (basis[0] * steps[0] + basis[1] * steps[1] + basis[2] * steps[2])
        for name, column in joint.channels if index in turned else ():
            if name[1:] == "rotation":
                radians = np.radians(columns[column]).astype(np.float32)
                cos, sin = np.cos(radians), np.sin(radians)
                a, b = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[name[0]]
                basis[a], basis[b] = cos * basis[a] + sin * basis[b], cos * basis[b] - sin * basis[a]
        bases[index] = basis
    return places, bases
