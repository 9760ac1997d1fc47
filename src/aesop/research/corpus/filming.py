"""Synthesised shots of a motion."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from aesop.directing.actors import Actors
from aesop.directing.layout import lay_out
from aesop.directing.proposals import cued_phases, partner_path
from aesop.directing.request import Request
from aesop.generation.human_features import LONGEST_CLIP
from aesop.generation.labels import labels_of
from aesop.generation.rig import LOG_DISTANCE, LOG_FOCAL, Rig, Traits, camera_to_rig, rig_to_camera
from aesop.generation.spec_cues import CuedPhase
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, interpolate, midrange
from aesop.geometry.body.motion import FPS, Motion
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import ShotSetup, Window
from aesop.research.corpus.describing import measured_traits
from aesop.research.corpus.looks import Look
from aesop.research.corpus.mirroring import mirrored_camera, mirrored_phase
from aesop.research.corpus.random_specs import caption_of, random_spec
from aesop.research.corpus.search import search
from aesop.research.corpus.shakes import Shakes
from aesop.research.corpus.shot_cost import ShotCost
from aesop.solving.take import Take
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import ShotSpec

_SHOTS_OF_A_WINDOW, _TRIES = 2, 3
_ASPECTS = {16 / 9: 10, 2.39: 2.5, 1.0: 2, 9 / 16: 3, 4 / 3: 1, 0.8: 0.5, 0.42: 0.3, 3.2: 0.3}
_PARTNER_PLACES = 2  # a second


@dataclass(frozen=True, eq=False)
class MadeShot:
    """Its window names motion 0."""

    window: Window
    aspect: float
    spec: ShotSpec
    phases: Sequence[CuedPhase]
    partner: Array | None
    camera: Camera
    traits: Traits

    @property
    def has_a_mirror_image(self) -> bool:
        return all(move.kind != "fly_by" for phase in self.spec.phases for move in phase.moves)

    def mirrored(self) -> "MadeShot":
        return replace(
            self,
            spec=replace(self.spec, phases=tuple(map(mirrored_phase, self.spec.phases))),
            phases=[replace(each, phase=mirrored_phase(each.phase)) for each in self.phases],
            partner=None if self.partner is None else self.partner * [-1, 1, 1],
            camera=mirrored_camera(self.camera),
            traits=replace(self.traits, shift=-self.traits.shift),
        )

    def setup(self, rng: random.Random) -> ShotSetup:
        return ShotSetup(
            self.window,
            self.aspect,
            caption_of(self.spec, rng),
            labels_of(self.spec),
            self.traits,
            self.window.frames,
            phases=[each.to_dict() for each in self.phases],
            partner=None if self.partner is None else self.partner.round(3).tolist(),
        )


def film(
    positions: Sequence[Array], shots: float, shakes: Shakes, rng: random.Random, house: Sequence[Look] = ()
) -> Iterator[MadeShot]:
    """About `shots` shots, to random specs and of random windows."""
    for _ in range(int(shots / _SHOTS_OF_A_WINDOW + rng.random())):
        seconds = rng.uniform(0.2, 1.5) if rng.random() < 0.03 else math.exp(rng.uniform(0.75, 2.65))
        frames = min(round(seconds * FPS), LONGEST_CLIP, len(positions[0]))
        window = Window(0, rng.randint(0, len(positions[0]) - frames), frames)
        filming = Filming([each[window.span] for each in positions], shakes, house)
        for _ in range(_SHOTS_OF_A_WINDOW):
            spec = random_spec(rng, frames / FPS, len(positions))
            if shot := filming.shot(spec, rng.choices(list(_ASPECTS), list(_ASPECTS.values()))[0], rng):
                yield replace(shot, window=window)


class Filming:
    """Shots of the whole of an actor's (T, 22, 3) positions, and of any partner's that follow."""

    def __init__(self, positions: Sequence[Array], shakes: Shakes, house: Sequence[Look] = ()) -> None:
        self.actors = Actors([Motion(each.astype(float), FPS, 0.0) for each in positions], None)
        self.cost, self.track, self.shakes, self.house = ShotCost(self.actors), ActorTrack(positions[0]), shakes, house

    def shot(self, spec: ShotSpec, aspect: float, rng: random.Random) -> MadeShot | None:
        """None unless one uncut shot does all that the spec asks."""
        layout = lay_out(Request(spec, aspect=aspect), self.actors, PromptReader)
        take, *later = layout.takes
        found = None if later or layout.notes else search(take, self.cost, rng, _TRIES, self.house)
        if not found or not found.filmed.seen or found.filmed.notes:
            return None
        first, camera = take.phases[0].phase, found.filmed.camera
        strength = first.shake or (found.look.shake if first.carry != "locked" else None)
        traits = measured_traits(camera, self.track, first.framing.target == "hands", shakes=bool(strength))
        if strength:
            channels = camera_to_rig(camera, self.track, replace(traits, shakes=False)).channels
            distance, focal = np.exp(midrange(channels)[[LOG_DISTANCE, LOG_FOCAL]])
            longer = max(found.look.lens, 1) if self.house else 1  # a hand is no steadier for the house's long lens
            shake = self.shakes.draw(rng, len(camera), strength, distance, longer / focal)
            camera = rig_to_camera(Rig(channels, shake, traits), self.track)
        cued = cued_phases(take, take.phases)
        return MadeShot(Window(0, 0, len(camera)), aspect, spec, cued, _partner(take), camera, traits)


def _partner(take: Take) -> Array | None:
    path, frames = partner_path(take, take.phases[0]), len(take.scene)
    return None if path is None else interpolate(path, np.linspace(0, frames - 1, 2 + _PARTNER_PLACES * frames // FPS))
