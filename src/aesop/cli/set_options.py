"""The argument of every subcommand that films within a set."""

import argparse
from pathlib import Path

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


def set_from(args: argparse.Namespace, first_actor: Motion | None = None) -> Set | None:
    if args.set is None:
        return None
    from aesop.io.sets import read_set

    return read_set(args.set, first_actor.source if first_actor and getattr(args, "space", None) == "source" else None)
