"""What the camera flow is asked for, and the order in which a scene asks."""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from aesop.directing.request import Request
from aesop.directing.scenes import Scene, fixed_fov
from aesop.directing.subject import Subject
from aesop.generation.cameras import Query, propose
from aesop.generation.labels import OPEN, ShotLabels
from aesop.generation.networks import Networks
from aesop.generation.rig import Rig, log_focal, rig_to_camera
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS
from aesop.geometry.camera import Camera
from aesop.progress import optional_bar
from aesop.solving.moves import on_lens, spread_over

_ROAMING = 0.8  # metres from the middle of the path
_CUED_PINS = 3  # the most that the flow saw in training


@dataclass(frozen=True, eq=False)
class Ask:
    """One move over the frames `span` of `track`, which is at the networks' rate and must all be kept in view."""

    track: ActorTrack
    span: slice
    human: Array  # latents, from the token that holds the track's first frame
    prompt: str
    brief: ShotLabels
    intensity: float
    number: int  # of the beat, which has its own noise
    request: Request
    after: Rig | None = None  # a known token of this rig's last pose and traits comes first
    known: Array | None = None  # latents of the first tokens, already played
    pinned: tuple[Camera, Array] | None = None  # a camera over the track, and the frames at which it is cued


@dataclass(frozen=True, eq=False)
class Answer:
    rig: Rig  # at the networks' rate, and no longer than their longest clip


Asking = Generator[list[Ask], list[Answer], list[Rig]]


def ask_for(scene: Scene, subject: Subject, human: Array, stride: int, request: Request) -> Asking:
    """Yields asks and takes their answers, so that many scenes can share a batch. Returns a rig for each stretch."""
    seen = subject.seen_span(scene.span)
    track, rigs, after = subject.seen.part(seen), [], None
    for stretch in scene.stretches:
        span = subject.seen_span(stretch.span)
        span = slice(min(span.start, seen.stop - 1) - seen.start, min(span.stop, seen.stop) - seen.start)
        if after:
            after = replace(after, traits=replace(after.traits, shakes=stretch.reading.brief.shake != OPEN))
        brief = stretch.reading.brief
        if len(scene.stretches) > 1 and track.reach > _ROAMING and brief.carry == brief.view == OPEN:
            brief = replace(brief, carry="track")  # a standing frame has no room for several moves and a walk
        tokens = human[seen.start // stride :]
        ask = Ask(track, span, tokens, stretch.prompt, brief, stretch.intensity, stretch.number, request, after)
        # The next beat's context is this one at intensity 1, so that this beat's dial cannot reach it.
        usual = [replace(ask, intensity=1.0)] if ask.intensity != 1 and stretch is not scene.stretches[-1] else []
        answers = yield [ask, *usual]
        frames = (stretch.reading.brief, stretch.span.stop - stretch.span.start, subject.actor.fps, request)
        if scene.pins and len(scene.stretches) == 1:
            answers = yield [replace(ask, pinned=_pinned(scene, subject, played(answers[0].rig, *frames)))]
        rigs.append(played(answers[0].rig, *frames))
        after = replace(answers[-1].rig, traits=rigs[0].traits)
    return rigs


def played(rig: Rig, brief: ShotLabels, frames: int, fps: float, request: Request) -> Rig:
    """An answer's rig over the frames of the shot, on the lens asked for."""
    orbits = [brief.view == OPEN and ShotLabels((part,)).uses("arc") for part in brief.parts]
    rig, fov = spread_over(rig, frames, FPS / fps, orbits), fixed_fov(request)
    return rig if fov is None else on_lens(rig, float(log_focal(fov)))


def _pinned(scene: Scene, subject: Subject, rig: Rig) -> tuple[Camera, Array]:
    """A first answer bent through the pins gives them the lens and the aim that the user left open."""
    assert scene.pins
    track, seen = subject.track.part(scene.span), subject.seen_span(scene.span)
    at = np.linspace(0, len(track) - 1, seen.stop - seen.start).round().astype(int)
    cued = scene.pins.frames[np.linspace(0, len(scene.pins.frames) - 1, _CUED_PINS).astype(int)]
    return rig_to_camera(scene.pins.met_by(rig, track), track)[at], np.searchsorted(at, cued).clip(max=len(at) - 1)


def answer(networks: Networks, asks: list[Ask]) -> list[Answer]:
    queries = [
        Query(
            *(ask.track.part(ask.span), ask.human[ask.span.start // networks.config.stride :], ask.prompt, ask.brief),
            *(
                ask.intensity,
                ask.request.seed,
                ask.number,
                ask.request.ratio,
                ask.request.guidance,
                fixed_fov(ask.request),
            ),
        )
        for ask in asks
    ]
    return [Answer(rig) for rig in propose(networks, queries)]


def answer_all(networks: Networks, askings: list[Asking], moves: int) -> list[list[Rig]]:
    """Run the askings, which make `moves` rigs in all, side by side to their ends."""
    results: dict[int, list[Rig]] = {}
    waiting = {index: next(asking) for index, asking in enumerate(askings)}
    with optional_bar("directing", moves) as advance:
        while waiting:
            answers = iter(answer(networks, [ask for asks in waiting.values() for ask in asks]))
            for index, asks in list(waiting.items()):
                if not asks[0].pinned:
                    advance("")
                try:
                    waiting[index] = askings[index].send([next(answers) for _ in asks])
                except StopIteration as end:
                    results[index] = end.value
                    del waiting[index]
    return [results[index] for index in range(len(askings))]
