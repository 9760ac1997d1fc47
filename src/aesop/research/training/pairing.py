"""A run's pairs, checked through its own autoencoders."""

import sys

from aesop.research.pairs.selection import Selection, describe
from aesop.research.pairs.store import PairStore, write_pairs
from aesop.research.training.examples import ShotEncoder
from aesop.research.training.processes import once
from aesop.research.training.run import Run


def pairs_of(run: Run) -> PairStore:
    folder = run.cache / "pairs"

    def select() -> None:
        if not folder.exists():
            selection = Selection(run.data, run.preset.pairs, ShotEncoder(run.networks, run.data).reconstruct, run.seed)
            write_pairs(folder, selection)
            print(describe(selection.report()), file=sys.stderr)

    once(select)
    return PairStore(folder)
