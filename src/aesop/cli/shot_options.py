"""What `camera` and `generate` share."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from aesop.cli.output_options import add_output_arguments, check_outputs, save_outputs
from aesop.request import Request, parse_aspect
from aesop.shot import Shot


def add_shot_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", metavar="CAMERA", help='what the camera does, such as "slow push in"')
    add_output_arguments(parser)
    group = parser.add_argument_group("the shot")
    group.add_argument("--intensity", type=float, default=1.0, metavar="A", help="how far the camera goes, 0 to 2 (1)")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives another take (0)")
    group.add_argument("--aspect", default="16:9", metavar="W:H", help="such as 2.39:1, 1:1 or 9:16 (16:9)")
    group.add_argument("--fps", type=float, metavar="N", help="frames a second (the motion's own)")
    group.add_argument("--guidance", type=float, metavar="G", help="how hard the prompt is pressed (the model's own)")
    group.add_argument("--model", type=Path, metavar="DIR", help="a run's folder (the shipped weights)")
    group.add_argument("--raw", action="store_true", help="skip the finish, which steadies and keeps the actor in view")


def checked_request(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of the model's call. Faults in them, or in the outputs, show before the model loads."""
    request = Request(
        args.prompt, args.intensity, args.seed, parse_aspect(args.aspect), args.fps, args.guidance, args.raw
    )
    check_outputs(args)
    return asdict(request)


def deliver(shot: Shot, args: argparse.Namespace) -> None:
    save_outputs(shot, args)
    for note in shot.notes:
        print(f"note: {note}", file=sys.stderr)
