"""Settles each file's unit, up axis, rate and sides, and says how sure each choice is.

Files that are read together share a world, so they are judged together unless one plainly differs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion
from aesop.io.readers import up_axis
from aesop.io.readers.keypoint_layouts import layouts_for
from aesop.io.readers.mapper import sides
from aesop.io.readers.options import RATES, CheckedOptions
from aesop.io.readers.raw_actor import RawActor
from aesop.io.readers.recording import LARGEST_COORDINATE, Recording
from aesop.io.readers.world import ORDINARY_STATURES, UNITS, guess_unit, unit_name

Origin = Literal["given", "stated", "guessed"]

_SAME_UNIT = 2.0  # the largest ratio between two actors' statures; an inch is 2.54 cm
_OWN_AXIS = 4.0  # the lead in log odds by which a file keeps another up axis than the rest; a walk has about 7
_USUAL_RATES = (12.0, 20.0, 24.0, 25.0, 30.0, 50.0, 60.0, 120.0)


@dataclass(frozen=True)
class ReadingChoice:
    """The value that an option of `read_motion` took, and the values that it could take."""

    option: str
    value: str | float
    origin: Origin
    alternatives: tuple[str | float, ...] = ()
    is_close: bool = False
    remark: str = ""  # what the user should hear of it, if anything


def stature_of(actors: Sequence[RawActor]) -> float:
    """The mean, in the file's unit."""
    statures = [Motion(actor.poses, 1).stature for actor in actors]
    if not min(statures) > 1 / LARGEST_COORDINATE:
        raise AesopError("the skeleton has no size: its joints all lie at one point")
    return float(np.mean(statures))


def choose_unit(own: Sequence[RawActor], files: Sequence[Sequence[RawActor]], given: float | None) -> ReadingChoice:
    """For the file with the actors `own`, among all the `files`."""
    if given:
        return ReadingChoice("unit", unit_name(given), "given", tuple(UNITS))
    stature, stated = stature_of(own), own[0].recording.unit
    alike = [file for file in files if 1 / _SAME_UNIT < stature_of(file) / stature < _SAME_UNIT]
    actors = [actor for file in alike if file[0].recording.unit == stated for actor in file]
    shared = stature_of(actors)
    unit = guess_unit(shared, stated, all(actor.is_keypoints for actor in actors))
    metres, remark = unit or sk.REST_STATURE / shared, ""
    tall = f"{stature * metres:.2f} m tall; --unit overrides"
    if stated and unit != stated:
        remark = f"its stated unit would make the actor {stature * stated:.3g} m tall, so it is scaled to {tall}"
    elif unit is None:
        remark = f"no usual unit fits it, so the actor is made {tall}"
    elif not stated and not ORDINARY_STATURES[0] < shared * unit < ORDINARY_STATURES[1]:
        remark = f"the unit is a close call: in {unit_name(unit)} the actor is {tall}"
    origin: Origin = "stated" if stated and unit == stated else "guessed"
    return ReadingChoice("unit", unit_name(metres), origin, tuple(UNITS), bool(remark), remark)


def up_odds(actors: Sequence[RawActor]) -> Array:
    """(6,) log odds of each axis being up in one file."""
    recording = actors[0].recording
    evidence = sum(up_axis.evidence(actor.poses, actor.rest) for actor in actors)
    return up_axis.priors(recording.up, actors[0].is_estimate) + evidence


def choose_up(own: Array, everyone: Array, stated: str | None, given: str | None) -> ReadingChoice:
    """From one file's `up_odds`, and the sum of all the files'."""
    axes = tuple(up_axis.AXES)
    if given:
        return ReadingChoice("up", given, "given", axes)
    odds = own if own.max() - own[everyone.argmax()] > _OWN_AXIS else everyone
    # Two files that plainly differ tie in the sum, though neither is in doubt.
    odds = max((odds, own), key=lambda each: _lead(each) if each.argmax() == odds.argmax() else -np.inf)
    best, second = (axes[index] for index in np.argsort(-odds)[:2])
    if _lead(odds) < up_axis.TOSS_UP:
        raise AesopError(
            f"its up axis could as well be {best} as {second}: say which with --up={best} or --up={second}"
        )
    is_close = _lead(odds) < up_axis.CLOSE_CALL
    remark = f"the up axis is a close call: {best} is taken, and --up={second} gives the next" if is_close else ""
    return ReadingChoice("up", best, "stated" if best == stated else "guessed", axes, is_close, remark)


def _lead(odds: Array) -> float:
    return float(np.ptp(np.sort(odds)[-2:]))


def choose_rate(recording: Recording, given: float | None) -> ReadingChoice:
    if given:
        return ReadingChoice("source_fps", float(given), "given", _USUAL_RATES)
    if not RATES[0] <= recording.fps <= RATES[1]:
        raise AesopError("its frame rate is not a believable one: give the true rate with --source-fps")
    is_blind = recording.is_estimate and not recording.fps_is_stated
    remark = f"it states no frame rate, so {recording.fps:g} fps is taken; --source-fps overrides" if is_blind else ""
    origin: Origin = "stated" if recording.fps_is_stated else "guessed"
    return ReadingChoice("source_fps", float(recording.fps), origin, _USUAL_RATES, is_blind, remark)


def other_choices(actor: RawActor, names: Sequence[str], options: CheckedOptions) -> list[ReadingChoice]:
    """The sides and, where the file leaves a choice, the clip, the layout and which of `names` the actor is."""
    recording, choices = actor.recording, [_sides(actor.mapping.sides, options)]
    if len(recording.clips) > 1:
        clips = _labels(recording.clips)
        choices.append(ReadingChoice("clip", clips[recording.clip], "given" if options.clip else "guessed", clips))
    if actor.layout:
        layouts = tuple(layouts_for(len(recording.names)))
        choices.append(ReadingChoice("layout", actor.layout, "given" if options.layout else "guessed", layouts))
    if len(names) > 1:
        actors = _labels(names)
        choices.append(ReadingChoice("actor", actors[actor.number], "given" if options.actors else "stated", actors))
    return choices


def _labels(names: Sequence[str]) -> tuple[str, ...]:
    """Names, if each picks out one; else numbers."""
    return tuple(names) if all(names) and len(set(names)) == len(names) else tuple(map(str, range(len(names))))


def _sides(choice: sides.SideChoice, options: CheckedOptions) -> ReadingChoice:
    if choice.margin < sides.TOSS_UP:
        raise AesopError(
            "nothing tells its left from its right, and so its front from its back: "
            "try --sides named, and --sides swapped if the actor then faces backwards"
        )
    is_close, other = choice.margin < sides.CLOSE_CALL, sides.SIDES[choice.value == "named"]
    remark = f"left and right are a close call: if the actor faces backwards, use --sides {other}" if is_close else ""
    if choice.overrules_names:
        remark = "its left and right are the other way round from how the body bends; --sides named believes the file"
    origin: Origin = (
        "guessed" if choice.margin < np.inf else "given" if options.sides or options.joint_map else "stated"
    )
    return ReadingChoice("sides", choice.value, origin, sides.SIDES, is_close, remark)
