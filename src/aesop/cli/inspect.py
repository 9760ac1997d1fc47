"""`aesop inspect`: show what is read from a motion file, and what is guessed."""

import argparse
from collections.abc import Iterator
from string import ascii_uppercase

from aesop.cast import split_names
from aesop.cli.motion_options import add_motion_arguments, reading_options
from aesop.geometry.body import skeleton as sk
from aesop.geometry.names import printable
from aesop.io.readers import MotionReading, ReadingChoice, inspect_actors
from aesop.io.readers.joint_map_file import load_joint_map

_Row = tuple[str, str, str]  # what, its value, and where the value came from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser)


def run(args: argparse.Namespace) -> None:
    readings = inspect_actors(args.motion, *args.others, names=split_names(args.names), **reading_options(args))
    blocks = []
    for letter, reading in zip(ascii_uppercase, readings, strict=False):
        heading = [("actor", letter, reading.motion.name)] if len(readings) > 1 else []
        tables = ([*heading, *_summary(reading)], list(_clips(reading)), list(_joints(reading, args)))
        blocks += [_aligned(rows) for rows in tables if rows]
    notes = dict.fromkeys(note for reading in readings for note in reading.notes)
    print("\n\n".join(filter(None, [*blocks, "\n".join(f"note: {printable(note)}" for note in notes)])))


def _summary(reading: MotionReading) -> Iterator[_Row]:
    motion, recording = reading.motion, reading.recording
    chosen = {choice.option: choice for choice in reading.choices}
    yield "file", motion.source.name, recording.format
    part = f"of {recording.frames}, from {motion.source.start:.3g} s" if len(motion) < recording.frames else ""
    yield "frames", f"{len(motion)} ({motion.seconds:.2f} s)", part
    yield "rate", f"{motion.fps:.5g} fps", _origin(chosen["source_fps"])
    yield "up axis", reading.up, _origin(chosen["up"])
    unit = chosen["unit"].value
    yield "unit", unit if isinstance(unit, str) else f"{unit:.4g} m", _origin(chosen["unit"])
    for option in ("layout", "sides"):
        if option in chosen:
            yield option, str(chosen[option].value), _origin(chosen[option])
    yield "stature", f"{motion.stature:.2f} m", "from the bones and the unit"
    yield "floor", f"{round(motion.floor, 2) + 0:.2f} m", "guessed from the lowest joints"
    yield "gaze", *(("the chest's", "the file shows no face") if motion.gaze is None else ("the head's", "stated"))
    if frames := reading.calibration_frames:
        yield "opening", f"{frames} frame(s)", "guessed to be a T-pose, and replaced by the next pose"
    if reading.mapping.hierarchy_is_inferred:
        yield "hierarchy", "rebuilt", "guessed from the distances between the joints"


def _clips(reading: MotionReading) -> Iterator[_Row]:
    clips = reading.recording.clips
    if len(clips) > 1 or any(clips):
        origin = _origin(reading.choice("clip")) if len(clips) > 1 else "stated"
        for index, name in enumerate(clips):
            yield f"clip {index}", name or "(no name)", f"read: {origin}" if index == reading.recording.clip else ""


def _joints(reading: MotionReading, args: argparse.Namespace) -> Iterator[_Row]:
    given = load_joint_map(args.joint_map) if args.joint_map else {}
    names = reading.recording.names
    yield "joint", f"among the file's {len(names)}", ""
    for role, name in enumerate(sk.JOINT_NAMES):
        if (joint := reading.mapping.joints.get(role)) is None:
            yield name, "-", "interpolated"
        else:
            origin = "given" if role in given else "stated" if role in reading.recording.roles else "guessed"
            yield name, f"{joint:>3} {names[joint]}", origin


def _origin(choice: ReadingChoice) -> str:
    return f"guessed; --{choice.option.replace('_', '-')} overrides" if choice.origin == "guessed" else choice.origin


def _aligned(rows: list[_Row]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    first, second = (max(len(row[column]) for row in cells) for column in (0, 1))
    return "\n".join(f"{what:{first}}  {value:{second}}  {origin}".rstrip() for what, value, origin in cells)
