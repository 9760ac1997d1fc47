"""Everyone who films a set of cases: the model, with the solver and without, and any baselines."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from aesop.errors import AesopError
from aesop.model import Model
from aesop.research.evaluation.cases import Case
from aesop.research.evaluation.tally import Tally
from aesop.shot import Shot
from aesop.spec.shot_spec import ShotSpec

SOLVED, RAW = "solved", "raw"
Baseline = Callable[[Case], Shot]
_AT_ONCE = 128  # cases; bounds the memory that drafts take


class Makers:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.baselines: Mapping[str, Baseline] = {}
        self.tallies: dict[str, Tally] = defaultdict(Tally)

    def film(self, cases: Sequence[Case]) -> Iterator[tuple[Tally, list[Shot]]]:
        """Each maker's tally, and their shot of every case."""
        cases = list(map(self._readable, cases))
        for name in (SOLVED, RAW):
            jobs = [(case.motion, replace(case.request, raw=name == RAW)) for case in cases]
            batches = (self.model.draft(jobs[start : start + _AT_ONCE]) for start in range(0, len(jobs), _AT_ONCE))
            yield self.tallies[name], [draft.shot() for batch in batches for draft in batch]
        for name, baseline in self.baselines.items():
            yield self.tallies[name], list(map(baseline, cases))

    def _readable(self, case: Case) -> Case:
        """A prompt that the reader refuses is counted, and is then filmed as if it asked for nothing."""
        try:
            self.model.read(str(case.request.prompt))
        except AesopError:
            case = replace(case, request=replace(case.request, prompt=ShotSpec()))
        self.tallies[SOLVED].add("refused", isinstance(case.request.prompt, ShotSpec))
        return case
