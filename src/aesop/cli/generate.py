"""`aesop generate`."""

import argparse
from dataclasses import replace

from aesop.cli.set_options import set_from
from aesop.cli.shot_options import add_shot_arguments, checked_request, shoot
from aesop.directing.request import action_seconds
from aesop.spec.limits import LONGEST_ACTION, check_prompt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", metavar="ACTION", help='what the actor does, such as "a person dances"')
    parser.add_argument("--seconds", type=float, metavar="S", help=f"up to {LONGEST_ACTION:g} (a plan's length, or 6)")
    parser.add_argument("--actor-seed", type=int, metavar="N", help="keeps the actor while --seed varies the camera")
    add_shot_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_prompt("action", args.action)
    request = checked_request(args)
    length, request = action_seconds(args.seconds, request), replace(request, set=set_from(args))
    shoot(args.action, length, request, args, seconds=args.seconds, actor_seed=args.actor_seed)
