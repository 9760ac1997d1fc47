"""A report's figures as Markdown tables, each figure against its target."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aesop.research.markdown import MISSED, markdown

# One maker's figures: by section, then by measure.
Figures = Mapping[str, Mapping[str, Mapping[str, Any]]]
RAW_LABEL = "Raw"


def meets(value: float, target: str) -> bool:
    """A target is written as "≥95%", "≤8", "2 to 5" or, where nothing else will do, "0%"."""
    bounds = [float(each.strip("≥≤%")) / (100 if "%" in each else 1) for each in target.split(" to ")]
    value, bounds = round(value, 9), [round(each, 9) for each in bounds]
    return (target[0] == "≤" or value >= bounds[0]) and (target[0] == "≥" or value <= bounds[-1])


@dataclass(frozen=True)
class Measure:
    label: str
    section: str
    name: str
    style: str  # a format specification
    target: str = ""  # for a table's first maker
    raw_target: str = ""  # for the flow's own shots

    def of(self, figures: Figures) -> Mapping[str, Any] | None:
        return figures.get(self.section, {}).get(self.name)

    def shown(self, figures: Figures, spread: bool = True) -> str:
        """The mean ± its spread over seeds, where that is large enough to show."""
        if not (figure := self.of(figures)):
            return "–"
        value, around = (format(number, self.style) for number in (figure["value"], figure.get("spread", 0)))
        return f"{value} ±{around.rstrip('%')}" if spread and around != format(0, self.style) else value

    def missed_by(self, makers: Mapping[str, Figures]) -> list[str]:
        targets = {RAW_LABEL: self.raw_target} | dict.fromkeys(list(makers)[:1], self.target)
        found = {maker: self.of(makers.get(maker, {})) for maker, target in targets.items() if target}
        return [maker for maker, figure in found.items() if figure and not meets(figure["value"], targets[maker])]


@dataclass(frozen=True)
class Table:
    title: str
    measures: Sequence[Measure]
    row_for_each_maker: bool = False  # as in the paper; otherwise each measure has a row

    def render(self, makers: Mapping[str, Figures], corner: str = "") -> str:
        """Only the makers and measures that have a figure; empty if none has."""
        makers = self._present(makers)
        rows = [[corner, *makers, "Target", "Cases"]]
        for measure in self.measures:
            if cases := [figure.get("n", 0) for figures in makers.values() if (figure := measure.of(figures))]:
                missed = measure.missed_by(makers)
                cells = (measure.shown(each) + f", {MISSED}" * (maker in missed) for maker, each in makers.items())
                raw = f"; raw {measure.raw_target}" if measure.raw_target and RAW_LABEL in makers else ""
                rows.append([measure.label, *cells, measure.target + raw, f"{max(cases):,}"])
        if not any(row[-2] for row in rows[1:]):
            rows = [row[:-2] + row[-1:] for row in rows]
        return markdown(list(zip(*rows, strict=True)) if self.row_for_each_maker else rows) if makers else ""

    def missed(self, makers: Mapping[str, Figures]) -> Iterator[str]:
        """The label of each measure whose target is missed."""
        for measure in self.measures:
            for maker in measure.missed_by(self._present(makers)):
                yield measure.label + " (raw)" * (maker == RAW_LABEL)

    def _present(self, makers: Mapping[str, Figures]) -> dict[str, Figures]:
        return {name: figures for name, figures in makers.items() if any(m.of(figures) for m in self.measures)}
