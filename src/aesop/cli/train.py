"""`aesop train`."""

import argparse
from pathlib import Path

from aesop.errors import AesopError, needing_train_extra

PRESET_NAMES = ("tiny", "compact", "small", "paper")
_RANGES = {"seed": (0, 2**32 - 1), "steps": (1, 10**8), "batch": (8, 65_536)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="a folder made by `aesop data build`")
    origin = parser.add_mutually_exclusive_group()
    origin.add_argument("--preset", choices=PRESET_NAMES, help="sizes and schedules of a new model (compact)")
    origin.add_argument("--from", dest="start", metavar="MODEL", help="fine-tune the camera of `shipped` or of a run")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="RUN", help="a new folder, or a run to resume"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--only", nargs="+", default=(), metavar="STAGE", help="train these stages and no others")
    parser.add_argument("--steps", type=int, metavar="N", help="steps of every stage, as for a trial (the preset's)")
    parser.add_argument("--batch", type=int, metavar="N", help="clips in a step, over all processes (the preset's)")
    parser.add_argument("--text-encoder", metavar="NAME|DIR", help="a CLIP model or MiniLM (the preset's)")
    add_speed_options(parser)


def add_speed_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--bf16", action="store_true", help="compute every flow in bfloat16")
    parser.add_argument("--compile", action="store_true", help="train every flow through torch.compile")


@needing_train_extra("`aesop train`")
def run(args: argparse.Namespace) -> None:
    from aesop.research.corpus.dataset import Dataset

    for name, (low, high) in _RANGES.items():
        if (value := getattr(args, name)) is not None and not low <= value <= high:
            raise AesopError(f"{name} must be from {low} to {high}, not {value}")
    if args.start and args.text_encoder:
        raise AesopError("a fine-tuned model keeps its text encoder, so --text-encoder does not go with --from")
    data = Dataset(args.data)

    from aesop.research.training.processes import accelerator
    from aesop.research.training.recipe import Recipe
    from aesop.research.training.record import preset_for
    from aesop.research.training.run import Run
    from aesop.research.training.stages import train

    start, encoder = args.start or None, args.text_encoder or None
    recipe = Recipe(
        None if start else args.preset or "compact",
        start if start in (None, "shipped") else str(Path(start).resolve()),
        str(Path(encoder).resolve()) if encoder and Path(encoder).is_dir() else encoder,
        args.steps,
        args.batch,
    )
    preset = preset_for(recipe, args.output)
    train(Run(data, preset, args.output, args.seed, recipe, args.bf16, args.compile), args.only)
    accelerator().end_training()
