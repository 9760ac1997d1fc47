"""`aesop camera`."""

import argparse

from aesop.cli.motion_options import add_motion_arguments, files_read, motion_from
from aesop.cli.shot_options import add_shot_arguments, checked_request, shoot


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser)
    add_shot_arguments(parser)


def run(args: argparse.Namespace) -> None:
    request, motion = checked_request(args, files_read(args)), motion_from(args)
    shoot(motion, motion.seconds, request, args)
