"""The arguments of every subcommand that reads a motion file."""

import argparse
from pathlib import Path
from typing import Any

from aesop.cast import Cast, read_cast, split_names
from aesop.cli.messages import say_notes
from aesop.geometry.body.motion import Motion
from aesop.io.readers import ReadOptions
from aesop.io.readers.sources import FORMATS
from aesop.io.readers.world import UNITS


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
    group.add_argument("--actor", help="the actors to take from a file that holds several, as in Ann or 0,2 (all)")
    group.add_argument("--sides", help="named or swapped: whether the file has left and right the right way round")
    group.add_argument("--layout", help="the order of an array's keypoints, such as coco, h36m or body-25")
    group.add_argument("--start", metavar="SECONDS", type=float, help="leave out what comes before this time")
    group.add_argument("--end", metavar="SECONDS", type=float, help="leave out what comes from this time on")
    group.add_argument("--joint-map", metavar="JSON", type=Path, help='a file such as {"left_wrist": "LeftHand"}')


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given."""
    return {name: value for name in ReadOptions.__annotations__ if (value := getattr(args, name)) is not None}


def cast_from(args: argparse.Namespace) -> Cast:
    """The actors in the motion files, or in a saved shot. Close calls and repairs are told on standard error."""
    cast = read_cast([args.motion, *args.others], split_names(args.names), reading_options(args))
    say_notes(cast.notes)
    return cast


def actors_from(args: argparse.Namespace) -> list[Motion]:
    return cast_from(args).actors


def files_read(args: argparse.Namespace) -> list[Path]:
    """The files that these arguments name, which no output may replace."""
    return [path for path in (args.motion, *args.others, args.joint_map) if path]
