"""The `aesop` command. Each subcommand is a module with `add_arguments` and `run`, imported only when it is named."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from aesop.errors import AesopError

COMMANDS = {
    "camera": "make a camera for a motion file",
    "cover": "film a scene with no shot list: choose its shots and its cuts",
    "generate": "make an actor and a camera from two sentences",
    "explain": "show what a camera prompt is taken to mean",
    "inspect": "show what is read from a motion file, and what is guessed",
    "convert": "write a saved shot in other formats",
    "view": "direct a shot in the browser",
    "data": "build a training set",
    "train": "train a model",
    "evaluate": "measure a model",
    "claims": "train the paper's method and two rivals, and test the paper's claims",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AesopError(f"{message} (see `{self.prog} --help`)")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the console cannot show must not stop the work
    words = list(sys.argv[1:] if argv is None else argv)
    parser = _Parser(prog="aesop", description="A cinematic camera for a human motion, from a sentence.")
    parser.add_argument("--version", action="version", version=_version() if "--version" in words else "")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = import_module(f"aesop.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    try:
        args = parser.parse_args(words)
        args.run(args)
    except AesopError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _version() -> str:
    from importlib.metadata import version  # slow to import, so only when asked

    return f"aesop {version('aesop-camera')}"


def _fail(message: str) -> int:
    print("aesop:", " ".join(message.splitlines()), file=sys.stderr)
    return 1
