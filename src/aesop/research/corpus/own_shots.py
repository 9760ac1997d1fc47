"""A user's own cameras, from shot files."""

import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.generation.human_features import LONGEST_CLIP, positions_to_features
from aesop.generation.labels import ShotLabels
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.body.motion import FPS, World
from aesop.geometry.camera import Camera
from aesop.research.corpus.captions import caption
from aesop.research.corpus.cleaning import SHORTEST_SECONDS
from aesop.research.corpus.dataset import ShotSetup, Window, pack_camera
from aesop.research.corpus.describing import (
    borne_out,
    measured_labels,
    measured_traits,
    with_some_facets,
)
from aesop.research.corpus.house_look import HouseLook
from aesop.research.corpus.sources import Clip
from aesop.research.corpus.writer import Piece
from aesop.shot import Shot, read_shot
from aesop.spec.limits import MOST_INTENSITY, has_words

ReadPrompt = Callable[[str], ShotLabels]

_MOST_OUT = 0.5  # of the frames
_STEEPEST = np.radians(89.9)


@dataclass(frozen=True, eq=False)
class OwnTake:
    """One unbroken stretch of a shot, at the data set's rate and stature."""

    clip: Clip
    start: int
    camera: Camera
    track: ActorTrack
    aspect: float
    prompt: str | None
    intensity: float


def standard_shot(path: Path) -> Shot:
    """A shot file at 25 fps, scaled to an actor of the rest stature on a floor at zero."""
    shot = read_shot(path)
    if shot.actor.seconds < SHORTEST_SECONDS or not shot.actor.stature > 0:
        raise AesopError(f"it shows no whole actor for {SHORTEST_SECONDS:g} s")
    shot = shot.resampled(FPS)
    position = World.of(shot.actor).to_standard(shot.camera.position)
    return replace(shot, camera=replace(shot.camera, position=position), actor=shot.actor.standardised())


def own_takes(clip: Clip, root: Path) -> list[OwnTake]:
    """A take for each beat or cut of a shot file. A prompt in `clips.jsonl` goes before the one that it records."""
    shot = standard_shot(root / clip.file)
    if np.abs(shot.camera.angles[1]).max() > _STEEPEST:
        raise AesopError("its camera looks straight up or down, where a pan cannot be told from a roll")
    beats = _beats(shot)
    starts = {0, *shot.cuts} | (set() if clip.prompt else set(beats))
    takes = []
    for start, end in pairwise([*sorted(starts), len(shot.actor)]):
        prompt, intensity = beats[max(at for at in beats if at <= start + 1)]
        camera, track = shot.camera[start:end], ActorTrack(shot.actor.positions[start:end])
        if len(track) < SHORTEST_SECONDS * FPS:
            continue
        if camera.sees(track.positions, shot.aspect).any(axis=1).mean() >= 1 - _MOST_OUT:
            takes.append(OwnTake(clip, start, camera, track, shot.aspect, clip.prompt or prompt, intensity))
    if not takes:
        raise AesopError(f"its camera does not keep the actor in view for {SHORTEST_SECONDS:g} s between cuts")
    return takes


def _beats(shot: Shot) -> dict[int, tuple[str | None, float]]:
    """The recorded prompt and intensity from each frame on. A shot file may hold anything in its request."""
    request, beats, seconds = shot.request, {}, 0.0
    listed = request.get("beats")
    for beat in listed if isinstance(listed, list) and listed else [request]:
        prompt, intensity, length = map(
            (beat if isinstance(beat, dict) else {}).get, ("prompt", "intensity", "seconds")
        )
        if beat is not request and isinstance(intensity, int | float):
            intensity *= _intensity(request.get("intensity"))
        worded = isinstance(prompt, str) and has_words(prompt)
        beats[round(seconds * FPS)] = (prompt if worded else None, _intensity(intensity))
        if not isinstance(length, int | float) or not 0 < length < shot.actor.seconds - seconds:
            break
        seconds += length
    return beats


def _intensity(value: object) -> float:
    return float(value) if isinstance(value, int | float) and 0 <= value <= MOST_INTENSITY else 1.0


def own_piece(take: OwnTake, read: ReadPrompt | None, house: HouseLook, seed: int) -> Piece:
    """The take with its labels and traits, in windows that a model can learn from. A training take joins `house`."""
    camera, track, aspect, clip = take.camera, take.track, take.aspect, take.clip
    rng, traits = random.Random(f"{seed} {clip.file} {take.start}"), measured_traits(camera, track)
    labels = measured_labels(camera, track, traits)
    if take.prompt is None:
        labels = with_some_facets(labels, camera, track, aspect, rng)
    elif read:
        with suppress(AesopError):  # a prompt in another language leaves the labels as they were measured
            labels = borne_out(read(take.prompt), labels, camera, track, aspect)
    if labels.target == "hands":
        traits = measured_traits(camera, track, hands=True)
    if clip.split == "train":
        house.add(camera, track, aspect, labels, traits)
    text, frames = take.prompt or caption(labels, rng), len(track)
    edges = np.linspace(0, frames, -(-frames // LONGEST_CLIP) + 1).round().astype(int).tolist()
    shots = [
        (
            ShotSetup(Window(0, start, end - start), aspect, text, labels, traits, frames, start, take.intensity),
            pack_camera(camera[start:end]),
        )
        for start, end in pairwise(edges)
    ]
    about = {"file": clip.file, "split": clip.split, "start": take.start / FPS, "mirrored": False, "stitched": False}
    return Piece(about | {"filmed": True}, track.positions, positions_to_features(track.positions), shots, [])
