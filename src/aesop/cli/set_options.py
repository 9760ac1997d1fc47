"""The argument of every subcommand that films within a set."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from aesop.cli.messages import say_notes
from aesop.geometry.body.motion import Motion
from aesop.geometry.set import Set


def add_set_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="FILE",
        type=Path,
        help="walls and props to film among, as .glb, .gltf or .obj: in metres with Y up, or with --space source in "
        "the motion file's units and axes",
    )


def set_from(args: argparse.Namespace, actors: Sequence[Motion] = ()) -> Set | None:
    """Signs that the set is not in the actors' world are told at once, since they may be why no shot is possible."""
    if args.set is None:
        return None
    from aesop.io.sets import read_set
    from aesop.io.sets.fit import misfits

    found = read_set(args.set, actors[0].source if actors and getattr(args, "space", None) == "source" else None)
    say_notes(misfits(found, actors))
    return found
