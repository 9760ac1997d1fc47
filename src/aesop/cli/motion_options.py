"""The arguments of every subcommand that reads a motion file."""

import argparse
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.geometry.body.motion import Motion
from aesop.io.readers import Reading, inspect_motion, read_actors
from aesop.io.readers.reading import Options
from aesop.io.readers.sources import FORMATS
from aesop.io.readers.world import UNITS
from aesop.shot import read_shot


def add_motion_arguments(parser: argparse.ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "motion",
        metavar="MOTION",
        nargs="?" if optional else None,
        type=Path,
        help=f"a motion file: {' '.join(FORMATS)}",
    )
    parser.add_argument(
        "--with",
        dest="others",
        action="append",
        default=[],
        metavar="FILE",
        type=Path,
        help="another actor's motion, in the same world; repeat for more",
    )
    parser.add_argument("--names", metavar="ANN,BEN", help="what prompts may call the actors, beside A, B, C...")
    group = parser.add_argument_group("reading the motion", "Each overrides what `aesop inspect MOTION` shows.")
    group.add_argument("--up", metavar="AXIS", help="the file's up axis: x, y or z, or a negative one as in --up=-y")
    group.add_argument("--unit", help=f"the file's unit: {', '.join(UNITS)}, or its length in metres")
    group.add_argument("--source-fps", metavar="FPS", type=float, help="the rate at which the file's frames play")
    group.add_argument("--clip", help="the name, or the number from 0, of a clip in a file that holds several")
    group.add_argument("--start", metavar="SECONDS", type=float, help="leave out what comes before this time")
    group.add_argument("--end", metavar="SECONDS", type=float, help="leave out what comes from this time on")
    group.add_argument("--joint-map", metavar="JSON", type=Path, help='a file such as {"left_wrist": "LeftHand"}')


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given."""
    return {name: value for name in Options.__annotations__ if (value := getattr(args, name)) is not None}


def reading_from(args: argparse.Namespace) -> Reading:
    return inspect_motion(args.motion, **reading_options(args))


def motion_from(args: argparse.Namespace) -> Motion:
    """The motion in a motion file, or the actor of a saved shot."""
    if args.motion.suffix.lower() != ".json":
        return reading_from(args).motion
    if given := list(reading_options(args)):
        raise AesopError(f"--{given[0].replace('_', '-')} applies to motion files, and {args.motion} is a saved shot")
    return read_shot(args.motion).actor


def actors_from(args: argparse.Namespace) -> list[Motion]:
    """The actors in the motion files, or in a saved shot."""
    if args.motion.suffix.lower() == ".json":
        return list(read_shot(args.motion).actors)
    names = [name.strip() for name in args.names.split(",")] if args.names else []
    return read_actors(args.motion, *args.others, names=names, **reading_options(args))


def files_read(args: argparse.Namespace) -> list[Path]:
    """The files that these arguments name, which no output may replace."""
    return [path for path in (args.motion, *args.others, args.joint_map) if path]
