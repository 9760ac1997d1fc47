"""Write the tables of docs/results.md and claims.md from reports/. With DATA, first measure the shipped model."""

import argparse
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.research.claims import verdicts
from aesop.research.claims.comparisons import COMPARISONS
from aesop.research.evaluation.figures import Table
from aesop.research.evaluation.report import FORMAT, evaluate
from aesop.research.evaluation.settings import MEASURED_ONCE, Settings
from aesop.research.evaluation.summary import by_maker
from aesop.research.evaluation.tables import TABLES
from aesop.research.markdown import rewrite

ROOT = Path(__file__).resolve().parents[1]
PAGE, REPORTS = ROOT / "docs" / "results.md", ROOT / "reports"
NOT_MEASURED = "Not measured."


@dataclass(frozen=True)
class Part:
    """One file of reports/, and the tables that it fills."""

    sections: tuple[str, ...]
    repeats: int
    tables: Mapping[str, Sequence[str] | None]  # for each of `TABLES`, the makers to show, or None for all
    shots: int | None = None
    baselines: bool = False


_CAMERAS = ("Ground truth", "Solved", "Raw", "Follow rig", "Nearest shot")
PARTS = {
    "exact": Part(("exact",), 5, {"exact": None}),
    "real-shots": Part(("real-shots",), 1, {"real-shots": None}),
    "framing": Part(("framing",), 8, {"framing": None}),
    "two-actors": Part(("two-actors",), 5, {"two-actors": None}),
    "sets": Part(("sets",), 6, {"sets": None}),
    "coverage": Part(("coverage",), 1, {"coverage": None}),
    "directing": Part(("directing",), 3, {"directing": None}),
    "choosing": Part(("choosing",), 3, {"choosing": None, "takes": ["Solved"]}),
    "prompts": Part(("prompts", "direction", "intensity"), 3, {"prompts": None}),
    "actors": Part(("joint",), 3, {"actors": ["Solved"]}),
    "paper": Part(
        ("given-task", "joint-task"),
        2,
        {"given-embedded": _CAMERAS, "given-geometric": _CAMERAS, "joint-human": ["Reconstruction", "Raw"]},
        shots=400,
        baselines=True,
    ),
}


def measure(name: str, args: argparse.Namespace) -> None:
    """Each shot that was not as asked is printed. It is not stored, since its prompt may be a third party's text."""
    part, began = PARTS[name], time.perf_counter()
    settings = Settings(
        args.data,
        split=args.split,
        sections=part.sections,
        repeats=args.repeats or part.repeats,
        shots=part.shots,
        baselines=part.baselines,
        pairs=args.pairs if {"two-actors", "coverage"} & set(part.sections) else None,
        real_shots=args.real_shots,
    )
    report = FORMAT.content(evaluate(settings, args.workers))
    for section, misses in report.pop("misses").items():
        print(*(f"{section}: {miss}" for miss in misses), sep="\n", flush=True)
    for measures, why in report["left_out"].items():
        print(f"left out of {measures}, because {why}", file=sys.stderr)
    REPORTS.mkdir(exist_ok=True)
    FORMAT.write(REPORTS / f"{name}.json", report)
    print(f"{name} took {time.perf_counter() - began:.0f} s", file=sys.stderr)


def texts() -> Iterator[tuple[str, str]]:
    """What belongs at each mark of the page."""
    missed, is_whole = [], True
    for name, part in PARTS.items():
        report = FORMAT.read(path) if (path := REPORTS / f"{name}.json").exists() else {"split": "", "seeds": 1}
        seeds = 1 if part.sections[0] in MEASURED_ONCE else report["seeds"]
        corner = f"{report['split'].capitalize()} split" + f", {seeds} seeds" * (seeds > 1)
        for mark, shown in part.tables.items():
            table, makers = TABLES[mark], {k: v for k, v in by_maker(report).items() if not shown or k in shown}
            text = table.render(makers, corner)
            yield mark, text + _left_out(report, table) if text else NOT_MEASURED
            is_whole &= bool(text)
            if labels := list(table.missed(makers)):
                missed.append(f"- **{table.title}:** {'; '.join(label[0].lower() + label[1:] for label in labels)}.")
    unknown = [] if is_whole else ["- Some tables have not been measured."]
    yield "missed", "\n".join(missed + unknown) or "None."


def _left_out(report: Mapping[str, Any], table: Table) -> str:
    sections, reasons = {measure.section for measure in table.measures}, report["left_out"].items()
    found = ((*name.split(": ", 1), why) for name, why in reasons)
    return "".join(f"\n\nLeft out: {what}, because {why}." for section, what, why in found if section in sections)


def write(page: Path) -> None:
    for mark, text in texts():
        rewrite(page, mark, text)


def write_claims(page: Path) -> None:
    """reports/claims.json is a copy of what `aesop claims` wrote."""
    figures = verdicts.FORMAT.read(REPORTS / "claims.json")["figures"]
    for mark, comparison in COMPARISONS.items():
        rewrite(page, mark, comparison.render(figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path, nargs="?", metavar="DATA", help="a data set made from the corpus's mocap")
    add("--pairs", type=Path, metavar="JSONL", help="the mocap's pairs.jsonl, beside its clips")
    add("--real-shots", type=Path, metavar="FOLDER", help="the folder that holds described-shots.jsonl.gz")
    add("--only", nargs="+", choices=PARTS, default=list(PARTS), metavar="PART", help="some of: %(choices)s")
    add("--split", choices=("val", "test"), default="test", help="of the motions; val is for trying it out")
    add("--repeats", type=int, choices=range(1, 21), metavar="N", help="seeds, in place of each part's own number")
    add("--workers", type=int, default=1, metavar="N", help="processes (1)")
    args = parser.parse_args()
    for option, parts in (("pairs", {"two-actors", "coverage"}), ("real_shots", {"real-shots"})):
        if args.data and not getattr(args, option) and (needing := parts & set(args.only)):
            parser.error(f"{min(needing)} needs --{option.replace('_', '-')}")
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # for the workers, who share the cores out
    try:
        for name in args.only if args.data else ():
            measure(name, args)
            write(PAGE)
        write(PAGE)
        write_claims(PAGE.with_name("claims.md"))
    except (AesopError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
