"""`aesop inspect`: show what is read from a motion file, and what is guessed."""

import argparse
import sys
from collections.abc import Iterator

from aesop.cli.motion_options import add_motion_arguments, reading_from
from aesop.geometry.body import skeleton as sk
from aesop.io.readers import Reading
from aesop.io.readers.joint_map_file import load_joint_map
from aesop.io.readers.world import UNITS

_Row = tuple[str, str, str]  # what, its value, and where the value came from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser)


def run(args: argparse.Namespace) -> None:
    reading = reading_from(args)
    tables = (_summary(reading, args), _clips(reading, args), _joints(reading, args))
    report = "\n\n".join(filter(None, (_aligned(list(rows)) for rows in tables)))
    print(report.encode(sys.stdout.encoding or "utf-8", "replace").decode(sys.stdout.encoding or "utf-8"))


def _summary(reading: Reading, args: argparse.Namespace) -> Iterator[_Row]:
    motion, recording, unit = reading.motion, reading.recording, reading.motion.source.unit
    yield "file", motion.source.name, recording.format
    part = f"of {recording.frames}, from {motion.source.start:.3g} s" if len(motion) < recording.frames else ""
    yield "frames", f"{len(motion)} ({motion.seconds:.2f} s)", part
    yield "rate", f"{motion.fps:.5g} fps", _origin(args.source_fps, recording.fps_is_stated, "--source-fps")
    yield "up axis", reading.up, _origin(args.up, reading.up == recording.up, "--up")
    unit_name = next((name for name, metres in UNITS.items() if metres == unit), f"{unit:.4g} m")
    yield "unit", unit_name, _origin(args.unit, unit == recording.unit, "--unit")
    yield "stature", f"{motion.stature:.2f} m", "from the bones and the unit"
    yield "floor", f"{round(motion.floor, 2) + 0:.2f} m", "guessed from the lowest joints"
    if reading.calibration_frames:
        yield (
            "opening",
            f"{reading.calibration_frames} frame(s)",
            "guessed to be a T-pose, and replaced by the next pose",
        )
    if reading.mapping.hierarchy_is_inferred:
        yield "hierarchy", "rebuilt", "guessed from the distances between the joints"
    if reading.mapping.names_are_mirrored:
        yield "sides", "names are mirrored", "the body's own left and right are used; --joint-map overrides"


def _clips(reading: Reading, args: argparse.Namespace) -> Iterator[_Row]:
    clips = reading.recording.clips
    if len(clips) > 1 or any(clips):
        for index, name in enumerate(clips):
            origin = _origin(args.clip, len(clips) == 1, "--clip")
            yield f"clip {index}", name or "(no name)", f"read: {origin}" if index == reading.recording.clip else ""


def _joints(reading: Reading, args: argparse.Namespace) -> Iterator[_Row]:
    given = load_joint_map(args.joint_map) if args.joint_map else {}
    names = reading.recording.names
    yield "joint", f"among the file's {len(names)}", ""
    for role, name in enumerate(sk.JOINT_NAMES):
        if (joint := reading.mapping.joints.get(role)) is None:
            yield name, "-", "interpolated"
        else:
            origin = "given" if role in given else "stated" if role in reading.recording.roles else "guessed"
            yield name, f"{joint:>3} {names[joint]}", origin


def _origin(given: object, is_stated: bool, option: str) -> str:
    return "given" if given is not None else "stated" if is_stated else f"guessed; {option} overrides"


def _aligned(rows: list[_Row]) -> str:
    # Names come from the file, and could otherwise hold a terminal's control codes.
    cells = [["".join(c if c.isprintable() else "?" for c in cell) for cell in row] for row in rows]
    first, second = (max((len(row[column]) for row in cells), default=0) for column in (0, 1))
    return "\n".join(f"{what:{first}}  {value:{second}}  {origin}".rstrip() for what, value, origin in cells)
