"""How far each move of a phase goes, and how far it has got at each frame."""

import math

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.measures import ARC, AXES, DOLLY, PAN, PEDESTAL, ROLL, TILT, TRUCK, ZOOM
from aesop.solving.take import TimedPhase

TURNS = (PAN, TILT, ROLL, ARC)
DRONE_CLIMB = 10.0  # metres
FLY_BY_SPEED = 6.5  # m/s
# What the flow proposes is held within these, in the units of `Choices.amounts`.
_PROPOSED = np.array(
    [(0.18, 0.9), (0.13, 0.6), (0.35, 3), (0.3, 0.95), (0.27, 0.7), (0.12, 0.7), (0.2, 0.8), (0.45, 2.1)]
)
_LEAST = np.array([0.3, 0.35, 0.35, 0.1, 0.09, 0, 0, 0])  # metres and radians, well over what counts as a move
_WHIPS = {PAN: math.radians(70), TILT: math.radians(55), ROLL: math.radians(90), ZOOM: math.log(2.6), ARC: math.pi / 2}
_WHIP_PACE = math.radians(170)  # a second on average; the peak is half as much again
_WHIP_SECONDS, _CRASH_SECONDS = (0.12, 1.2), 0.35
_PLANNED_SECONDS = 12.0  # the flow plans a longer move as if it were this long


def stated_amounts(phase: TimedPhase, fps: float) -> Array:
    """(8,) signed metres, radians and log focal ratio at intensity 1, where the spec fixes them; elsewhere zero."""
    amounts, seconds = np.zeros(len(AXES)), (phase.window[1] - phase.window[0]) / fps
    for axis, move in phase.moves.items():
        amount = move.amount
        if amount is None and move.kind == "fly_by":
            amount = (move.rate or FLY_BY_SPEED) * seconds * (1 - sum(phase.ramps) / 3)
        elif amount is None and move.rate and axis != ZOOM:
            amount = move.rate * seconds * (1 - sum(phase.ramps) / 3)
        if amount is not None:
            amounts[axis] = math.radians(amount) if axis in TURNS else abs(math.log(amount)) if axis == ZOOM else amount
        elif move.speed == "whip" and axis in _WHIPS:
            amounts[axis] = _WHIPS[axis]
        elif phase.phase.drone and axis == PEDESTAL:
            amounts[axis] = DRONE_CLIMB
        amounts[axis] *= phase.sign(axis)
    return amounts


def open_amounts(phase: TimedPhase, fps: float, distance: float, half_frame: Array, scale: float) -> Array:
    """(8,) the flow's amounts for the asked moves, for a camera this far away with this (2,) half frame."""
    dolly, truck, pedestal, pan, tilt, roll, zoom, arc = np.clip(phase.choices.amounts, *_PROPOSED.T)
    window = phase.window[1] - phase.window[0]
    if phase.phase.framing.view is None:  # an orbit has no end, so it keeps its pace
        planned = _PLANNED_SECONDS - 2 / 3 * min(phase.ramps[0] * window / fps, _PLANNED_SECONDS / 2)
        arc *= max(1, window / fps * (1 - sum(phase.ramps) / 3) / planned)
    across, up = np.arctan(half_frame)
    lengths = [2 * distance * math.tanh(dolly / 2), truck * distance, pedestal * scale]
    amounts = np.array([*lengths, pan * across, tilt * up, roll, zoom, arc])
    amounts[: PEDESTAL + 1] = np.maximum(amounts[: PEDESTAL + 1], _LEAST[: PEDESTAL + 1] * scale)
    amounts = np.maximum(amounts, np.maximum(_LEAST * 0.8, np.eye(len(AXES))[ARC] * 0.4))
    return amounts * [phase.sign(axis) for axis in range(len(AXES))]


def is_dolly_zoom(phase: TimedPhase) -> bool:
    return phase.sign(DOLLY) * phase.sign(ZOOM) > 0


def flies_by(phase: TimedPhase) -> bool:
    return TRUCK in phase.moves and phase.moves[TRUCK].kind == "fly_by"


def move_window(phase: TimedPhase, axis: int, amount: float, fps: float) -> tuple[float, float]:
    """The frames between which the move along `axis` is made."""
    if axis not in phase.moves or phase.moves[axis].speed != "whip":
        return phase.window
    seconds = float(np.clip(abs(amount) / _WHIP_PACE, *_WHIP_SECONDS)) if axis in TURNS else _CRASH_SECONDS
    first, last = max(phase.span.start - 1, 0), phase.span.stop - 1
    half = min(seconds * fps, last - first) / 2
    middle = min(max(phase.whip_at, first + half), last - half)
    return middle - half, middle + half


def progress(phase: TimedPhase, amounts: Array, frames: Array, fps: float) -> Array:
    """(T, 8) the share of each move that is done at `frames`."""
    done = np.tile(ramped(frames, phase.window, phase.ramps)[:, None], len(AXES))
    for axis, move in phase.moves.items():
        if move.speed == "whip":
            done[:, axis] = ramped(frames, move_window(phase, axis, amounts[axis], fps), (0.5, 0.5))
    return done


def ramped(frames: Array, window: tuple[float, float], ramps: tuple[float, float]) -> Array:
    """Rise from 0 to 1 over the window, at a speed that is constant but for a smooth ramp at each end."""
    x = np.clip((frames - window[0]) / max(window[1] - window[0], 1e-9), 0, 1)
    rise, fall = (max(share, 1e-9) for share in ramps)

    def covered(u: Array) -> Array:
        u = np.minimum(u, 1)
        return u**2 - u**3 / 3

    done = rise * covered(x / rise) + np.clip(x - rise, 0, 1 - rise - fall) + fall * (2 / 3 - covered((1 - x) / fall))
    return np.asarray(done / (1 - rise / 3 - fall / 3))
