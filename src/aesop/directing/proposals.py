"""Asking the camera flow about each stretch of a take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.layout import Layout
from aesop.directing.open_timing import is_untimed
from aesop.directing.request import Request
from aesop.generation.actors import Performance
from aesop.generation.cameras import Query, encode_actor
from aesop.generation.config import FlowConfig
from aesop.generation.labels import MAX_PARTS
from aesop.generation.networks import Networks
from aesop.generation.rig import Rig, rig_to_camera
from aesop.generation.spec_cues import CuedPhase
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, resample
from aesop.geometry.body.motion import FPS, World
from aesop.geometry.camera import Camera
from aesop.geometry.lens import USUAL_SENSOR
from aesop.geometry.measures import PAN
from aesop.solving.amounts import move_window, stated_amounts
from aesop.solving.take import Take, TimedPhase
from aesop.spec.describing import describe
from aesop.spec.shot_spec import Framing, ShotSpec


@dataclass(frozen=True, eq=False)
class Proposal:
    """The flow's camera for consecutive `phases` of a take. `rig` is filled in once `query` has been sampled."""

    take: Take
    phases: Sequence[TimedPhase]
    world: World
    query: Query
    networks: Networks
    rig: Rig = None  # type: ignore[assignment]

    @property
    def span(self) -> slice:
        return slice(self.phases[0].span.start, self.phases[-1].span.stop)

    def camera(self) -> Camera:
        """Over the frames of the take, in its world."""
        scene, rig, frames = self.take.scene, self.rig, self.span.stop - self.span.start
        channels = resample(rig.channels, np.linspace(0, len(rig.channels) - 1, frames))
        rig = Rig(channels, rig.shake_at(np.arange(frames) * FPS / scene.fps), rig.traits)
        if self.query.fov_y:
            rig = rig.on_lens(self.query.fov_y)
        joints = self.world.to_standard(scene.joints[self.span, self.phases[0].subject.actors[0]])
        camera = rig_to_camera(rig, ActorTrack(joints, scene.fps))
        return replace(camera, position=self.world.from_standard(camera.position))


class Proposer:
    """Makes the queries about one cast of actors, each of whom is encoded once."""

    def __init__(self, networks: Networks, actors: Actors) -> None:
        self.networks, self.actors = networks, actors
        self._seen = cache(self._see)

    def proposals(self, layout: Layout, take: Take, request: Request, raw: bool) -> Iterator[Proposal]:
        """A `raw` shot is the flow's own at the intensity asked. The solver scales the one at intensity 1, exactly."""
        config, counts = self.networks.config, dict.fromkeys(range(len(layout.beats)), 0)
        for phases in _stretches(take.phases, config.camera_flow):
            first, beat = phases[0], layout.beats[phases[0].beat]
            world, track, human = self._seen(first.subject.actors[0])
            start, stop = (
                round((take.start + f) * FPS / take.scene.fps) for f in (first.span.start, phases[-1].span.stop)
            )
            start = min(start, len(track) - 1)
            spec, partner = ShotSpec(tuple(phase.phase for phase in phases)), partner_path(take, first)
            query = Query(
                track.part(slice(start, min(max(stop, start + 1), len(track)))),
                human[start // config.stride :],
                beat.prompt if isinstance(beat.prompt, str) else describe(spec),
                cued_phases(take, phases, world.scale),
                first.intensity if raw else 1.0,
                request.seed if beat.seed is None else beat.seed,
                first.beat
                + len(layout.beats) * counts[first.beat]
                + (take.start > 0 and not layout.named) * take.start,
                take.aspect,
                request.guidance,
                None if partner is None else world.to_standard(partner[first.span.start : phases[-1].span.stop]),
            )
            counts[first.beat] += 1
            yield Proposal(take, phases, world, query, self.networks)

    def _see(self, actor: int) -> tuple[World, ActorTrack, Array]:
        world, track = self.actors.standard(actor, resizes=self.networks.codec.is_rig)
        motion, config = self.actors.motions[actor], self.networks.config
        # For a flow that reads the spec a generated actor is encoded too, so their saved motion gives the same shot.
        latents = motion.latents if isinstance(motion, Performance) and not config.camera_flow.reads_spec else None
        if latents is not None and len(latents) * config.stride >= len(track):
            return world, track, latents
        return world, track, encode_actor(self.networks, track)


def cued_phases(take: Take, phases: Sequence[TimedPhase], scale: float = 1.0) -> tuple[CuedPhase, ...]:
    """Consecutive phases as the flow is told them, for an actor of `scale` times the rest stature."""
    start, frames = phases[0].span.start, max(phases[-1].span.stop - 1 - phases[0].span.start, 1)

    def standard(framing: Framing) -> Framing:
        factors = {"lens": USUAL_SENSOR / take.sensor, "height": 1 / scale, "distance": 1 / scale}
        numbers = {name: value for name in factors if isinstance(value := getattr(framing, name), float)}
        return replace(framing, **{k: float(np.clip(v * factors[k], k == "lens", 3000)) for k, v in numbers.items()})  # type: ignore[arg-type]

    cued, is_open = [], is_untimed(take)
    for timed in phases:
        amounts, axis = np.abs(stated_amounts(timed, take.scene.fps)), next(iter(timed.moves), 0)
        first, last = ((each - start) / frames for each in move_window(timed, axis, amounts[axis], take.scene.fps))
        amounts[:PAN] /= scale
        phase = replace(timed.phase, framing=standard(timed.phase.framing), to=standard(timed.phase.to))
        times = (timed.span.start - start) / frames, (first, last), is_open
        cued.append(CuedPhase(phase, *times, tuple(amounts.tolist()), len(timed.subject.actors) > 1))
    return tuple(cued)


def partner_path(take: Take, phase: TimedPhase) -> Array | None:
    """(T, 3) the ground path of whoever shares the shot with the phase's first subject, or is nearest to them."""
    scene, (actor, *group), over = take.scene, phase.subject.actors, phase.subject.over
    if len(scene.scales) == 1:
        return None
    return scene.paths[:, over if over is not None and not group else scene.nearest(actor, group)]


def _stretches(phases: Sequence[TimedPhase], flow: FlowConfig) -> list[list[TimedPhase]]:
    """Phases that the flow plans at once: a whole prompt's if it reads the words, or else a few in one set-up."""
    stretches: list[list[TimedPhase]] = []
    for phase in phases:
        joins = bool(stretches) and stretches[-1][0].beat == phase.beat
        if joins and flow.cued:
            first = stretches[-1][0]
            joins = len(stretches[-1]) < MAX_PARTS and not (phase.reframes or phase.arrives or first.arrives)
            joins &= first.phase.shake == phase.phase.shake and (flow.reads_spec or _share_labels(first, phase))
        if not joins:
            stretches.append([])
        stretches[-1].append(phase)
    return stretches


def _share_labels(*phases: TimedPhase) -> bool:
    """Labels give all their parts one length and one manner."""
    lengths = [each.span.stop - each.span.start for each in phases]
    manners = {(each.phase.carry == "locked", *{m.speed for m in each.phase.moves} - {None}) for each in phases}
    return max(lengths) < 1.2 * min(lengths) + 1 and len(manners) == 1
