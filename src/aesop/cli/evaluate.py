"""`aesop evaluate`."""

import argparse
import json
from pathlib import Path

import aesop
from aesop.atomic import replacing
from aesop.errors import AesopError

_SECTIONS = ("reconstruction", "prompts", "described", "variety", "direction", "intensity", "joint")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder made by `aesop data build`")
    parser.add_argument("--model", type=Path, metavar="RUN", help="a run's folder (the shipped weights)")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="JSON")
    parser.add_argument(
        "--split", choices=("train", "val", "test"), default="test", help="whose motions to film (test)"
    )
    parser.add_argument("--repeats", type=int, default=2, metavar="N", help="shots for each test prompt (2)")
    parser.add_argument("--described", type=Path, metavar="JSONL", help="labelled descriptions; its test rows are used")
    parser.add_argument("--phase", metavar="NAME", help="the camera flow as it stood after base, dpa, matched or ipa")
    parser.add_argument("--only", nargs="+", choices=_SECTIONS, default=_SECTIONS, help="these sections alone")


def run(args: argparse.Namespace) -> None:
    from aesop.corpus.dataset import Dataset, read_described

    if not 1 <= args.repeats <= 20:
        raise AesopError(f"--repeats must be from 1 to 20, not {args.repeats}")
    if args.output.is_dir() or not args.output.parent.is_dir():
        raise AesopError(f"cannot write {args.output}: it must be a file in a folder that exists")
    data, described = Dataset(args.data), read_described(args.described, "test") if args.described else []

    from aesop.evaluation.report import evaluate

    model = aesop.load(args.model)
    if args.phase:
        model.parts.camera_flow = model.parts.load(f"phases/{args.phase}", model.parts.untrained("camera_flow"))
    report = evaluate(model, data, args.split, args.repeats, described, args.only)
    with replacing(args.output) as scratch:
        scratch.write_text(json.dumps(report, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
