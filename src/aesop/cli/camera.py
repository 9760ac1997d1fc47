"""`aesop camera`."""

import argparse
from dataclasses import replace

from aesop.cli.motion_options import add_motion_arguments, cast_from, files_read
from aesop.cli.set_options import set_from
from aesop.cli.shot_options import add_shot_arguments, checked_request, shoot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser)
    add_shot_arguments(parser)


def run(args: argparse.Namespace) -> None:
    request, cast = checked_request(args, files_read(args)), cast_from(args)
    request = replace(request, set=set_from(args, cast.actors) or (cast.saved.set if cast.saved else None))
    shoot(cast.actors, max(actor.seconds for actor in cast.actors), request, args, cast.saved)
