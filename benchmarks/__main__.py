"""Times everything that aesop does, and exits with 1 if a target is missed."""

import argparse
import sys
import time
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from aesop.research.markdown import rewrite
from benchmarks.benchmark import Benchmark
from benchmarks.tables import has_a_miss, table

# Each part's module, whose `measure` takes the benchmark and yields a table's header and then its rows.
PARTS = (
    *("machine", "targets", "commands", "calls", "scenes"),
    *("reading", "large_files", "writing", "training", "viewing"),
)
PAGE = Path(__file__).parents[1] / "docs" / "speed.md"


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of: {', '.join(PARTS)} (all)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="only check that it runs: small inputs, and no verdicts")
    mode.add_argument("--write", action="store_true", help="put the tables into docs/speed.md")
    args = parser.parse_args(words)
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}; the parts are {', '.join(PARTS)}")
    is_missed = False
    with TemporaryDirectory() as folder:
        benchmark = Benchmark(Path(folder), args.quick)
        for part in args.parts or PARTS:
            began = time.perf_counter()
            text = table(import_module(f"benchmarks.{part}").measure(benchmark))
            print(f"## {part}, in {time.perf_counter() - began:.0f} s\n\n{text}\n", flush=True)
            is_missed |= has_a_miss(text)
            if args.write:
                rewrite(PAGE, part, text)
    return int(is_missed)


if __name__ == "__main__":
    sys.exit(main())
