"""`aesop data`."""

import argparse
import sys
from pathlib import Path

from aesop.cli.train import PRESET_NAMES
from aesop.errors import AesopError, needing_train_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    build = actions.add_parser("build", help="make a data set of motion files, shot files or PulpMotion")
    build.set_defaults(action=_build)
    build.add_argument("source", type=Path, metavar="SOURCE", help="a folder of motion and shot files, or PulpMotion")
    build.add_argument("-o", "--output", type=Path, required=True, metavar="DATA", help="a new folder")
    build.add_argument("--shots", type=float, metavar="N", help="synthesised shots of an 8 s motion (9 or more)")
    build.add_argument("--shakes", type=Path, metavar="JSON", help="recorded camera shake (smoothed noise)")
    build.add_argument("--described", type=Path, help=argparse.SUPPRESS)
    build.add_argument("--splits", choices=("paper", "mixed", "pure"), help="which of PulpMotion's lists (paper)")
    build.add_argument("--seed", type=int, default=0, metavar="N")
    pairs = actions.add_parser("pairs", help="count the sources that each check on direction and intensity pairs keeps")
    pairs.set_defaults(action=_pairs)
    pairs.add_argument("data", type=Path, metavar="DATA")
    pairs.add_argument("--preset", choices=PRESET_NAMES, default="compact", help="whose thresholds apply (compact)")
    pairs.add_argument("--model", type=Path, metavar="DIR", help="whose autoencoders reconstruct (the shipped ones)")


@needing_train_extra("`aesop data`")
def run(args: argparse.Namespace) -> None:
    args.action(args)


def _build(args: argparse.Namespace) -> None:
    from aesop.generation.labels import labels_of
    from aesop.research.corpus.build import build
    from aesop.research.corpus.summary import summary
    from aesop.spec.reading import PromptReader

    if args.shots is not None and not (args.shots == 0 or 1 <= args.shots <= 1000):
        raise AesopError(f"--shots must be 0 or from 1 to 1000, not {args.shots:g}")
    if args.described:
        print("note: --described is ignored, since a model no longer trains a prompt reader", file=sys.stderr)
    reader = PromptReader()
    options = {name: getattr(args, name) for name in ("shots", "shakes", "splits", "seed")}
    print(summary(build(args.source, args.output, read=lambda prompt: labels_of(reader.read(prompt)), **options)))
    print(f"`aesop data pairs {args.output}` counts the direction and intensity pairs that training will make.")


def _pairs(args: argparse.Namespace) -> None:
    from aesop.generation.architecture import SHIPPED
    from aesop.research.corpus.dataset import Dataset
    from aesop.research.networks.torch_networks import TorchNetworks
    from aesop.research.pairs.selection import Selection, describe
    from aesop.research.training.examples import ShotEncoder
    from aesop.research.training.presets import PRESETS

    data, networks = Dataset(args.data), TorchNetworks(args.model or SHIPPED)
    selection = Selection(data, PRESETS[args.preset].pairs, ShotEncoder(networks, data).reconstruct)
    for _ in selection:
        pass
    print(describe(selection.report()))
