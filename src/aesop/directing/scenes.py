"""Laying a request out along a motion.

A scene is a run of beats that share a framing and a support, and so one rig; or else a stretch that is kept.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from aesop.directing.reading import Reading
from aesop.directing.request import Keep, Request
from aesop.directing.subject import Subject
from aesop.errors import AesopError
from aesop.generation.labels import AXES, OPEN, ShotLabels
from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.spans import runs
from aesop.geometry.camera import Camera
from aesop.geometry.lens import field_of_view
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.shot import Shot
from aesop.solving.pinning import Pins
from aesop.spec.beat import Beat
from aesop.spec.limits import MOST_INTENSITY

_SLACK_FRAMES, _SLACK_SECONDS = 5, 0.25  # a plan may miss the motion's length by the longer of these
_SLIVER = 1.0  # seconds; less than this beside a kept stretch has no room for a whole move or a new framing
_STRAYING = ("dolly", "zoom", "pedestal", "pan", "tilt")  # moves that change the framing for good
_BEATS_BEFORE_RECOVERY = 8
_SAME_MOTION = 0.05  # metres between two pelvises
_SAME_LENS = 1e-4  # radians


@dataclass(frozen=True)
class Stretch:
    """A beat, or what is left of one beside a kept stretch."""

    span: slice
    number: int  # of the beat, from 0
    prompt: str
    intensity: float
    reading: Reading


@dataclass(eq=False)
class Scene:
    span: slice
    flows: bool  # out of the scene before it
    stretches: list[Stretch] = field(default_factory=list)
    pins: Pins | None = None
    kept: Shot | None = None  # at the rate of the new shot

    @property
    def first(self) -> Reading:
        """What sets the scene's framing. A kept stretch asks for nothing."""
        return self.stretches[0].reading if self.stretches else Reading()


def lay_out(request: Request, subject: Subject, read: Callable[[str], ShotLabels] | None) -> list[Scene]:
    """Without `read` nothing is known of a prompt, and each beat is a scene."""
    frames, fps = len(subject.actor), subject.actor.fps
    beats = [] if isinstance(request.prompt, str) else request.prompt
    kept = [_kept_shot(keep, subject, request) for keep in request.keep]
    # Each frame's beat, or the kept shot that replaces it, counted from −1 downwards.
    owners = np.repeat(np.arange(len(beats) or 1), _beat_frames(beats, frames, fps) if beats else frames)
    cuts = {int(np.argmax(owners == number)) for number, beat in enumerate(beats) if beat.cut}
    for number, keep in enumerate(request.keep):
        owners[round(keep.start * fps) : round(keep.end * fps)] = ~number
    scenes: list[Scene] = []
    for owner, span in runs(_without_slivers(owners, cuts, fps)):
        before = scenes[-1] if scenes and span.start not in cuts else None
        if owner < 0:
            scenes.append(Scene(span, bool(before and not before.kept), kept=kept[~owner]))
            continue
        prompt, scale = (beats[owner].prompt, beats[owner].intensity) if beats else (str(request.prompt), 1)
        asked = read(prompt) if read else ShotLabels()
        if kept and span.stop - span.start < _SLIVER * fps:
            asked, scale = ShotLabels(asked.parts, asked.carry), scale * ((span.stop - span.start) / fps / _SLIVER) ** 2
        last = before.stretches[-1] if before and before.stretches else None
        reading = Reading.of(asked, last.reading if last else None, request)
        if before and _has_strayed(before, reading.brief):
            reading = replace(reading, reframes=reading.reframes | {"size"})
        stretch = Stretch(span, owner, prompt, min(scale * request.intensity, MOST_INTENSITY), reading)
        if read and before and last and not reading.reframes and _same_support(before.first.brief, reading.brief):
            before.stretches.append(stretch)
            before.span = slice(before.span.start, span.stop)
        else:
            scenes.append(Scene(span, before is not None, [stretch]))
    _share_out_pins(request, subject, scenes)
    return scenes


def fixed_fov(request: Request) -> float | None:
    return None if request.lens is None else field_of_view(request.lens, request.sensor, request.ratio)


def _has_strayed(scene: Scene, coming: ShotLabels) -> bool:
    """Whether many moves have added up, so that the framing should come back in a beat whose own move that spares."""
    if len(scene.stretches) < _BEATS_BEFORE_RECOVERY or coming.uses(*_STRAYING):
        return False
    net = np.sum([part for stretch in scene.stretches for part in stretch.reading.brief.directions()], axis=0)
    return any(abs(amount) > 1 for axis, amount in zip(AXES, net, strict=True) if axis in _STRAYING)


def _same_support(first: ShotLabels, later: ShotLabels) -> bool:
    """Whether a rig that was made for `first` also serves `later`."""
    arrives = any(
        brief.end_size != OPEN or (brief.target != OPEN and brief.uses("tilt", "pedestal")) for brief in (first, later)
    )
    return not arrives and (later.carry == first.carry or (later.carry == OPEN and first.carry == "track"))


def _beat_frames(beats: Sequence[Beat], frames: int, fps: float) -> list[int]:
    ends, seconds = np.cumsum([beat.seconds for beat in beats]), frames / fps
    miss = ends[-1] - seconds
    if abs(miss) > max(_SLACK_FRAMES / fps, _SLACK_SECONDS) + 1e-9:
        raise AesopError(
            f"the plan is {abs(miss):.2f} s too {'long' if miss > 0 else 'short'}: "
            f"its beats last {ends[-1]:.2f} s, and the motion {seconds:.2f} s"
        )
    counts = np.diff([0, *np.round(ends[:-1] * fps).astype(int), frames])
    if counts.min() < 1:
        raise AesopError(f"beat {counts.argmin() + 1} gets no frame of the motion's {frames}")
    return list(counts)


def _without_slivers(owners: Array, cuts: set[int], fps: float) -> Array:
    """What little a kept stretch leaves of a beat goes to the beat on its other side."""
    found = runs(owners)
    for (before, _), (owner, span), (after, _) in zip(found, found[1:], found[2:], strict=False):
        sliver = owner >= 0 and (before < 0) != (after < 0) and span.stop - span.start < _SLIVER * fps
        if sliver and (span.stop if before < 0 else span.start) not in cuts:
            owners[span] = max(before, after)
    return owners


def _kept_shot(keep: Keep, subject: Subject, request: Request) -> Shot:
    actor, shot = subject.actor, keep.shot.resampled(subject.actor.fps)
    span = slice(round(keep.start * actor.fps), min(round(keep.end * actor.fps), len(actor)))
    if span.start >= span.stop:
        raise AesopError(f"there is no frame to keep from {keep.start:g} to {keep.end:g} s of {actor.seconds:.2f} s")
    if span.stop > len(shot.actor):
        raise AesopError(f"the kept shot ends at {shot.actor.seconds:.2f} s, before {keep.end:g} s")
    apart = np.linalg.norm(shot.actor.positions[span, sk.PELVIS] - actor.positions[span, sk.PELVIS], axis=1).max()
    if apart > _SAME_MOTION:
        raise AesopError(f"the kept shot is of another motion: the two actors are up to {apart:.2f} m apart")
    if (fov := fixed_fov(request)) and np.abs(shot.camera.fov_y[span] - fov).max() > _SAME_LENS:
        raise AesopError(f"the kept stretch was not shot on a {request.lens:g} mm lens, so that lens cannot be held")
    return shot


def _share_out_pins(request: Request, subject: Subject, scenes: list[Scene]) -> None:
    pins = sorted(request.pins, key=lambda pin: pin.frame)
    frames = np.array([pin.frame for pin in pins], dtype=int)
    if len(twice := frames[1:][np.diff(frames) == 0]):
        raise AesopError(f"frame {twice[0]} is pinned twice")
    if pins and frames[-1] >= len(subject.actor):
        raise AesopError(f"frame {frames[-1]} is pinned, and the shot's last frame is {len(subject.actor) - 1}")
    for scene in scenes:
        own = [pin for pin in pins if scene.span.start <= pin.frame < scene.span.stop]
        if own and scene.kept:
            raise AesopError(f"frame {own[0].frame} is both pinned and kept")
        if own:
            poses = Camera(
                subject.world.to_standard(np.array([pin.position for pin in own])),
                xyzw_to_matrix(unit(np.array([pin.rotation or (0, 0, 0, 1) for pin in own], dtype=float))),
                np.ones(len(own)),
            )
            aimed = np.array([pin.rotation is not None for pin in own])
            orbits = any(stretch.reading.brief.uses("arc") for stretch in scene.stretches)
            scene.pins = Pins(np.array([pin.frame for pin in own]) - scene.span.start, poses, aimed, orbits)
