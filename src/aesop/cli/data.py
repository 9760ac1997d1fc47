"""`aesop data`."""

import argparse
from collections import Counter
from pathlib import Path

from aesop.cli.train import PRESET_NAMES
from aesop.errors import AesopError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    build = actions.add_parser("build", help="clean motions, and synthesise and caption shots of them")
    build.set_defaults(action=_build)
    build.add_argument("source", type=Path, metavar="SOURCE", help="a folder of motion files with a clips.jsonl")
    build.add_argument("-o", "--output", type=Path, required=True, metavar="DATA", help="a new folder")
    build.add_argument("--shots", type=float, default=11, metavar="N", help="shots of an 8 s motion (11)")
    build.add_argument("--shakes", type=Path, metavar="JSON", help="recorded camera shake (smoothed noise)")
    build.add_argument("--described", type=Path, metavar="JSONL", help="labelled descriptions of real footage")
    build.add_argument("--seed", type=int, default=0, metavar="N")
    pairs = actions.add_parser("pairs", help="count the sources that each check on direction and intensity pairs keeps")
    pairs.set_defaults(action=_pairs)
    pairs.add_argument("data", type=Path, metavar="DATA")
    pairs.add_argument("--preset", choices=PRESET_NAMES, default="compact", help="whose thresholds apply (compact)")
    pairs.add_argument("--model", type=Path, metavar="DIR", help="whose autoencoders reconstruct (the shipped ones)")


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _build(args: argparse.Namespace) -> None:
    from aesop.body.features import FPS
    from aesop.corpus.build import build

    if not 1 <= args.shots <= 1000:
        raise AesopError(f"--shots must be from 1 to 1000, not {args.shots:g}")
    data = build(
        args.source, args.output, shots=args.shots, shakes=args.shakes, described=args.described, seed=args.seed
    )
    for split, motions in Counter(motion["split"] for motion in data.motions).items():
        frames = data.positions.lengths[[motion["split"] == split for motion in data.motions]].sum()
        shots, actions = (len(data.split(items, split)) for items in (data.shots, data.actions))
        print(f"{split}: {motions:,} motions ({frames / FPS / 60:,.1f} min), {shots:,} shots, {actions:,} actions")
    print(f"`aesop data pairs {args.output}` counts the direction and intensity pairs that training will make.")


def _pairs(args: argparse.Namespace) -> None:
    import aesop
    from aesop.corpus.dataset import Dataset
    from aesop.pairs.selection import Selection, describe
    from aesop.training.examples import ShotEncoder
    from aesop.training.presets import PRESETS

    data = Dataset(args.data)
    selection = Selection(data, PRESETS[args.preset].pairs, ShotEncoder(aesop.load(args.model).parts, data).reconstruct)
    for _ in selection:
        pass
    print(describe(selection.report()))
