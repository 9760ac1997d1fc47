"""The model with one part taken away, to show what that part earns."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from aesop.directing.proposals import Proposal
from aesop.generation.cameras import propose
from aesop.geometry.arrays import azimuth
from aesop.model import Model
from aesop.research.evaluation.cases import Case
from aesop.shot import Shot
from aesop.solving.take import Choices

RULES, NO_LATENT = "rules and solver", "raw, zeroed human latent"
_OFF_THE_FRONT = (20, 50)  # degrees, to either side
_FULL_SHOT, _HALF_FRAME, _HEIGHT = 2.5, 0.25, 1.4  # metres; a 40 mm lens; metres
_AMOUNTS = np.array([0.45, 0.45, 0.7, 0.5, 0.4, 0.3, 0.5, 1.0])  # in the units of `Choices`


@dataclass(frozen=True, eq=False)
class _RuleProposal(Proposal):
    def choices(self, learned_support: bool) -> Iterator[Choices]:
        track, rng = self.query.track, random.Random(self.query.seed)
        off = math.radians(rng.uniform(*_OFF_THE_FRONT)) * rng.choice((-1, 1))
        bearing = azimuth(track.mean_facing).item() + off
        for _ in self.phases:
            yield Choices(bearing, _FULL_SHOT, _HALF_FRAME, _HEIGHT, 0.0, 0.0, track.travels, _AMOUNTS)


def by_rules(model: Model, case: Case) -> Shot:
    """The reader and the solver, with a rule in place of the flow: a level, three-quarter full shot that follows."""
    (draft,) = model.draft([(case.motion, case.request)])
    proposals = [[_RuleProposal(**vars(each)) for each in take] for take in draft.proposals]
    return replace(draft, proposals=proposals).shot()


def without_latent(model: Model, case: Case) -> Shot:
    """The flow's own camera with zeros for the human latent. A cued flow is still told the actor's path and extent."""

    def blind(proposal: Proposal) -> Proposal:
        query = replace(proposal.query, human=np.zeros_like(proposal.query.human))
        return replace(proposal, rig=propose(model.networks, [query])[0])

    (draft,) = model.draft([(case.motion, replace(case.request, raw=True))])
    return replace(draft, proposals=[list(map(blind, take)) for take in draft.proposals]).shot()
