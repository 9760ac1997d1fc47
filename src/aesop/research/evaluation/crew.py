"""Everyone who films a set of cases: the model, with its finish and without, and any baselines."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from aesop.model import Model
from aesop.research.evaluation.cases import Case
from aesop.research.evaluation.tally import Tally
from aesop.shot import Shot

FINISHED, RAW = "finished", "raw"
Baseline = Callable[[Case], Shot]
_AT_ONCE = 128  # cases; bounds the memory that drafts take


class Crew:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.baselines: Mapping[str, Baseline] = {}
        self.tallies: dict[str, Tally] = defaultdict(Tally)

    def film(self, cases: Sequence[Case]) -> Iterator[tuple[Tally, list[Shot]]]:
        """Each member's tally, and their shot of every case."""
        shots: dict[str, list[Shot]] = {FINISHED: [], RAW: []}
        for start in range(0, len(cases), _AT_ONCE):
            for name, made in shots.items():
                jobs = [
                    (case.motion, replace(case.request, raw=name == RAW)) for case in cases[start : start + _AT_ONCE]
                ]
                made += [draft.shot() for draft in self.model.draft(jobs)]
        for name, made in shots.items():
            yield self.tallies[name], made
        for name, baseline in self.baselines.items():
            yield self.tallies[name], list(map(baseline, cases))
