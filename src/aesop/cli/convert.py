"""`aesop convert`: write a saved shot in other formats."""

import argparse
from pathlib import Path

from aesop.cli.output_options import add_output_arguments, check_outputs, save_outputs
from aesop.shot import read_shot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shot", type=Path, metavar="SHOT.json", help="a shot that was saved with -o shot.json")
    parser.add_argument("--fps", type=float, metavar="N", help="frames a second (default: the shot's own)")
    add_output_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_outputs(args, args.outputs, [args.shot])
    shot = read_shot(args.shot)
    save_outputs(shot if args.fps is None else shot.resampled(args.fps), args, args.outputs)
