"""Sampling proposals in batches, and choosing between two by how well the action reads."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from aesop.directing.legibility import Legibility
from aesop.directing.proposals import Proposal
from aesop.generation.cameras import Query, propose
from aesop.generation.networks import Networks
from aesop.generation.noise import BLOCK

_SECOND_STREAM = 2**32  # of noise, beyond any that a beat has
# Left to itself the flow keeps to the best side, and to one or two sizes. So that takes differ, these places in each
# block of seeds ask it for a side, and each of their two tries for a size.
VARIED = {2: ("left", ("medium", "medium_full")), 3: ("right", ("wide", "wide"))}


def sampled(networks: Networks, asked: Sequence[tuple[Proposal, Legibility | None]]) -> list[Proposal]:
    """Each proposal with its rig. One that comes with a judge of its whole scene is the better of two tries."""
    queries = [_two_tries(proposal) if judge else [proposal.query] for proposal, judge in asked]
    rigs = iter(propose(networks, [query for tries in queries for query in tries]))
    return [
        _better([replace(proposal, query=query, rig=next(rigs)) for query in tries], judge)
        for (proposal, judge), tries in zip(asked, queries, strict=True)
    ]


def _two_tries(proposal: Proposal) -> list[Query]:
    query, timed = proposal.query, proposal.phases[0]
    phase, framing = timed.phase, timed.phase.framing
    tries = [query, replace(query, noise_stream=query.noise_stream + _SECOND_STREAM)]
    bound = phase.drone or phase.entrance or phase.exit or timed.arrives or len(proposal.take.scene.scales) > 1
    if bound or not proposal.networks.config.steers_choices or query.seed % BLOCK not in VARIED:
        return tries
    facing, sizes = VARIED[query.seed % BLOCK]
    if framing.view is framing.facing is None:
        tries = [_asking(each, facing=facing) for each in tries]
    if framing.size is framing.target is framing.distance is None and phase.carry != "locked":
        tries = [_asking(each, size=size) for each, size in zip(tries, sizes, strict=True)]
    return tries


def roomy(proposal: Proposal) -> Proposal:
    """With a full shot asked in place of an open size, for a set-up that must outlast what the flow is shown."""
    phase = proposal.query.phases[0].phase
    is_open = phase.framing.size is phase.framing.target is phase.framing.over is phase.to.size is None
    if not (is_open and proposal.networks.config.steers_choices):
        return proposal
    return replace(proposal, query=_asking(proposal.query, size="full"))


def _asking(query: Query, **framing: Any) -> Query:
    """The query with more in its framing than the spec says, of which the solver is told nothing."""
    phases = [replace(e, phase=replace(e.phase, framing=replace(e.phase.framing, **framing))) for e in query.phases]
    return replace(query, phases=phases)


def _better(tries: list[Proposal], judge: Legibility | None) -> Proposal:
    if judge is None:
        return tries[0]
    return min(tries, key=lambda each: judge.cost_of(each.phases[0].subject, each.camera()[judge.samples]))
