"""`aesop view`: direct a shot in the browser."""

import argparse
from pathlib import Path

from aesop.cli.motion_options import add_motion_arguments, reading_options
from aesop.errors import AesopError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser, optional=True)
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="0 picks a free one (%(default)s)")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen; whoever can reach it can use the page (%(default)s, this machine only)",
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="a run's folder (the shipped weights)")


def run(args: argparse.Namespace) -> None:
    from aesop.viewer.opened import Opened
    from aesop.viewer.server import serve

    options = reading_options(args)
    if options and not args.motion:
        raise AesopError("the options for reading a motion need a motion file")
    serve(args.motion and Opened.read(args.motion, options), args.model, args.host, args.port)
