"""A claim as a comparison of two figures, and the tables that say which held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from aesop.research.evaluation.figures import Figures, Measure
from aesop.research.markdown import markdown
from aesop.storage.versions import StoredFormat

FORMAT = StoredFormat("aesop-claims")


@dataclass(frozen=True)
class Claim:
    """That `measure` is lower for `ours` than for `theirs`; or higher; or at most `slack` times as high."""

    words: str
    measure: str
    ours: str
    theirs: str
    higher: bool = False
    slack: float | None = None

    def verdict(self, figures: Figures) -> str:
        """A difference counts only if it is more than the two spreads over the seeds."""
        ours, theirs = (figures.get(name, {}).get(self.measure) for name in (self.ours, self.theirs))
        if not (ours and theirs):
            return "not measured"
        if self.slack:
            return "held" if ours["value"] <= self.slack * theirs["value"] else "not held"
        lead = (ours["value"] - theirs["value"]) * (1 if self.higher else -1)
        spread = ours.get("spread", 0) + theirs.get("spread", 0)
        return "held" if lead > spread else "not held: the reverse" if -lead > spread else "not held: no difference"


@dataclass(frozen=True)
class Comparison:
    """Some contestants side by side, and the claims that their figures test."""

    title: str
    contestants: Mapping[str, str]  # the label of each
    measures: Mapping[str, tuple[str, str]]  # the label and format specification of each
    claims: Sequence[Claim]

    def render(self, figures: Figures) -> str:
        """A table of the figures, and one of the verdicts."""
        rows = [["", *(label for label, _ in self.measures.values())]]
        for contestant, label in self.contestants.items():
            measures = (Measure("", contestant, name, style) for name, (_, style) in self.measures.items())
            rows.append([label, *(measure.shown(figures) for measure in measures)])
        verdicts = [[each.words, self.measures[each.measure][0], each.verdict(figures)] for each in self.claims]
        return f"{markdown(rows)}\n\n{markdown([['Claim', 'By', 'Verdict'], *verdicts])}"
