"""Whether the camera flow earns its place: its choices against a rule's, and against the search that taught it."""

import math
import random
from dataclasses import replace

import numpy as np

from aesop.directing.choosing import with_choices
from aesop.directing.draft import Draft
from aesop.directing.legibility import Legibility
from aesop.directing.open_timing import is_untimed
from aesop.directing.proposals import Proposer
from aesop.directing.request import Request
from aesop.directing.sampling import VARIED, sampled
from aesop.generation.noise import BLOCK
from aesop.geometry import measures as m
from aesop.geometry.arrays import Array
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.geometry.sizes import size_of
from aesop.research.corpus.looks import Look
from aesop.research.corpus.search import search, try_look
from aesop.research.corpus.shot_cost import ShotCost
from aesop.research.evaluation.cases import NoCasesError
from aesop.research.evaluation.excerpts import LIVELY, Excerpts
from aesop.research.evaluation.makers import SOLVED, Makers
from aesop.research.evaluation.tally import Tally
from aesop.solving.bearings import front_of
from aesop.solving.filming import film
from aesop.solving.groups import PhaseGroup
from aesop.solving.take import Take

UNVARIED, UNRANKED = "usual seeds", "first proposal"
ZEROED, SWAPPED = "zeroed latent", "another clip's latent"
RULE, RULE_ONCE, QUICK_SEARCH, SLOW_SEARCH = "rule, best of two", "rule, once", "search, one try", "slow search"
_PROMPTS = (
    "push in", "slow push in", "pull out", "orbit left", "orbit right", "truck right", "crane up", "zoom in",
    "tracking shot", "medium shot", "full shot, push in", "low angle, orbit left",
)  # fmt: skip
_CASES_OF_A_PROMPT, _SLOW_TRIES = 5, 8
_SETS_OF_TAKES, _TAKES = 12, 8
_RULE_SIZE, _RULE_LENS, _RULE_VIEW = (2.1, 2.9), 0.1, math.radians(50)  # metres; spreads of a log and of an angle


def score_choosing(makers: Makers, excerpts: Excerpts, rng: random.Random) -> None:
    """Every maker's shot is solved, and judged by the cost that the search lowers."""
    if not excerpts.draw("any", rng):
        raise NoCasesError("no recorded motion is long enough")

    def motion() -> Motion:
        drawn = excerpts.draw(rng.choice(("any", "any", *LIVELY)), rng) or excerpts.draw("any", rng)
        assert drawn
        return drawn.actors[0]

    jobs = [(motion(), Request(text, seed=rng.getrandbits(32))) for text in _PROMPTS * _CASES_OF_A_PROMPT]
    drafts = makers.model.draft(jobs)
    costs = [_costs(draft, other, rng) for draft, other in zip(drafts, drafts[1:] + drafts[:1], strict=True)]
    by_maker = {name: np.array([each[name] for each in costs]) for name in costs[0]}
    rule, gap = by_maker[RULE], (by_maker[RULE] - by_maker[SLOW_SEARCH]).mean()
    for name, own in by_maker.items():
        makers.tallies[name].add("cost", own.mean(), len(own))
        makers.tallies[name].add("gap closed", (rule - own).mean() / gap, len(own))
        for rival in {RULE, RULE_ONCE} - {name}:
            makers.tallies[name].add(f"cheaper than {rival}", (own < by_maker[rival]).mean(), len(own))
    for _ in range(_SETS_OF_TAKES):
        _score_takes(makers, motion(), _TAKES * rng.getrandbits(24))


def _costs(draft: Draft, other: Draft, rng: random.Random) -> dict[str, float]:
    (take,), cost = draft.layout.takes, ShotCost(draft.actors)
    human, strange = (each.proposals[0][0].query.human for each in (draft, other))
    (proposal,) = Proposer(draft.networks, draft.actors).proposals(draft.layout, take, draft.request, raw=False)
    usual = draft.request.seed + len(VARIED) * (draft.request.seed % BLOCK in VARIED)

    def by_the_flow(latents: Array, judge: Legibility | None = cost.legibility, seed: int = usual) -> float:
        asked = replace(proposal, query=replace(proposal.query, human=latents, seed=seed))
        chosen = with_choices(take, sampled(draft.networks, [(asked, judge)]))
        return sum(cost.terms(chosen, film(chosen), is_untimed(take)).values())

    def by_search(tries: int) -> float:
        return found.cost if (found := search(take, cost, rng, tries)) else math.inf

    rules = [_by_the_rule(take, cost, rng) for _ in range(2)]
    return {
        SOLVED: by_the_flow(human, seed=draft.request.seed),
        UNVARIED: by_the_flow(human),
        UNRANKED: by_the_flow(human, None),
        ZEROED: by_the_flow(np.zeros_like(human)),
        SWAPPED: by_the_flow(np.resize(strange, human.shape)),
        RULE_ONCE: rules[0],
        RULE: min(rules),
        QUICK_SEARCH: by_search(1),
        SLOW_SEARCH: by_search(_SLOW_TRIES),
    }


def _by_the_rule(take: Take, cost: ShotCost, rng: random.Random) -> float:
    """A level full shot on a usual lens, from about the front, whose move fills the take."""
    look = Look(rng.uniform(*_RULE_SIZE), math.exp(rng.gauss(0, _RULE_LENS)))
    bearing = front_of(PhaseGroup(take, take.phases), take.phases[0].subject) + rng.gauss(0, _RULE_VIEW)
    found = try_look(take, cost, look, bearing, 1.0, is_untimed(take))
    return found.cost if found else math.inf


def _score_takes(makers: Makers, motion: Motion, seed: int) -> None:
    tally: Tally = makers.tallies[SOLVED]
    cameras = [shot.camera for shot in makers.model.takes(motion, "slow push in", _TAKES, seed=seed)]
    scale = motion.stature / sk.REST_STATURE
    sizes = {size_of(float(np.median(m.frame_heights_at(each, head.eyes(motion)))) / scale) for each in cameras}
    lenses = np.exp(np.ptp([np.log(np.median(np.tan(each.fov_y / 2))) for each in cameras]))
    heights = np.ptp([np.median(each.position[:, 1]) for each in cameras])
    for name, value in (("sizes", len(sizes)), ("lens factor", lenses), ("heights (m)", heights)):
        tally.add(f"median {name} of eight takes", value)
    tally.add("eight takes span enough", len(sizes) >= 3 and lenses >= 2 and heights >= 0.6)
