"""The choices that a spec leaves open, drawn as real shots of people have them."""

import math
import random
from dataclasses import dataclass

import numpy as np

from aesop.directing.choosing import CENTRED, FARTHEST_ASIDE
from aesop.geometry.arrays import Array
from aesop.solving.groups import PhaseGroup, usual_size
from aesop.solving.setups import half_frame_of, lead_room
from aesop.solving.take import Choices, TimedPhase

# Metres of frame, with their shares among the described shots of people; and likewise degrees of elevation.
_SIZES = {(0.43, 0.52): 22, (0.6, 0.8): 17, (0.9, 1.2): 22, (1.35, 1.7): 6, (2.25, 2.9): 17, (3.6, 6.5): 12}
_ELEVATIONS = {(-4, 4): 69, (-17, -8): 15, (9, 22): 14}
_OF_A_TARGET = 1.25  # metres of frame, at the most
_LENS_SPREAD = 0.38  # of its log
# For each height of frame, after AVA's lone people: the spread of their offset, and the middle of their eye line.
_ASIDE, _EYE_LINE = ([0.45, 1.0], [0.24, 0.36]), ([0.45, 0.7, 1.6, 2.3, 5.0], [0.42, 0.5, 0.52, 0.56, 0.1])
_EYE_LINE_SPREAD = 0.08
_FOLLOWS = 0.25  # the share of cameras that go along with an actor whom they could hold standing
_HEIGHTS = (0.3, 3.5)  # metres
_BELOW_THE_EYES = ([0.4, 1.1, 2.3], [0.03, 0.12, 0.3])  # for each height of frame, the metres that a level camera is
_ABOVE_A_TARGET = 0.35  # metres
_SPEEDS = {"slow": 0.62, "fast": 1.4}


@dataclass(frozen=True)
class Look:
    size: float  # metres of frame at the actor
    lens: float = 1.0  # times the `usual_half_frame`'s focal length
    elevation: float = 0.0  # radians above a `level_height`
    roll: float = 0.0
    view: float | None = None  # radians round from the actor's front; None leaves it to the search
    side: float = 0.0  # half frames right of the middle; with no view, on the side that gives the face room
    eye_line: float | None = None
    follows: bool = False
    shake: str | None = None


def draw_look(phase: TimedPhase, rng: random.Random) -> Look:
    framing = phase.phase.framing
    sizes = {span: share for span, share in _SIZES.items() if framing.target is None or span[1] < _OF_A_TARGET}
    size, degrees = (rng.uniform(*rng.choices(list(each), list(each.values()))[0]) for each in (sizes, _ELEVATIONS))
    size = usual_size(framing.size, size * (rng.uniform(1, 3) if framing.size in ("wide", "extreme_wide") else 1))
    aside = min(abs(rng.gauss(0, float(np.interp(size, *_ASIDE)))), FARTHEST_ASIDE)
    return Look(
        size,
        math.exp(min(max(rng.gauss(0, _LENS_SPREAD), -0.7), 0.8)),
        math.radians(degrees),
        side=aside if aside > CENTRED else 0.0,
        eye_line=rng.gauss(float(np.interp(size, *_EYE_LINE)), _EYE_LINE_SPREAD),
        follows=rng.random() < _FOLLOWS,
    )


def choices_of(look: Look, group: PhaseGroup, phase: TimedPhase, bearing: float, vigour: float) -> Choices:
    """For a phase of the group, from this azimuth, with moves `vigour` times as large as usual."""
    subject = group.first.subject
    size = usual_size(group.first.phase.framing.size, look.size)
    half_frame = usual_half_frame(size, group.take.aspect) / look.lens
    reach, level = size / 2 / half_frame, (np.median(group.points(subject)[..., 1]) - group.floor) / group.scale
    height = level_height(level + _ABOVE_A_TARGET * (subject.target != "face"), size) + reach * math.sin(look.elevation)
    side = look.side
    if side and look.view is None:
        side = math.copysign(side, lead_room(group, subject, bearing).mean())
    amounts = _usual_amounts(phase, group.scene.fps, size, reach, vigour, len(group.phases) > 1)
    height = float(np.clip(height, *_HEIGHTS))
    return Choices(bearing, size, half_frame, height, look.roll, side, look.follows, amounts, eye_line=look.eye_line)


def usual_half_frame(size: float, aspect: float) -> float:
    """A tighter shot has a longer lens, which flatters a face and keeps the camera clear of the actor."""
    return half_frame_of(min(max(52 * size**-0.45, 26), 80), 16 / 9) * (16 / 9 / aspect) ** 0.3


def level_height(eyes: float, size: float) -> float:
    return float(eyes - np.interp(size, *_BELOW_THE_EYES))


def _usual_amounts(phase: TimedPhase, fps: float, size: float, reach: float, vigour: float, shares: bool) -> Array:
    """`Choices.amounts`. A longer move goes farther, and a turn that `shares` the frame with others less far."""
    seconds = math.sqrt((phase.window[1] - phase.window[0]) * (phase.span.stop - phase.span.start)) / fps
    speed = next((_SPEEDS[move.speed] for move in phase.phase.moves if move.speed in _SPEEDS), 1.0)
    scale = math.sqrt(min(max(seconds / 6, 0.2), 2)) * speed * vigour
    turn = min(scale, 1.25) * (0.6 if shares else 1)
    dolly, pedestal = max(0.4 * scale, min(0.45 / reach, 0.6) * speed), 0.9 * scale * min(size / 2.4, 2.5) ** 0.6
    return np.array([dolly, 0.3 * scale, pedestal, 0.75 * turn, 0.55 * turn, 0.35 * scale, 0.42 * scale, 0.98 * scale])
