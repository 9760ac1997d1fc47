"""`aesop train`."""

import argparse
from pathlib import Path

from aesop.errors import AesopError

PRESET_NAMES = ("tiny", "compact", "paper")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder made by `aesop data build`")
    parser.add_argument("--preset", choices=PRESET_NAMES, default="compact", help="sizes and schedules (compact)")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="RUN", help="a new folder, or a run to resume"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--only", nargs="+", default=(), metavar="STAGE", help="train these stages and no others")


def run(args: argparse.Namespace) -> None:
    from aesop.corpus.dataset import Dataset

    if not 0 <= args.seed < 2**32:
        raise AesopError(f"seed must be from 0 to {2**32 - 1}, not {args.seed}")
    data = Dataset(args.data)

    from aesop.training.presets import PRESETS
    from aesop.training.run import Run
    from aesop.training.stages import train

    train(Run(data, PRESETS[args.preset], args.output, args.seed), args.only)
