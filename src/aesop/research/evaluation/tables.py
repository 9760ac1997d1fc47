"""Reports as Markdown tables."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aesop.research.evaluation.cases import PROMPTS
from aesop.research.evaluation.rooms import SETS
from aesop.research.evaluation.statistics import PRDC
from aesop.research.evaluation.wish_cases import WISHES
from aesop.research.markdown import markdown

# One maker's figures: by section, then by measure.
Figures = Mapping[str, Mapping[str, Mapping[str, Any]]]
HIGHER, LOWER, NEITHER = 1, -1, 0
_SHARED_BY = 5  # features


@dataclass(frozen=True)
class Measure:
    label: str
    section: str
    name: str
    style: str  # a format specification
    better: int = NEITHER

    def of(self, figures: Figures) -> Mapping[str, Any] | None:
        return figures.get(self.section, {}).get(self.name)

    def shown(self, figures: Figures, spread: bool = True) -> str:
        """The mean ± its spread over seeds, where that is large enough to show."""
        if not (figure := self.of(figures)):
            return "–"
        value, around = (format(number, self.style) for number in (figure["value"], figure.get("spread", 0)))
        return f"{value} ±{around.rstrip('%')}" if spread and around != format(0, self.style) else value


@dataclass(frozen=True)
class Table:
    title: str
    measures: Sequence[Measure]
    row_for_each_maker: bool = False  # as in the paper; otherwise each measure has a row

    def render(self, makers: Mapping[str, Figures]) -> str:
        """Only the makers and measures that have a figure; empty if none has."""
        makers = {name: figures for name, figures in makers.items() if any(m.of(figures) for m in self.measures)}
        columns = [["", *makers, "Cases"]]
        for measure in self.measures:
            if cases := [figure.get("n", 0) for figures in makers.values() if (figure := measure.of(figures))]:
                columns.append([measure.label, *map(measure.shown, makers.values()), f"{max(cases):,}"])
        return markdown(list(zip(*columns, strict=True)) if self.row_for_each_maker else columns) if makers else ""


def _in(section: str, *measures: tuple[str, str, str, int]) -> list[Measure]:
    return [Measure(label, section, name, style, better) for label, name, style, better in measures]


def _embedded(section: str) -> list[Measure]:
    return _in(
        section,
        ("FDC", "FDC", ".2f", LOWER),
        ("CLaTr", "CLaTr score", ".1f", HIGHER),
        ("Precision", "precision", ".2f", HIGHER),
        ("Recall", "recall", ".2f", HIGHER),
        ("Density", "density", ".2f", NEITHER),  # the references' own is 1
        ("Coverage", "coverage", ".2f", HIGHER),
    )


def _geometric(section: str) -> list[Measure]:
    return _in(
        section,
        ("Caption F1", "caption F1", ".3f", HIGHER),
        ("Steady F1", "caption F1, no follow or shake", ".3f", HIGHER),
        ("Move F1", "move F1", ".3f", HIGHER),
        ("Direction", "direction accuracy", ".1%", HIGHER),
        ("r-FPD", "r-FPD", ".3f", LOWER),
        ("Out", "out", ".2%", LOWER),
        ("ADE (m)", "ADE (m)", ".2f", LOWER),
        ("FDE (m)", "FDE (m)", ".2f", LOWER),
        ("Rotation (°)", "rotation error (°)", ".1f", LOWER),
    )


def _quality(section: str) -> list[Measure]:
    return _in(
        section,
        ("Out", "out", ".1%", LOWER),
        ("Head lost", "head lost", ".1%", LOWER),
        ("Head lost, running actors", "head lost, running", ".1%", LOWER),
        ("Head lost, close-ups", "head lost, close-ups", ".1%", LOWER),
        ("Jerk (m/s³)", "jerk (m/s³)", ".2f", LOWER),
        ("Aim jitter (°/s²)", "aim jitter (°/s²)", ".1f", LOWER),
        ("Peak roll where none is asked (°)", "peak roll (°)", ".2f", LOWER),
    )


_VOCABULARY = (
    *("size", "size_change", "view", "angle", "placement", "target"),
    *("tracking", "static", "speed", "handheld", "dolly_zoom"),
)


def _shares(section: str, *labels: str) -> list[Measure]:
    """Shares whose names are their labels."""
    return [Measure(label.capitalize(), section, label, ".1%") for label in labels]


def _smoothness(section: str) -> list[Measure]:
    return [
        *_in(
            section,
            ("Jerk (m/s³)", "jerk (m/s³)", ".2f", LOWER),
            ("Aim jitter (°/s²)", "aim jitter (°/s²)", ".1f", LOWER),
        ),
        *_shares(section, "jerk stays under 8 m/s³"),
    ]


TABLES = {
    "exact": Table("Exact directions", _shares(
        "exact",
        *(f"met: {group}" for group in ("amounts", "times", "events", "named moves", "other wording")),
        *("silently wrong", "refused", "a note, though all was met", "gibberish and other languages refused"),
    )),
    "real-shots": Table("Descriptions of real shots", _shares("real-shots", "moves", "size", "angle", "refused")),
    "framing": Table("Framing lively motions", [
        *_shares("framing", "eyes in frame", "eye line", "size", "whole", "follow", "lead", "alongside", "out"),
        *_shares("framing", "static stays still"),
        *_smoothness("framing"),
    ]),
    "two-actors": Table("Two actors", [
        *_shares("two-actors", *(f"met: {group}" for group in WISHES["pairs"]), "silently wrong", "collision"),
        *_smoothness("two-actors"),
    ]),
    "sets": Table("In a set", [
        *_shares("sets", "collision", "eyes hidden", "eyes in frame", "move", "size"),
        *_shares("sets", *(f"met: {name}" for name in SETS), "refused", "silently wrong"),
        *_smoothness("sets"),
    ]),
    "evaluators": Table("Retrieval of the true caption among 32", [
        *_in("given-task", *((f"Camera, top {top}", f"camera retrieval, top {top}", ".1%", HIGHER) for top in (1, 3))),
        *_in("joint-task", *((f"Motion, top {top}", f"motion retrieval, top {top}", ".1%", HIGHER) for top in (1, 3))),
    ], True),
    "reconstruction": Table("Errors of the autoencoders", _in(
        "reconstruction",
        ("Camera position (m)", "camera position error (m)", ".3f", LOWER),
        ("Camera rotation (°)", "camera rotation error (°)", ".2f", LOWER),
        ("Camera velocity (m/s)", "camera velocity error (m/s)", ".3f", LOWER),
        ("Camera jerk (m/s³)", "camera jerk error (m/s³)", ".2f", LOWER),
        ("Human MPJPE (m)", "human MPJPE (m)", ".3f", LOWER),
        ("Human MPJPE, root-aligned (m)", "human MPJPE, root-aligned (m)", ".3f", LOWER),
        ("Human root (m)", "human root error (m)", ".3f", LOWER),
        ("Human velocity (m/s)", "human velocity error (m/s)", ".3f", LOWER),
    )),
    "given-embedded": Table("Given human: by the evaluator", _embedded("given-task"), True),
    "given-geometric": Table("Given human: by geometry", _geometric("given-task"), True),
    "joint-embedded": Table("Joint: the camera, by the evaluator", _embedded("joint-task"), True),
    "joint-human": Table("Joint: the human, by the evaluator", _in(
        "joint-task",
        ("FD-TMR", "FD-TMR", ".2f", LOWER),
        ("TMR", "TMR score", ".1f", HIGHER),
        *((name.capitalize(), f"human {name}", ".2f", HIGHER) for name in PRDC),
    ), True),
    "joint-geometric": Table("Joint: by geometry", _geometric("joint-task"), True),
    "sweep": Table("Intensity sweep", _in(
        "sweep",
        *((f"{name.capitalize()} at {a} (m)", f"{name} at {a} (m)", ".2f", NEITHER)
          for name in ("path length", "net displacement") for a in (0.5, 1, 1.5)),
        *((f"{name.capitalize()} never falls{subset}", f"{name} never falls{subset}", ".1%", HIGHER)
          for name in ("path", "net displacement") for subset in ("", ", moving references")),
        ("The move's path, without the follow, never falls", "path of the move never falls", ".1%", HIGHER),
    )),
    "prompts": Table("Test prompts", [
        *_in(
            "prompts",
            ("Move made", "move made", ".1%", HIGHER),
            *((f"Move made, actor {group}", f"move made, {group}", ".1%", HIGHER)
              for group in ("in place", "travelling", "running")),
            ("Unasked move", "unasked move", ".1%", LOWER),
            ("The rest of the vocabulary", "vocabulary", ".1%", HIGHER),
            *((f"Vocabulary: {word.replace('_', ' ')}", f"vocabulary: {word}", ".0%", HIGHER) for word in _VOCABULARY),
        ),
        *_in(
            "described",
            ("Descriptions: labelled moves made", "labelled moves made", ".1%", HIGHER),
            ("Descriptions: ruled-out moves made", "ruled-out moves made", ".1%", LOWER),
        ),
        *_quality("prompts"),
        *_in(
            "variety",
            ("Eight seeds spread over 60° or more", "spread of 60° or more", ".1%", HIGHER),
            ("Median spread of eight seeds (°)", "median spread of eight seeds (°)", ".0f", HIGHER),
        ),
    ]),
    "control": Table("Direction and intensity, on test prompts", [
        *_in(
            "direction",
            ("A truck or dolly and its reverse go the right way", "direction accuracy, shots", ".1%", HIGHER),
            ("The same by frame", "direction accuracy, frames", ".1%", HIGHER),
        ),
        *_in(
            "intensity",
            ("The move's path never falls", "path never falls", ".1%", NEITHER),
            *((f"Dial error at {a}", f"median dial error at {a}", ".3f", LOWER) for a in (0.5, 1.5)),
            ("A static shot is still at intensities 0 to 2", "static stays still", ".0%", HIGHER),
            ("Out, tracking at intensities 0 to 2", "out, tracking at any intensity", ".1%", LOWER),
        ),
    ]),
    "actors": Table("Generated actors, on test prompts", [
        *_in(
            "joint",
            ("Action performed", "action performed", ".1%", HIGHER),
            ("Move made", "move made", ".1%", HIGHER),
        ),
        *_quality("joint"),
    ]),
}  # fmt: skip


def actions_table(figures: Figures) -> str:
    """Each action of the generated actors, whom the solver does not touch."""
    columns = {
        "Performed": ("action performed", ".0%"),
        "Foot slide": ("foot slide over real", ".2f"),
        "Supporting foot's slide": ("supporting foot's slide over real", ".2f"),
    }
    rows = [
        [
            action,
            *(
                Measure("", "joint", f"{name}: {action}", style).shown(figures, spread=False)
                for name, style in columns.values()
            ),
        ]
        for action in PROMPTS["actions"]
        if f"action performed: {action}" in figures.get("joint", {})
    ]
    return markdown(list(zip(["", *columns], *rows, strict=True))) if rows else ""


def directing_table(figures: Figures) -> str:
    """Measures named "feature: measure". Those that several features share make a grid, and the rest a list."""
    found = figures.get("directing", {})
    names = [name.split(": ", 1) for name in found]
    shared = [measure for measure, count in Counter(m for _, m in names).items() if count >= _SHARED_BY]

    def shown(feature: str, measure: str) -> str:
        style = ".2f" if measure.endswith(")") or "factor" in measure else ".1%"
        return Measure("", "directing", f"{feature}: {measure}", style).shown(figures)

    listed = [
        [f"{feature.capitalize()}: {measure}", shown(feature, measure), f"{found[f'{feature}: {measure}']['n']:,}"]
        for feature, measure in names
        if measure not in shared
    ]
    features = dict.fromkeys(feature for feature, measure in names if measure in shared)
    grid = [[feature.capitalize(), *(shown(feature, measure) for measure in shared)] for feature in features]
    heads = ["", "Solved", "Cases"], ["", *map(str.capitalize, shared)]
    return "\n\n".join(markdown([head, *rows]) for head, rows in zip(heads, (listed, grid), strict=True) if rows)
