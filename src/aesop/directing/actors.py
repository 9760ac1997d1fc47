"""The actors of a shot: on one clock, and known by letter or by name."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from string import ascii_uppercase
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.events import Event, EventKind, find_events
from aesop.geometry.body.glitches import without_glitches
from aesop.geometry.body.motion import FPS, Motion, World
from aesop.geometry.footage import MAX_REACH
from aesop.geometry.scene import Scene
from aesop.geometry.set import Set
from aesop.spec.limits import MOST_ACTORS, check_length

_INSIDE = 0.2  # metres between two pelvises, and between two chests
_INSIDE_SHARE = 0.1  # of the frames
_NOTED_SHORTFALL = 0.25  # seconds
_STATURES = (0.01, 1000.0)  # metres


class Actors:
    """`motions` go into the shot untouched but for their rate and length; `scene` is what the camera is made for."""

    def __init__(
        self, motions: Sequence[Motion], fps: float | None, names: Sequence[str] = (), set: Set | None = None
    ) -> None:
        fps = fps or motions[0].fps
        check_length(max(motion.seconds for motion in motions), fps)
        motions = _named([motion.resampled(fps) for motion in motions], names)
        frames = max(map(len, motions))
        self.names = [motion.name for motion in motions]
        self.notes = [
            f"{self.called(number)} stands still from {motion.seconds:.1f} s, where their motion ends"
            for number, motion in enumerate(motions)
            if frames - len(motion) > _NOTED_SHORTFALL * fps
        ]
        self.motions = [each if len(each) == frames else each.sampled(np.arange(frames), fps) for each in motions]
        self._repaired = [replace(each, positions=without_glitches(each.positions, fps)) for each in self.motions]
        self.scene = Scene.of(self._repaired, set)
        if not ((self.scene.scales > _STATURES[0]) & (self.scene.scales < _STATURES[1])).all():
            raise AesopError("an actor's joints do not make a body: their legs and spine have no length, or kilometres")
        self.notes += self._overlaps()
        self._events: dict[tuple[int, EventKind], list[Event]] = {}

    def __len__(self) -> int:
        return len(self.motions)

    @property
    def fps(self) -> float:
        return self.scene.fps

    def called(self, number: int) -> str:
        return self.names[number] or ascii_uppercase[number]

    def find(self, name: str) -> int | None:
        """The actor with this name, or else this letter."""
        wanted = name.strip().casefold()
        for known in ([each.casefold() for each in self.names], ascii_uppercase[: len(self)].lower()):
            if wanted in list(known):
                return list(known).index(wanted)
        return None

    def events(self, kind: EventKind, actors: Sequence[int]) -> list[Event]:
        for actor in actors:
            self.find_all([kind], actor)
        return sorted((event for actor in actors for event in self._events[actor, kind]), key=lambda event: event.peak)

    def find_all(self, kinds: Sequence[EventKind], actor: int) -> None:
        """Kinds that are looked for together share the work."""
        if missing := [kind for kind in kinds if (actor, kind) not in self._events]:
            found = find_events(self._repaired[actor], missing)
            self._events |= {(actor, kind): [event for event in found if event.kind == kind] for kind in missing}

    def standard(self, actor: int, resizes: bool) -> tuple[World, ActorTrack]:
        """An actor as the networks know one: at their rate, on a floor at zero and, if it `resizes`, 1.72 m tall."""
        world = World(float(self.scene.scales[actor]) if resizes else 1.0, self.scene.floor)
        return world, ActorTrack(world.to_standard(self._repaired[actor].resampled(FPS).positions))

    @cached_property
    def seconds(self) -> float:
        return len(self.scene) / self.fps

    def _overlaps(self) -> list[str]:
        trunks, notes = self.scene.joints[:, :, [sk.PELVIS, sk.SPINE3]], []
        for one, other in combinations(range(len(self)), 2):
            inside = (
                np.linalg.norm(trunks[:, one] - trunks[:, other], axis=-1).max(axis=1)
                < _INSIDE * self.scene.scales.min()
            )
            if inside[0] or inside.mean() > _INSIDE_SHARE:
                notes.append(
                    f"{self.called(one)} and {self.called(other)} stand inside each other at "
                    f"{inside.argmax() / self.fps:.1f} s, so their files probably do not share a world"
                )
        return notes


def checked_motions(actors: object) -> list[Motion]:
    """One motion or several, as a list."""
    motions: list[Any] = list(actors) if isinstance(actors, list | tuple) else [actors]
    if not 1 <= len(motions) <= MOST_ACTORS:
        raise AesopError(f"a shot takes 1 to {MOST_ACTORS} actors, not {len(motions)}")
    for motion in motions:
        if not isinstance(motion, Motion):
            raise AesopError(f"motion must come from aesop.read_motion, not be a {type(motion).__name__}")
        shaped = np.shape(motion.positions)[1:] == (22, 3) and len(motion) and motion.fps > 0
        if not (shaped and (np.abs(motion.positions) <= MAX_REACH).all()):
            raise AesopError(
                f"a motion needs a positive rate and (T, 22, 3) positions, each a number within {MAX_REACH:g} m"
            )
    return motions


def _named(motions: list[Motion], names: Sequence[str]) -> list[Motion]:
    if len(names) > len(motions):
        raise AesopError(f"there are {len(names)} names for {len(motions)} actor{'s' * (len(motions) > 1)}")
    if len({name.strip().casefold() for name in names}) < len(names):
        raise AesopError("two actors have the same name")
    return [replace(motion, name=name.strip()) for motion, name in zip(motions, names, strict=False)] + motions[
        len(names) :
    ]
