"""A user's own cameras, from shot files."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from aesop.body.features import FPS, LONGEST_CLIP, positions_to_features
from aesop.body.motion import World
from aesop.brief import Brief
from aesop.camera.stage import Stage
from aesop.camera.track import Camera
from aesop.corpus.captions import caption
from aesop.corpus.cleaning import SHORTEST_SECONDS
from aesop.corpus.dataset import Setup, Window, pack_camera
from aesop.corpus.describing import borne_out, framed_traits, measured_brief, measured_traits, with_some_facets
from aesop.corpus.house_look import HouseLook
from aesop.corpus.sources import Clip
from aesop.corpus.writer import Piece
from aesop.errors import AesopError
from aesop.request import MOST_INTENSITY, has_words
from aesop.shot import Shot, read_shot

ReadPrompt = Callable[[str], Brief]

_MOST_OUT = 0.5  # of the frames
_STEEPEST = np.radians(89.9)


@dataclass(frozen=True, eq=False)
class OwnTake:
    """One unbroken stretch of a shot, at the data set's rate and stature."""

    clip: Clip
    start: int
    camera: Camera
    stage: Stage
    aspect: float
    prompt: str | None
    intensity: float


def standard_shot(path: Path) -> Shot:
    """A shot file at 25 fps, scaled to an actor of the rest stature on a floor at zero."""
    shot = read_shot(path)
    if shot.actor.seconds < SHORTEST_SECONDS or not shot.actor.stature > 0:
        raise AesopError(f"it shows no whole actor for {SHORTEST_SECONDS:g} s")
    shot = shot.resampled(FPS)
    position = World.of(shot.actor).to_stage(shot.camera.position)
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
        camera, stage = shot.camera[start:end], Stage(shot.actor.positions[start:end])
        if len(stage) < SHORTEST_SECONDS * FPS:
            continue
        if camera.sees(stage.positions, shot.aspect).any(axis=1).mean() >= 1 - _MOST_OUT:
            takes.append(OwnTake(clip, start, camera, stage, shot.aspect, clip.prompt or prompt, intensity))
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
    """The take with its brief and traits, in windows that a model can learn from. A training take joins `house`."""
    camera, stage, aspect, clip = take.camera, take.stage, take.aspect, take.clip
    rng, traits = random.Random(f"{seed} {clip.file} {take.start}"), measured_traits(camera, stage)
    brief = measured_brief(camera, stage, traits)
    if take.prompt is None:
        brief = with_some_facets(brief, camera, stage, aspect, rng)
    elif read:
        brief = borne_out(read(take.prompt), brief, camera, stage, aspect)
    traits = framed_traits(traits, camera, stage, aspect, brief)
    if clip.split == "train":
        house.add(camera, stage, aspect, brief, traits)
    text, frames = take.prompt or caption(brief, rng), len(stage)
    edges = np.linspace(0, frames, -(-frames // LONGEST_CLIP) + 1).round().astype(int).tolist()
    shots = [
        (
            Setup(Window(0, start, end - start), aspect, text, brief, traits, frames, start, take.intensity),
            pack_camera(camera[start:end]),
        )
        for start, end in pairwise(edges)
    ]
    about = {"file": clip.file, "split": clip.split, "start": take.start / FPS, "mirrored": False, "stitched": False}
    return Piece(about | {"filmed": True}, stage.positions, positions_to_features(stage.positions), shots, [])
