"""`aesop evaluate`."""

import argparse
import json
import os
from pathlib import Path

from aesop.errors import AesopError, needing_train_extra
from aesop.research.evaluation.settings import SECTIONS, USUAL_SHOTS, Settings
from aesop.storage.atomic import replacing

_USUAL_WORKERS = 4  # at most; each holds a model and the data set's index


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="a folder made by `aesop data build`")
    add("--model", type=Path, metavar="RUN", help="a run's folder (the shipped weights)")
    add("-o", "--output", type=Path, required=True, metavar="JSON", help="the report; its plot is written beside it")
    add("--split", choices=("train", "val", "test"), help="whose shots and motions (test, or else val, or else train)")
    add("--shots", type=_count, metavar="N", help=f"of the split's own shots, or all ({USUAL_SHOTS} at most)")
    add("--repeats", type=int, default=Settings.repeats, metavar="N", help="sampling seeds (%(default)s)")
    add("--described", type=Path, metavar="JSONL", help="labelled descriptions; its test rows are used")
    add("--real-shots", type=Path, metavar="FOLDER", help="the folder that holds described-shots.jsonl.gz")
    add("--pairs", type=Path, metavar="JSONL", help="a list of two-person takes, for two-actors and coverage")
    add("--phase", metavar="NAME", help="the camera flow as it stood after base, dpa, matched or ipa")
    add("--only", nargs="+", choices=SECTIONS, default=SECTIONS, metavar="SECTION", help="some of: %(choices)s")
    add("--baselines", action="store_true", help="also score simpler methods, and the model without some of its parts")
    add(
        "--workers",
        type=int,
        default=min(os.cpu_count() or 1, _USUAL_WORKERS),
        metavar="N",
        help="processes (%(default)s)",
    )


@needing_train_extra("`aesop evaluate`")
def run(args: argparse.Namespace) -> None:
    for option, most in (("repeats", 20), ("workers", 64)):
        if not 1 <= getattr(args, option) <= most:
            raise AesopError(f"--{option} must be from 1 to {most}, not {getattr(args, option)}")
    if args.workers > 1:
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # the processes share the cores out, so their libraries must not

    from aesop.cli.output_options import check_outputs  # only now, since it loads NumPy
    from aesop.research.corpus.dataset import files_of

    plot = args.output.parent / f"{args.output.stem}-sweep.png"
    check_outputs(args, [args.output, plot], [*files_of(args.data), *filter(None, [args.described, args.pairs])])

    from aesop.research.evaluation.plots import plot_sweep
    from aesop.research.evaluation.report import evaluate
    from aesop.research.evaluation.summary import summarise

    chosen = (args.split, tuple(args.only), args.repeats, args.shots, args.described, args.baselines)
    report = evaluate(Settings(args.data, args.model, args.phase, *chosen, args.pairs, args.real_shots), args.workers)
    with replacing(args.output) as scratch:
        scratch.write_text(json.dumps(report, indent=1, ensure_ascii=False, allow_nan=False) + "\n", encoding="utf-8")
    print(summarise(report))
    if sweep := report["solved"].get("sweep"):
        plot_sweep({report["model"]: sweep}, plot)
        print(f"\nThe intensity sweep is plotted in {plot}.")


def _count(text: str) -> int | str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, or all, not {text!r}")
    return text if text == "all" else int(text)
