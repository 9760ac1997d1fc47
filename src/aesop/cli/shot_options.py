"""What `camera` and `generate` share."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import aesop
from aesop.cast import origin_of
from aesop.cli.messages import say, say_beats, say_notes
from aesop.cli.output_options import add_output_arguments, check_outputs, save_outputs
from aesop.cli.set_options import add_set_argument
from aesop.directing.request import Keep, Pin, Request
from aesop.errors import AesopError
from aesop.generation.action_reading import read_actions
from aesop.geometry.body.motion import Motion
from aesop.progress import show_progress
from aesop.saving.takes import take_path, write_contact_sheet
from aesop.shot import Shot, read_shot
from aesop.spec.describing import describe
from aesop.spec.limits import MOST_TAKES, check_range
from aesop.spec.plan import read_plan

_WORTH_A_BAR = 30  # seconds of shot, over all takes


def add_shot_arguments(parser: argparse.ArgumentParser) -> None:
    prompt = parser.add_argument("prompt", metavar="[CAMERA]", help='what the camera does, such as "slow push in"')
    prompt.required = False  # unlike nargs="?", this still lets options come before it
    add_output_arguments(parser)
    group = parser.add_argument_group("the shot")
    group.add_argument(
        "--plan", type=Path, metavar="FILE", help="a shot list (.txt, .csv) or beats (.json), in place of CAMERA"
    )
    add_set_argument(parser)
    group.add_argument("--intensity", type=float, default=1.0, metavar="A", help="how far the camera goes, 0 to 2 (1)")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives another take (0)")
    group.add_argument("--takes", type=int, metavar="N", help=f"up to {MOST_TAKES} numbered shots, and a contact sheet")
    group.add_argument("--aspect", default="16:9", metavar="W:H", help="such as 2.39:1, 1:1 or 9:16 (16:9)")
    group.add_argument("--lens", type=float, metavar="MM", help="a focal length to hold (the model's choice)")
    group.add_argument(
        "--pin",
        action="append",
        default=[],
        metavar="FRAME:X,Y,Z[:QX,QY,QZ,QW][:MM]",
        help="where the camera is at a frame, and optionally its rotation and lens; repeat for more",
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
    group.add_argument(
        "--raw", action="store_true", help="the flow's own camera, without the solver that makes it exact"
    )


def checked_request(args: argparse.Namespace, inputs: Sequence[Path] = ()) -> Request:
    """Faults in the request, or in the outputs, show before the model loads."""
    if (args.prompt is None) == (args.plan is None):
        raise AesopError('give either a camera prompt, such as "slow push in", or --plan')
    if args.takes is not None:
        check_range("takes", args.takes)
    outputs = [path for number in range(1, (args.takes or 1) + 1) for path in _paths(args, number)]
    read = [*inputs, *filter(None, [args.plan, args.set]), *(Path(path) for path, _, _ in args.keep)]
    check_outputs(args, [*outputs, _sheet_path(args)] if args.takes else outputs, read)
    plain = ("intensity", "seed", "aspect", "fps", "guidance", "raw", "lens", "sensor")
    return Request(
        read_plan(args.plan) if args.plan else args.prompt,
        **{name: getattr(args, name) for name in plain},
        pins=[_pin(text) for text in args.pin],
        keep=[_keep(*words) for words in args.keep],
    )


def shoot(
    actors: Sequence[Motion] | str,
    length: float,
    request: Request,
    args: argparse.Namespace,
    saved: Shot | None = None,
    **acting: Any,
) -> None:
    """Make the shot, or the takes, of actors who perform for `length` seconds, and write every output.

    Actors from a `saved` shot keep its record of how they were generated.
    """
    model = aesop.load(args.model)
    with show_progress(length * (args.takes or 1) >= _WORTH_A_BAR):
        shots = model.takes(actors, count=args.takes or 1, **vars(request), **acting)
        for number, shot in enumerate(shots, 1):
            if number == 1:
                _say_understood(model, request, shot)
            say_notes(shot.notes, f"take {number}: " if args.takes else "")
            save_outputs(replace(shot, request=origin_of(saved) | shot.request), args, _paths(args, number))
    if args.takes:
        write_contact_sheet(shots, sheet := _sheet_path(args), sensor=args.sensor)
        print(f"wrote {sheet}")


def _say_understood(model: "aesop.Model", request: Request, shot: Shot) -> None:
    def meaning(index: int) -> str:
        prompt, names = request.beats[index].prompt, [actor.name for actor in shot.actors]
        return describe(model.read(prompt, names) if isinstance(prompt, str) else prompt)

    if request.is_plan:
        say("understood:")
        say_beats(shot, meaning)
    else:
        say(f"understood: {meaning(0)}")
    if isinstance(action := shot.request.get("action"), str) and (repertoire := model.networks.repertoire):
        say(f"actor: {', then '.join(map(str, read_actions(model.networks, repertoire, action)))}")


def _paths(args: argparse.Namespace, take: int) -> list[Path]:
    return [take_path(path, take) if args.takes else path for path in args.outputs]


def _sheet_path(args: argparse.Namespace) -> Path:
    return take_path(args.outputs[0], "takes", "png")


def _pin(text: str) -> Pin:
    try:
        frame, place, *rest = text.split(":", 3)
        number, pose = int(frame), [[float(word) for word in part.split(",")] for part in (place, *rest)]
        lens = pose.pop()[0] if len(pose) > 1 and len(pose[-1]) == 1 else None
        position, *turn = pose
        (rotation,) = turn if turn else (None,)
    except ValueError:
        raise AesopError(f"--pin must look like 48:1.5,1.6,3 or 48:1.5,1.6,3:0,0,0,1:35, not {text!r}") from None
    return Pin(number, position, rotation, lens)


def _keep(path: str, start: str, end: str) -> Keep:
    try:
        times = float(start), float(end)
    except ValueError:
        raise AesopError(f"--keep takes a shot, a start and an end in seconds, not {start!r} and {end!r}") from None
    return Keep(read_shot(path), *times)
