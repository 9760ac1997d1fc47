"""`aesop generate`."""

import argparse

import aesop
from aesop.cli.shot_options import add_shot_arguments, checked_request, deliver
from aesop.request import LONGEST_ACTION, check_prompt, check_range


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", metavar="ACTION", help='what the actor does, such as "a person dances"')
    parser.add_argument("--seconds", type=float, default=6.0, metavar="S", help=f"up to {LONGEST_ACTION:g} (6)")
    add_shot_arguments(parser)


def run(args: argparse.Namespace) -> None:
    check_prompt("action", args.action)
    check_range("seconds", args.seconds)
    request = checked_request(args)
    deliver(aesop.load(args.model).generate(args.action, seconds=args.seconds, **request), args)
