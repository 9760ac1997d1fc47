"""Rebuild docs/results.md and its plot from reports/. With --data, measure those reports again first."""

import argparse
import filecmp
import re
import subprocess
import sys
from pathlib import Path

from aesop.research.evaluation.plots import plot_sweep
from aesop.research.evaluation.report import FORMAT
from aesop.research.evaluation.settings import SECTIONS
from aesop.research.evaluation.summary import by_maker
from aesop.research.evaluation.tables import TABLES, Figures, Table, actions_table, directing_table
from aesop.research.markdown import markdown
from aesop.storage.atomic import replacing

ROOT = Path(__file__).resolve().parents[1]
PAGE, PLOT, REPORTS = ROOT / "docs" / "results.md", ROOT / "docs" / "sweep.png", ROOT / "reports"
SHIPPED_FLOW = ROOT / "src" / "aesop" / "weights" / "camera_flow.safetensors"
PHASES = {"base": "No pairs", "dpa": "+DPA", "matched": "Matched"}
NAMES = ("shipped", "directing", *(f"phase-{phase}" for phase in PHASES))
_PHASE_SECTIONS = ("given-task", "joint-task", "sweep", "prompts", "direction", "intensity")
_BY_PHASE = ("Move made", "Unasked move", "A truck or dolly and its reverse go the right way", "Dial error at 1.5")
_RIVALS = ("Follow rig", "Nearest shot", "Nearest, finished")
_BLOCK = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def measure(name: str, data: Path, run: Path, described: Path) -> None:
    if name == "shipped":
        options = ["--baselines", "--described", described, "--only", *(s for s in SECTIONS if s != "directing")]
    elif name == "directing":
        options = ["--only", name]
    else:
        options = ["--model", run, "--phase", name.removeprefix("phase-"), "--only", *_PHASE_SECTIONS]
    command = [sys.executable, "-m", "aesop", "evaluate", data, "--split", "test", "-o", REPORTS / f"{name}.json"]
    if subprocess.run([*command, *options], stdout=subprocess.DEVNULL).returncode:
        sys.exit(1)
    (REPORTS / f"{name}-sweep.png").unlink(missing_ok=True)  # the page has one plot of them all


def read(name: str) -> dict[str, Figures]:
    return by_maker(FORMAT.read(REPORTS / f"{name}.json"))


def phases() -> dict[str, Figures]:
    """Each phase with the finish, then raw. The last is the shipped model."""
    rows = {}
    for label, name in (*((label, f"phase-{phase}") for phase, label in PHASES.items()), ("+IPA (shipped)", "shipped")):
        figures = read(name)
        rows |= {label: figures["Solved"], f"{label}, raw": figures["Raw"]}
    return rows


def losses(shipped: dict[str, Figures]) -> str:
    """Every measure on which a baseline beats the finished shots, by enough to show and by more than both spreads."""
    rows = [["", "Shipped", *_RIVALS]]
    for table in TABLES.values():
        for each in table.measures if table is not TABLES["evaluators"] else ():
            ours, cells = each.of(shipped["Solved"]), []
            for rival in _RIVALS:
                theirs, shown = each.of(shipped[rival]), each.shown(shipped[rival], spread=False)
                margin = ours and theirs and each.better * (theirs["value"] - ours["value"])
                wins = margin and margin > ours.get("spread", 0) + theirs.get("spread", 0)
                cells.append(shown if wins and shown != each.shown(shipped["Solved"], spread=False) else "")
            if any(cells):
                label = f"{table.title.split(':')[0].split(',')[0]}: {each.label}"
                rows.append([label, each.shown(shipped["Solved"], spread=False), *cells])
    return markdown(rows)


def tables() -> dict[str, str]:
    shipped, by_phase = read("shipped"), phases()
    references = {name: shipped[name] for name in ("Ground truth", "Reconstruction")}
    everyone = references | by_phase | {name: shipped[name] for name in (*_RIVALS, "Operator's retake")}
    texts = {name: table.render(everyone if table.row_for_each_maker else shipped) for name, table in TABLES.items()}
    by_prompt = [each for name in ("prompts", "control") for each in TABLES[name].measures if each.label in _BY_PHASE]
    return texts | {
        "evaluators": TABLES["evaluators"].render({"Test shots": shipped["Ground truth"]}),
        "control": TABLES["control"].render({name: each for name, each in shipped.items() if name != "Follow rig"}),
        "phases": Table("", by_prompt, row_for_each_maker=True).render(by_phase),
        "actions": actions_table(shipped["Solved"]),
        "directing": directing_table(read("directing")["Solved"]),
        "losses": losses(shipped),
    }


def rebuilt(page: str) -> str:
    """The page with each marked table written afresh."""
    texts = tables()
    return _BLOCK.sub(lambda block: f"{block[1]}\n{texts[block[2]]}\n\n{block[3]}", page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the shipped corpus")
    parser.add_argument("--run", type=Path, help="the run that gave the shipped weights, with its phases/")
    parser.add_argument("--described", type=Path, help="CameraBench's descriptions")
    parser.add_argument("--only", nargs="+", choices=NAMES, default=NAMES, help="measure these reports alone")
    args = parser.parse_args()
    if args.data or args.run or args.described:
        if not (args.data and args.run and args.described):
            parser.error("measuring needs --data, --run and --described")
        last = args.run / "phases" / "ipa.safetensors"
        if not last.is_file() or not filecmp.cmp(last, SHIPPED_FLOW, shallow=False):
            parser.error(f"{last} is not the shipped camera flow, so its phases do not belong on this page")
        for name in args.only:
            measure(name, args.data, args.run, args.described)
    page = rebuilt(PAGE.read_text(encoding="utf-8"))
    with replacing(PAGE) as scratch:
        scratch.write_text(page, encoding="utf-8")
    plot_sweep({name: figures["sweep"] for name, figures in phases().items() if not name.endswith("raw")}, PLOT)


if __name__ == "__main__":
    main()
