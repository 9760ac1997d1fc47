"""Asking the camera flow about each stretch of a take, and reading its answers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.layout import Layout
from aesop.directing.request import Request
from aesop.generation import rig as channel
from aesop.generation.actors import Performance
from aesop.generation.cameras import Query, encode_actor
from aesop.generation.labels import MAX_PARTS, labels_of
from aesop.generation.networks import Networks
from aesop.generation.rig import Rig, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, azimuth, resample
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS, World
from aesop.geometry.camera import Camera
from aesop.geometry.lens import field_of_view
from aesop.geometry.measures import follows
from aesop.solving import course
from aesop.solving.take import Choices, Take, TimedPhase
from aesop.spec.describing import describe
from aesop.spec.shot_spec import ShotSpec

_LEVEL = math.radians(3)  # a smaller roll is the flow's noise
_CENTRED = 0.2  # half frames; so is a smaller offset, or else it is lead room, which the solver gives by itself
_SIZES = (0.2, 40.0)  # metres of frame
_SHAKEN = [course.BEARING, course.HEIGHT, course.PAN, course.TILT, course.ROLL]


@dataclass(frozen=True, eq=False)
class Proposal:
    """The flow's camera for consecutive `phases` of a take. `rig` is filled in once `query` has been sampled."""

    take: Take
    phases: Sequence[TimedPhase]
    world: World
    query: Query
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

    def choices(self, learned_support: bool) -> Iterator[Choices]:
        """For each phase. Unless the rig has a `learned_support`, the geometry tells whether it follows."""
        rig, track, aspect, fps = self.rig, self.query.track, self.query.aspect, self.take.scene.fps
        at = np.linspace(0, len(rig.channels) - 1, len(track))
        camera = rig_to_camera(Rig.steady(resample(rig.channels, at), rig.traits), track)
        edges = np.linspace(0, len(rig.channels) - 1, len(self.phases) + 1).round().astype(int)
        scale = self.world.scale / float(self.take.scene.scales[self.phases[0].subject.actors[0]])
        arms, half_frames = camera.position - track.positions[:, sk.SPINE3], np.tan(camera.fov_y / 2)
        middle = len(track) // (2 * len(self.phases))
        bearing, half_frame = azimuth(camera.position[middle] - track.path[middle]), float(half_frames[middle])
        size = float(np.clip(2 * np.median(np.linalg.norm(arms, axis=1) * half_frames) * scale, *_SIZES))
        roll = float(np.median(rig.channels[:, channel.ROLL]))
        rolls = any(move.kind.startswith("roll") for phase in self.phases for move in phase.phase.moves)
        side = -rig.traits.shift * scale / (size * aspect / 2)
        following = rig.traits.follows if learned_support else follows(camera, track)
        for phase, start, end in zip(self.phases, edges, edges[1:], strict=False):
            around, away, rise, pan, tilt, rolled, zoom = np.abs(rig.channels[end] - rig.channels[start])
            across, up = np.arctan([half_frame * aspect, half_frame])
            shake = None
            if (
                rig.traits.shakes
                and phase.phase.shake != "none"
                and not phase.loops
                and (phase.phase.shake or phase.phase.carry != "locked")
            ):
                frames = np.arange(phase.span.start, phase.span.stop) - self.span.start
                shake = np.zeros((len(frames), 7))
                shake[:, _SHAKEN] = rig.shake_at(frames * FPS / fps) * [1, self.world.scale, 1, 1, 1]
            yield Choices(
                float(bearing),
                size,
                half_frame,
                float(camera.position[middle, 1]) * scale,
                roll if abs(roll) > _LEVEL and not rolls else 0.0,
                float(np.clip(side, -0.45, 0.45)) if abs(side) > _CENTRED else 0.0,
                following,
                np.array([away, around, rise * scale, pan / across, tilt / up, rolled, zoom, around]),
                shake,
            )


class Proposer:
    """Makes the queries about one cast of actors, each of whom is encoded once."""

    def __init__(self, networks: Networks, actors: Actors) -> None:
        self.networks, self.actors = networks, actors
        self._seen = cache(self._see)

    def proposals(self, layout: Layout, take: Take, request: Request, raw: bool) -> Iterator[Proposal]:
        """A `raw` shot is the flow's own at the intensity asked. The solver scales the one at intensity 1, exactly."""
        config, counts = self.networks.config, dict.fromkeys(range(len(layout.beats)), 0)
        for phases in _stretches(take.phases, config.camera_flow.cued):
            first, beat = phases[0], layout.beats[phases[0].beat]
            world, track, human = self._seen(first.subject.actors[0])
            start, stop = (
                round((take.start + f) * FPS / take.scene.fps) for f in (first.span.start, phases[-1].span.stop)
            )
            start = min(start, len(track) - 1)
            spec = ShotSpec(tuple(phase.phase for phase in phases))
            lens = first.phase.framing.lens
            fixed = isinstance(lens, float) and not any(m.kind.startswith("zoom") for p in spec.phases for m in p.moves)
            query = Query(
                track.part(slice(start, min(max(stop, start + 1), len(track)))),
                human[start // config.stride :],
                beat.prompt if isinstance(beat.prompt, str) else describe(spec),
                labels_of(spec),
                first.intensity if raw else 1.0,
                request.seed if beat.seed is None else beat.seed,
                first.beat
                + len(layout.beats) * counts[first.beat]
                + (take.start > 0 and not layout.named) * take.start,
                take.aspect,
                request.guidance,
                field_of_view(lens, take.sensor, take.aspect) if fixed and isinstance(lens, float) else None,
            )
            counts[first.beat] += 1
            yield Proposal(take, phases, world, query)

    def _see(self, actor: int) -> tuple[World, ActorTrack, Array]:
        world, track = self.actors.standard(actor, resizes=self.networks.config.codec == "rig")
        motion = self.actors.motions[actor]
        generated = isinstance(motion, Performance) and len(motion.latents) * self.networks.config.stride >= len(track)
        return (
            world,
            track,
            motion.latents if generated and isinstance(motion, Performance) else encode_actor(self.networks, track),
        )


def with_choices(take: Take, proposals: Sequence[Proposal], rigged: bool) -> Take:
    """`take` with what its sampled proposals chose for each phase."""
    choices = [each for proposal in proposals for each in proposal.choices(rigged)]
    return replace(take, phases=tuple(replace(p, choices=c) for p, c in zip(take.phases, choices, strict=True)))


def _stretches(phases: Sequence[TimedPhase], cued: bool) -> list[list[TimedPhase]]:
    """Phases that the flow plans at once: a whole prompt's if it reads the words, or else a few alike in length."""
    stretches: list[list[TimedPhase]] = []
    for phase in phases:
        joins = bool(stretches) and stretches[-1][0].beat == phase.beat
        if joins and cued:
            lengths = [each.span.stop - each.span.start for each in (stretches[-1][0], phase)]
            manners = {
                (each.phase.shake, each.phase.carry == "locked", *{m.speed for m in each.phase.moves} - {None})
                for each in (stretches[-1][0], phase)
            }
            joins = len(stretches[-1]) < MAX_PARTS and max(lengths) < 1.2 * min(lengths) + 1 and len(manners) == 1
            joins &= not (phase.reframes or phase.arrives or stretches[-1][0].arrives)
        if not joins:
            stretches.append([])
        stretches[-1].append(phase)
    return stretches
