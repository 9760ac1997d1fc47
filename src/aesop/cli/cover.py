"""`aesop cover`."""

import argparse
from pathlib import Path

import aesop
from aesop.cli.messages import say_beats, say_notes
from aesop.cli.motion_options import add_motion_arguments, cast_from, files_read
from aesop.cli.output_options import add_output_arguments, check_outputs, save_outputs
from aesop.cli.set_options import add_set_argument, set_from
from aesop.directing.coverage.cuts import USUAL_PACE
from aesop.errors import AesopError
from aesop.progress import show_progress
from aesop.spec.plan import LIST_ENDINGS, write_plan

_WORTH_A_BAR = 30  # seconds of motion
_OPTIONS = ("pace", "bpm", "first_beat", "seed", "intensity", "aspect", "lens", "sensor", "fps")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser)
    prompt = parser.add_argument("prompt", metavar="[MANNER]", help='how every shot is made, such as "handheld"')
    prompt.required = False  # unlike nargs="?", this still lets options come before it
    add_output_arguments(parser)
    group = parser.add_argument_group("the edit")
    group.add_argument(
        "--shot-list", type=Path, metavar="FILE", help="write the shots as .txt, .csv or .json, for `camera --plan`"
    )
    add_set_argument(parser)
    group.add_argument("--pace", type=float, metavar="SECONDS", help=f"a typical shot's length ({USUAL_PACE:g})")
    group.add_argument("--bpm", type=float, metavar="N", help="cut on the beats of music at this tempo")
    group.add_argument("--first-beat", type=float, metavar="SECONDS", help="when the first of those beats falls (0)")
    group.add_argument("--seed", type=int, default=0, metavar="N", help="another seed gives another edit (0)")
    group.add_argument("--intensity", type=float, metavar="A", help="how far each shot's move goes, 0 to 2 (1)")
    group.add_argument("--aspect", metavar="W:H", help="of the frame (16:9)")
    group.add_argument("--lens", type=float, metavar="MM", help="one focal length for every shot")
    group.add_argument("--fps", type=float, metavar="N", help="the edit's frames a second (the motion's own)")
    group.add_argument("--model", type=Path, metavar="DIR", help="a run's folder, in place of the shipped weights")


def run(args: argparse.Namespace) -> None:
    lists = [args.shot_list] if args.shot_list else []
    check_outputs(args, [*args.outputs, *lists], [*files_read(args), *filter(None, [args.set])])
    if lists and args.shot_list.suffix.lower() not in (*LIST_ENDINGS, ".json"):
        raise AesopError(f"the name of a shot list must end in one of {', '.join(LIST_ENDINGS)} or .json")
    cast = cast_from(args)
    set = set_from(args, cast.actors) or (cast.saved.set if cast.saved else None)
    given = {name: value for name in _OPTIONS if (value := getattr(args, name)) is not None}
    with show_progress(max(actor.seconds for actor in cast.actors) >= _WORTH_A_BAR):
        edit = aesop.load(args.model).cover(cast.actors, args.prompt, set=set, **given)
        say_beats(edit, lambda index: edit.titles[index].words)
        say_notes(edit.notes)
        save_outputs(edit, args, args.outputs)
    for path in lists:
        write_plan(edit, path)
        print(f"wrote {path}")
