"""Train the prompt reader, or score one."""

import argparse
from pathlib import Path

from aesop.research.reading.scoring import misread, score_described, score_list
from aesop.spec.reading import PromptReader
from aesop.spec.reading.reader import SHIPPED_READER

LISTS = Path(__file__).with_name("prompts")


def main() -> None:
    parser = argparse.ArgumentParser("python -m aesop.research.reading", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    train = commands.add_parser("train", help="train a reader, or go on with a run that was stopped")
    train.add_argument("data", type=Path, help="a folder that holds camera/ and mocap/clips.jsonl")
    train.add_argument("-o", "--output", type=Path, required=True, help="the run's folder; the reader goes in reader/")
    train.add_argument("--steps", type=int)
    train.add_argument("--from", dest="start", type=Path, metavar="READER", help="train this reader's folder further")
    train.add_argument("--bf16", action="store_true", help="faster on a processor that has bfloat16, slower on others")
    score = commands.add_parser("score", help="print how often a reader is right")
    score.add_argument("data", type=Path, nargs="?", help="the same folder, for the descriptions of real footage")
    score.add_argument("--reader", type=Path, default=SHIPPED_READER)
    score.add_argument("--split", choices=("train", "test"), default="test", help="train also lists what was misread")
    args = parser.parse_args()
    if args.command == "train":
        from aesop.research.reading.training import STEPS, train_reader

        print(train_reader(args.data, args.output, args.steps or STEPS, start=args.start, bf16=args.bf16))
        return
    reader = PromptReader(args.reader)
    if args.split == "train":
        for _, prompt, wrong, right in misread(reader, LISTS / "development.tsv"):
            if wrong is not None:
                print(f"{prompt}\n    read:  {wrong}\n    right: {right}")
    scores = score_list(reader, LISTS / ("test.tsv" if args.split == "test" else "development.tsv"))
    scores |= score_described(reader, args.data / "camera", args.split) if args.data else {}
    for name, results in sorted(scores.items()):
        print(f"{name:40} {sum(results) / len(results):6.1%} of {len(results):,}")


if __name__ == "__main__":
    main()
