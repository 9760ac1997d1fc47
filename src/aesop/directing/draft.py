"""The way from a request to a shot, top to bottom.

prompt ─► reader ─► ShotSpec ─► takes ─► the flow's proposals ─► solver ─► Shot
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.choosing import with_choices
from aesop.directing.layout import Layout, lay_out
from aesop.directing.legibility import Legibility
from aesop.directing.proposals import Proposal, Proposer
from aesop.directing.request import Request
from aesop.directing.sampling import roomy, sampled
from aesop.generation.networks import Networks
from aesop.geometry.body.motion import Motion
from aesop.geometry.camera import Camera
from aesop.progress import with_progress
from aesop.shot import Shot
from aesop.solving.filming import Filmed, film, film_raw
from aesop.solving.take import Take
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import Framing


@dataclass(frozen=True, eq=False)
class Draft:
    """A request that has been read, laid out and proposed for. Only the solving is left."""

    request: Request
    actors: Actors
    layout: Layout
    proposals: Sequence[Sequence[Proposal]]  # for each take
    networks: Networks

    def shot(self) -> Shot:
        request, layout, frames = self.request, self.layout, len(self.actors.scene)
        camera = Camera(np.empty((frames, 3)), np.empty((frames, 3, 3)), np.empty(frames))
        focus, notes = np.empty(frames), [*self.actors.notes, *layout.notes]
        for span, kept in layout.kept:
            camera.overwrite(span, kept.camera[span])
            eyes = self.actors.scene.eyes[span].mean(axis=1)
            focus[span] = (
                np.linalg.norm(eyes - camera.position[span], axis=1) if kept.focus is None else kept.focus[span]
            )
        for take, proposals in with_progress(
            "filming", list(zip(layout.takes, self.proposals, strict=True)), optional=True
        ):
            if take.start in layout.cuts:
                take = replace(take, cut_from=camera[take.start - 1 : take.start])
            filmed, span = self._film(take, proposals), slice(take.start, take.start + len(take.scene))
            camera.overwrite(span, filmed.camera)
            focus[span] = filmed.focus
            notes += [layout.about(phase.beat, note) for phase, note in filmed.notes]
            if request.fov_y:
                camera.fov_y[span] = request.fov_y
        actor, *others = (
            Motion(m.positions, m.fps, m.floor, m.source, m.name, m.gaze) if type(m) is not Motion else m
            for m in self.actors.motions
        )
        return Shot(
            camera,
            actor,
            float(request.ratio),
            request.record(),
            int(request.seed),
            self.networks.config.name,
            tuple(dict.fromkeys(notes)),
            tuple(sorted(layout.cuts)),
            tuple(others),
            request.set,
            focus,
            tuple(layout.titles),
        )

    def _film(self, take: Take, proposals: Sequence[Proposal]) -> Filmed:
        if self.request.raw:
            return film_raw(take, [proposal.camera() for proposal in proposals])
        rigged, take = self.networks.codec.is_rig, with_choices(take, proposals)
        with self.layout.naming(take.phases[0].beat):
            return film(take, [proposal.camera() for proposal in proposals] if not rigged and _is_open(take) else ())


def draft_all(
    networks: Networks, reader: Callable[[], PromptReader], jobs: Sequence[tuple[Actors, Request]]
) -> list[Draft]:
    """Read and lay out every request, and then sample the flow for all of them in batches."""
    layouts = [lay_out(request, actors, reader) for actors, request in jobs]
    proposers = {actors: Proposer(networks, actors) for actors, _ in jobs}
    own_dial = not networks.codec.is_rig  # such a flow's camera is corrected, rather than planned again
    asked = [
        [
            list(proposers[actors].proposals(layout, take, request, request.raw or (own_dial and _is_open(take))))
            for take in layout.takes
        ]
        for (actors, request), layout in zip(jobs, layouts, strict=True)
    ]
    legibility = cache(Legibility)
    judged = [
        (
            roomy(each) if len(proposals) > 1 else each,
            legibility(actors) if _is_worth_ranking(networks, request, takes) else None,
        )
        for (actors, request), takes in zip(jobs, asked, strict=True)
        for proposals in takes
        for each in proposals
    ]
    made = iter(sampled(networks, judged))
    return [
        Draft(request, actors, layout, [[next(made) for _ in proposals] for proposals in takes], networks)
        for (actors, request), layout, takes in zip(jobs, layouts, asked, strict=True)
    ]


def _is_worth_ranking(networks: Networks, request: Request, takes: list[list[Proposal]]) -> bool:
    """Whether one proposal is for the whole shot, and may choose its side or its size. An edit's shots are not."""
    if request.raw or request.keep or request.beats[0].cut or len(takes) != 1 or len(takes[0]) != 1:
        return False
    framing = takes[0][0].phases[0].phase.framing
    return networks.config.camera_flow.reads_spec and None in (framing.size, framing.view)


def _is_open(take: Take) -> bool:
    """Whether a take names only moves, so that a camera which the flow made from the words can stand as it is."""
    for timed in take.phases:
        phase = timed.phase
        exact = any(move.amount or move.rate or move.speed == "whip" or move.kind == "fly_by" for move in phase.moves)
        timing = phase.start or phase.end or phase.during or phase.seconds
        special = phase.drone or phase.entrance or phase.exit or timed.loops or phase.carry == "locked"
        if exact or timing or special or timed.arrives or phase.framing != Framing() or len(take.scene.scales) > 1:
            return False
    return True
