"""`aesop claims`."""

import argparse
from pathlib import Path

from aesop.cli.train import add_speed_options
from aesop.errors import AesopError, needing_train_extra

_USUAL_SHOTS = 400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, metavar="DATA", help="a folder made by `aesop data build`, with a val or test split")
    add("-o", "--output", type=Path, required=True, metavar="RUN", help="a new folder, or one to resume")
    add("--preset", choices=("small", "paper"), default="small", help="the method's sizes and schedules (small)")
    add("--budget", type=float, default=1.0, metavar="SHARE", help="of every stage's steps, for all three models (1)")
    add("--split", choices=("val", "test"), default="test", help="whose shots are the references (test)")
    add("--shots", type=int, default=_USUAL_SHOTS, metavar="N", help="references at most (%(default)s)")
    add_speed_options(parser)


@needing_train_extra("`aesop claims`")
def run(args: argparse.Namespace) -> None:
    from aesop.research.claims.comparisons import COMPARISONS
    from aesop.research.claims.measuring import Contest
    from aesop.research.claims.rivals import Rival
    from aesop.research.claims.verdicts import FORMAT
    from aesop.research.corpus.dataset import Dataset
    from aesop.research.evaluation.references import whole_shots
    from aesop.research.training.pairing import pairs_of
    from aesop.research.training.processes import accelerator
    from aesop.research.training.recipe import Recipe
    from aesop.research.training.record import preset_for
    from aesop.research.training.run import Run, shots_for
    from aesop.research.training.stages import train

    if not 0 < args.budget <= 100 or args.shots < 1:
        raise AesopError("--budget must be above 0 and at most 100, and --shots at least 1")
    data, recipe = Dataset(args.data), Recipe(args.preset, budget=args.budget)
    preset = preset_for(recipe, args.output)
    if not whole_shots(shots_for(preset, data), args.split):
        raise AesopError(f"{args.data} has no {args.split} shot to measure on")
    own = Run(data, preset, args.output, recipe=recipe, bf16=args.bf16, compiles=args.compile)
    train(own)
    train(own, ["matched"])
    root_only, coupled = Rival(own, coupled=False), Rival(own, coupled=True)
    root_only.train()
    coupled.train()
    pairs = pairs_of(own).report["sources used"]
    if accelerator().is_main_process:
        figures = Contest(own, root_only, coupled, args.split, args.shots).figures()
        about = {"preset": args.preset, "budget": args.budget, "split": args.split, "pairs": pairs}
        FORMAT.write(args.output / "claims.json", about | {"figures": figures})
        print(*(f"{each.title}\n\n{each.render(figures)}" for each in COMPARISONS.values()), sep="\n\n")
    accelerator().end_training()
