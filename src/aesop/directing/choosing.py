"""Reading from a proposed camera what the flow chose, of all that a spec leaves open."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from aesop.directing.open_timing import is_untimed, timed_like
from aesop.directing.proposals import Proposal
from aesop.directing.sampling import VARIED
from aesop.generation import rig as channel
from aesop.generation.noise import BLOCK
from aesop.generation.rig import AXIS_CHANNELS, Rig, rig_to_camera
from aesop.geometry.arrays import Array, azimuth, midrange, resample, wrap
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS
from aesop.geometry.measures import follows
from aesop.solving import course
from aesop.solving.bearings import FACING_ALONE
from aesop.solving.take import Choices, Take, TimedPhase

CENTRED = 0.2  # half frames; a smaller offset is the flow's noise, or lead room, which the solver gives by itself
FARTHEST_ASIDE = 0.5  # half frames
_LEVEL = math.radians(3)  # a smaller roll is the flow's noise
_LEVEL_PITCH, _LOWEST_LEVEL = np.radians([-11, 4]), 0.8  # and metres, for a subject on the floor
_SIZES = (0.2, 40.0)  # metres of frame
_SHAKEN = [course.BEARING, course.HEIGHT, course.PAN, course.TILT, course.ROLL]
# The RMS turn for each frame squared, under which a shake does not read as what was asked.
_LEAST_SHAKE = {"light": math.radians(0.07), "heavy": math.radians(0.17)}
_SHORTEST_SHARE = 0.6  # of its usual amount, that a move in a short window keeps


def with_choices(take: Take, proposals: Sequence[Proposal], retimes: bool = True) -> Take:
    """`take` with what its sampled proposals chose for each phase and, if it `retimes`, for when it moves."""
    choices = [each for proposal in proposals for each in _choices(proposal)]
    take = replace(take, phases=tuple(replace(p, choices=c) for p, c in zip(take.phases, choices, strict=True)))
    if not (retimes and proposals[0].networks.config.camera_flow.reads_spec and is_untimed(take)):
        return take
    (phase,), steps = take.phases, np.diff(proposals[0].rig.channels, axis=0)
    axis = next(iter(phase.moves))
    gone = np.cumsum(np.maximum(phase.sign(axis) * steps[:, AXIS_CHANNELS[axis][0]], 0) + 1e-9)
    return timed_like(take, np.append(0, gone / gone[-1]))


def _choices(proposal: Proposal) -> Iterator[Choices]:
    """For each phase. Moves lie evenly about a set-up, so that is the middle of the camera's range."""
    rig, query, scene, phases = proposal.rig, proposal.query, proposal.take.scene, proposal.phases
    track, aspect, actors, span = query.track, query.aspect, phases[0].subject.actors, proposal.span
    knows_spec = proposal.networks.config.camera_flow.reads_spec
    at = np.linspace(0, len(rig.channels) - 1, len(track))
    camera = rig_to_camera(Rig.steady(resample(rig.channels, at), rig.traits), track)
    following = rig.traits.follows if proposal.networks.codec.is_rig else follows(camera, track)
    scale, places = proposal.world.scale / float(scene.scales[actors[0]]), scene.paths[span, actors].mean(axis=0)
    chest = (places.mean(axis=0) - places[0]) / proposal.world.scale + (track.path if following else track.centre)
    arms = camera.position - chest - [0, np.median(track.positions[:, sk.SPINE3, 1]), 0]
    half_frames = np.tan(camera.fov_y / 2)
    half_frame = float(np.exp(midrange(np.log(half_frames))))
    size = float(np.clip(2 * midrange(np.linalg.norm(arms, axis=1)) * half_frame * scale, *_SIZES))
    roll = float(np.median(rig.channels[:, channel.ROLL]))
    rolls = any(move.kind.startswith("roll") for phase in phases for move in phase.phase.moves)
    side = -rig.traits.shift * scale / (size * aspect / 2)
    eye_line = np.median(camera.project(head.beyond_head(track.positions, head.EYES)[:, None], aspect)[0][:, 0, 1])
    setup = Choices(
        float(midrange(np.unwrap(azimuth(arms)))),
        size,
        half_frame,
        float(midrange(camera.position[:, 1])) * scale,
        roll if abs(roll) > _LEVEL and not rolls else 0.0,
        float(np.clip(side, -FARTHEST_ASIDE, FARTHEST_ASIDE)) if abs(side) > CENTRED else 0.0,
        following,
        np.empty(0),
        eye_line=float(eye_line) if knows_spec else None,
    )
    if proposal.networks.config.steers_choices and query.seed % BLOCK not in VARIED:
        setup = _levelled(setup, phases[0], float(np.median(camera.angles[1])))
    if (facing := query.phases[0].phase.framing.facing) and phases[0].phase.framing.facing is None:
        setup = _from_the_side(setup, float(azimuth(track.mean_facing)), 1 if facing == "left" else -1)
    across, up = np.arctan([half_frame * aspect, half_frame])
    for phase in phases:
        ends = (np.array([phase.span.start, phase.span.stop]) - span.start) / (span.stop - span.start)
        start, end = rig.channels[np.round(ends * (len(rig.channels) - 1)).astype(int)]
        around, away, rise, pan, tilt, rolled, zoom = np.abs(end - start)
        amounts = np.array([away, around, rise * scale, pan / across, tilt / up, rolled, zoom, around])
        if not knows_spec:  # it took the move to fill its phase
            share = (phase.window[1] - phase.window[0]) / (phase.span.stop - phase.span.start)
            amounts *= max(_SHORTEST_SHARE, min(1, math.sqrt(share / 0.7)))
        yield replace(setup, amounts=amounts, shake=_shake(proposal, phase))


def _levelled(setup: Choices, timed: TimedPhase, pitch: float) -> Choices:
    """With its `pitch` made so small that nobody would call it a low or a high angle, unless one is asked."""
    if timed.phase.framing.angle is not None or timed.phase.drone or timed.subject.target != "face":
        return setup
    rise = setup.size / 2 / setup.half_frame * (math.sin(pitch) - math.sin(np.clip(pitch, *_LEVEL_PITCH)))
    return replace(setup, height=max(setup.height + rise, min(setup.height, _LOWEST_LEVEL)))


def _from_the_side(setup: Choices, front: float, way: int) -> Choices:
    """For a seed that varies the side, which the flow has seen too seldom to be sure of."""
    off_front = float(wrap(np.array(setup.bearing - front)))
    turn = way * float(np.clip(abs(off_front), *np.radians(FACING_ALONE)))
    return replace(setup, bearing=front + turn, side=way * abs(setup.side))


def _shake(proposal: Proposal, timed: TimedPhase) -> Array | None:
    phase = timed.phase
    steady = phase.shake == "none" or timed.loops or (phase.carry == "locked" and not phase.shake)
    if steady or not proposal.rig.traits.shakes:
        return None
    frames = np.arange(timed.span.start, timed.span.stop) - proposal.span.start
    shake = np.zeros((len(frames), 7))
    shake[:, _SHAKEN] = proposal.rig.shake_at(frames * FPS / proposal.take.scene.fps)
    shake[:, course.HEIGHT] *= proposal.world.scale
    quick = np.diff(proposal.rig.shake[:, 2:4], 2, axis=0)
    strength = np.sqrt(np.square(quick).sum(axis=1).mean()) if len(quick) else 0.0
    return np.asarray(shake * np.clip(_LEAST_SHAKE.get(str(phase.shake), 0) / max(strength, 1e-9), 1, 3))
