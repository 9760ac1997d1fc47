"""A report in words and tables."""

import textwrap
from collections.abc import Mapping
from typing import Any

from aesop.research.evaluation.figures import Figures
from aesop.research.evaluation.tables import TABLES

_LEADING = {"ground truth": "Ground truth", "autoencoded": "Reconstruction", "solved": "Solved", "raw": "Raw"}
_NOT_MAKERS = ("left_out", "misses", "reconstruction")
# From Table 1 of Lin et al., on PulpMotion's test split: the measures that need no trained evaluator.
_PUBLISHED_MEASURES = ("caption F1", "r-FPD", "out", "ADE (m)", "rotation error (°)")
_PUBLISHED: dict[str, dict[str, tuple[float | None, ...]]] = {
    "Paper: ground truth": {"given-task": (0.945, 0.003, 0.0071, 0, 0)},
    "Paper: reconstruction": {"joint-task": (0.941, 0.089, 0.0293, None, 0.41)},
    "Paper: no pairs": {
        "given-task": (0.905, 1.160, 0.1256, 1.577, 33.00),
        "joint-task": (0.880, 0.665, 0.0913, None, 71.56),
    },
    "Paper: AESOP": {
        "given-task": (0.916, 0.998, 0.1147, 1.512, 32.06),
        "joint-task": (0.891, 0.581, 0.0847, None, 71.87),
    },
}
_PUBLISHED_NOTE = (
    "Rows marked Paper are the published figures on the whole test split (`--shots all`); the paper has no solver, so "
    "set them beside Raw. It does not list the nine joints of r-FPD and Out, so those two compare only roughly."
)
_TRAIN_NOTE = "These are training clips, so the figures say nothing about motions that the model has not seen."
_WIDTH = 120


def by_maker(report: Mapping[str, Any]) -> dict[str, Figures]:
    """The figures of everyone in a report, by their label."""
    makers = (key for key, value in report.items() if isinstance(value, dict) and key not in _NOT_MAKERS)
    found = {_LEADING.get(key, key.capitalize()): report.get(key, {}) for key in (*_LEADING, *makers)}
    found["Reconstruction"] = found["Reconstruction"] | {"reconstruction": report.get("reconstruction", {})}
    return found


def summarise(report: Mapping[str, Any]) -> str:
    on_pulpmotion = report["source"] == "pulpmotion" and report["split"] == "test"
    everyone = by_maker(report) | (_published(report) if on_pulpmotion else {})
    phase = f" after its {report['phase']} phase" if report["phase"] else ""
    seeds = f"the mean ± the standard deviation over {report['seeds']} seeds" if report["seeds"] > 1 else "one seed"
    notes = [
        f"The {report['model']} model{phase}, on the {report['split']} split: {seeds}. Cases are summed over seeds.",
        *[_TRAIN_NOTE] * (report["split"] == "train"),
        report["note"],
        *[_PUBLISHED_NOTE] * on_pulpmotion,
        *(f"Left out of {name}, because {why}." for name, why in report["left_out"].items()),
    ]
    texts = {table.title: table.render(everyone) for table in TABLES.values()}
    tables = [f"{title}\n\n{text}" for title, text in texts.items() if text]
    return "\n\n".join([*tables, "\n".join(textwrap.fill(note, _WIDTH) for note in notes)])


def _published(report: Mapping[str, Any]) -> dict[str, Figures]:
    """The paper's rows for the tasks that the report has."""
    return {
        label: {
            task: {
                name: {"value": value}
                for name, value in zip(_PUBLISHED_MEASURES, row, strict=True)
                if value is not None
            }
            for task, row in rows.items()
            if task in report["solved"]
        }
        for label, rows in _PUBLISHED.items()
    }
