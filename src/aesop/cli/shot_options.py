"""What `camera` and `generate` share."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import aesop
from aesop.cli.output_options import add_output_arguments, check_outputs, save_outputs
from aesop.directing.request import Keep, Pin, Request
from aesop.errors import AesopError
from aesop.geometry.body.motion import Motion
from aesop.progress import show_progress
from aesop.saving.takes import take_path, write_contact_sheet
from aesop.shot import read_shot
from aesop.spec.limits import MOST_TAKES, check_range
from aesop.spec.plan import read_plan

_WORTH_A_BAR = 30  # seconds of shot, over all takes


def add_shot_arguments(parser: argparse.ArgumentParser) -> None:
    prompt = parser.add_argument("prompt", metavar="[CAMERA]", help='what the camera does, such as "slow push in"')
    prompt.required = False  # unlike nargs="?", this still lets options come before it
    add_output_arguments(parser)
    group = parser.add_argument_group("the shot")
    group.add_argument("--plan", type=Path, metavar="JSON", help="beats with their own prompts, in place of CAMERA")
    group.add_argument("--intensity", type=float, default=1.0, metavar="A", help="how far the camera goes, 0 to 2 (1)")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives another take (0)")
    group.add_argument("--takes", type=int, metavar="N", help=f"up to {MOST_TAKES} numbered shots, and a contact sheet")
    group.add_argument("--aspect", default="16:9", metavar="W:H", help="such as 2.39:1, 1:1 or 9:16 (16:9)")
    group.add_argument("--lens", type=float, metavar="MM", help="a focal length to hold (the model's choice)")
    group.add_argument(
        "--pin",
        action="append",
        default=[],
        metavar="FRAME:X,Y,Z[:QX,QY,QZ,QW]",
        help="where the camera is at a frame, and optionally its rotation; repeat for more",
    )
    group.add_argument(
        "--keep",
        action="append",
        default=[],
        nargs=3,
        metavar=("SHOT", "START", "END"),
        help="seconds of a saved shot.json to leave as they are; repeat for more",
    )
    group.add_argument("--fps", type=float, metavar="N", help="frames a second (the motion's own)")
    group.add_argument("--guidance", type=float, metavar="G", help="how hard the prompt is pressed (the model's own)")
    group.add_argument("--model", type=Path, metavar="DIR", help="a run's folder (the shipped weights)")
    group.add_argument("--raw", action="store_true", help="skip the finish, which steadies and keeps the actor in view")


def checked_request(args: argparse.Namespace, inputs: Sequence[Path] = ()) -> Request:
    """Faults in the request, or in the outputs, show before the model loads."""
    if (args.prompt is None) == (args.plan is None):
        raise AesopError('give either a camera prompt, such as "slow push in", or --plan')
    if args.takes is not None:
        check_range("takes", args.takes)
    outputs = [path for number in range(1, (args.takes or 1) + 1) for path in _paths(args, number)]
    read = [*inputs, *filter(None, [args.plan]), *(Path(path) for path, _, _ in args.keep)]
    check_outputs(args, [*outputs, _sheet_path(args)] if args.takes else outputs, read)
    plain = ("intensity", "seed", "aspect", "fps", "guidance", "raw", "lens", "sensor")
    return Request(
        read_plan(args.plan) if args.plan else args.prompt,
        **{name: getattr(args, name) for name in plain},
        pins=[_pin(text) for text in args.pin],
        keep=[_keep(*words) for words in args.keep],
    )


def shoot(actor: Motion | str, length: float, request: Request, args: argparse.Namespace, **acting: Any) -> None:
    """Make the shot, or the takes, of an actor who performs for `length` seconds, and write every output."""
    with show_progress(length * (args.takes or 1) >= _WORTH_A_BAR):
        shots = aesop.load(args.model).takes(actor, count=args.takes or 1, **vars(request), **acting)
        for number, shot in enumerate(shots, 1):
            save_outputs(shot, args, _paths(args, number))
            for note in shot.notes:
                print(f"note: {f'take {number}: ' if args.takes else ''}{note}", file=sys.stderr)
    if args.takes:
        write_contact_sheet(shots, sheet := _sheet_path(args), sensor=args.sensor)
        print(f"wrote {sheet}")


def _paths(args: argparse.Namespace, take: int) -> list[Path]:
    return [take_path(path, take) if args.takes else path for path in args.outputs]


def _sheet_path(args: argparse.Namespace) -> Path:
    return take_path(args.outputs[0], "takes", "png")


def _pin(text: str) -> Pin:
    try:
        frame, position, *rotation = text.split(":", 2)
        number, pose = int(frame), [[float(word) for word in part.split(",")] for part in (position, *rotation)]
    except ValueError:
        raise AesopError(f"--pin must look like 48:1.5,1.6,3 or 48:1.5,1.6,3:0,0,0,1, not {text!r}") from None
    return Pin(number, *pose)


def _keep(path: str, start: str, end: str) -> Keep:
    try:
        times = float(start), float(end)
    except ValueError:
        raise AesopError(f"--keep takes a shot, a start and an end in seconds, not {start!r} and {end!r}") from None
    return Keep(read_shot(path), *times)
