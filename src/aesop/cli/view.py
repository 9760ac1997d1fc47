"""`aesop view`: direct a shot in the browser."""

import argparse
from pathlib import Path

from aesop.cli.motion_options import add_motion_arguments, reading_options
from aesop.cli.set_options import add_set_argument
from aesop.errors import AesopError
from aesop.io.exports.options import SPACES, Options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_motion_arguments(parser, optional=True)
    add_set_argument(parser)
    parser.add_argument("--space", choices=SPACES, default=Options.space, help="of the set (%(default)s)")
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="0 picks a free one (%(default)s)")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen; whoever can reach it can use the page (%(default)s, this machine only)",
    )
    parser.add_argument("--model", type=Path, metavar="DIR", help="a run's folder (the shipped weights)")
    parser.add_argument("--store", type=Path, metavar="DIR", help="where work and uploads are kept (your state folder)")


def run(args: argparse.Namespace) -> None:
    from platformdirs import user_state_path

    from aesop.viewer.inputs import Inputs
    from aesop.viewer.server import serve
    from aesop.viewer.start import Start
    from aesop.viewer.store import Store

    options, motions = reading_options(args), [args.motion, *args.others] if args.motion else []
    if (options or args.others or args.names) and not motions:
        raise AesopError("the options for reading a motion need a motion file")
    inputs = Inputs(Store(args.store or user_state_path("aesop") / "viewer"))
    start = Start.of(inputs, motions, args.names or "", options, args.set, args.space == "source")
    serve(inputs, start, args.model, args.host, args.port)
