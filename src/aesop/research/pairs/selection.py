"""Going through a data set's training shots for pairs."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator

from aesop.progress import with_progress
from aesop.research.corpus.dataset import Dataset
from aesop.research.pairs.candidate import Candidate, Funnel, Reconstruct
from aesop.research.pairs.direction import direction_pair
from aesop.research.pairs.intensity import active_variants, is_null, null_variant, source_checks
from aesop.research.pairs.rules import PairRules


class Selection:
    """Iterating gives (kind, [original, variant, ...]), and fills `funnels`. Each variant pairs with the original."""

    def __init__(self, data: Dataset, rules: PairRules, reconstruct: Reconstruct | None, seed: int = 0) -> None:
        self.data, self.rules, self.reconstruct, self.rng = data, rules, reconstruct, random.Random(seed)
        self.funnels: dict[str, Funnel] = defaultdict(Funnel)
        self.used: Counter[str] = Counter()

    def __iter__(self) -> Iterator[tuple[str, list[Candidate]]]:
        data, rules = self.data, self.rules
        of_window = defaultdict(list)
        for shot in data.shots_in("train"):
            setup = data.shots[shot]
            if setup.take_frames == setup.window.frames and setup.intensity == 1 and setup.partner is None:
                of_window[setup.window].append(shot)
        # Shuffled so that a limit takes a fair sample, and by window so that each track is worked out once.
        for window in with_progress("pairs", self.rng.sample(list(of_window), len(of_window))):
            for shot in of_window[window]:
                tags = None if rules.on_rig else data.stored_tags(shot)
                found = self._pair(
                    Candidate(data.shots[shot], data.camera(shot), data.track(window), rules.on_rig, tags)
                )
                if found:
                    self.used[found[0]] += 1
                    yield found

    def report(self) -> dict[str, dict[str, int]]:
        return {name: dict(funnel.kept) for name, funnel in self.funnels.items()} | {"sources used": dict(self.used)}

    def _pair(self, source: Candidate) -> tuple[str, list[Candidate]] | None:
        rules, funnels = self.rules, self.funnels
        if self.used["direction"] < rules.direction_pairs:
            funnels["direction sources"].passes([("considered", True)])
            pair = direction_pair(source, rules, self.reconstruct, funnels["direction sources"])
            if pair:
                return "direction", list(pair)
        if self.used["null"] >= rules.null_sources and self.used["active"] >= rules.active_sources:
            return None
        if not funnels["intensity sources"].passes([("considered", True), *source_checks(source, rules)]):
            return None
        if is_null(source, rules):
            if self.used["null"] < rules.null_sources:
                return "null", [source, null_variant(source, self.used["null"] % 2 == 1, rules, self.rng)]
        elif self.used["active"] < rules.active_sources:
            tallies = funnels["intensity sources"], funnels["intensity labels"]
            variants = active_variants(source, rules, self.reconstruct, self.rng, *tallies)
            if variants:
                return "active", [source, *variants]
        return None


def describe(report: dict[str, dict[str, int]]) -> str:
    """How many candidates each check kept, as a table."""
    return "\n".join(
        f"{title}\n" + "\n".join(f"  {count:>8,}  {check}" for check, count in counts.items())
        for title, counts in report.items()
    )
