"""The look of a user's own shots, for the search to film the rest of the vocabulary in."""

import random
from dataclasses import replace

import numpy as np

from aesop.directing.choosing import FARTHEST_ASIDE
from aesop.generation.labels import OPEN, ShotLabels
from aesop.generation.rig import AZIMUTH, HEIGHT, LOG_DISTANCE, LOG_FOCAL, ROLL, Traits, camera_to_rig
from aesop.geometry import measures
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import azimuth, wrap
from aesop.geometry.body import head
from aesop.geometry.camera import Camera
from aesop.research.corpus.looks import Look, level_height, usual_half_frame
from aesop.research.judge import shakiness

_HEAVY_SHAKE = np.radians(0.3)  # as `shakiness` measures it
_SIZE_RANGE = (0.4, 12.0)  # metres
_KEPT_LOOKS = 200


class HouseLook:
    def __init__(self) -> None:
        self.shots: list[tuple[Look, set[str]]] = []  # each look, and the parts of it that its caption asked for

    def __bool__(self) -> bool:
        return bool(self.shots)

    def add(self, camera: Camera, track: ActorTrack, aspect: float, labels: ShotLabels, traits: Traits) -> None:
        usual = np.median(camera_to_rig(camera, track, traits).channels, axis=0)
        size = float(np.clip(np.median(measures.frame_heights(camera, track.positions)), *_SIZE_RANGE))
        eyes, heavy = head.beyond_head(track.positions, head.EYES), shakiness(camera, track.fps) > _HEAVY_SHAKE
        above = np.median(camera.position[:, 1]) - level_height(float(np.median(eyes[:, 1])), size)
        look = Look(
            size=size,
            lens=usual_half_frame(size, aspect) * float(np.exp(usual[LOG_FOCAL])),
            elevation=float(np.arcsin(np.clip(above / np.hypot(usual[HEIGHT], np.exp(usual[LOG_DISTANCE])), -1, 1))),
            roll=float(usual[ROLL]),
            view=float(wrap(usual[AZIMUTH] + track.heading - azimuth(track.mean_facing))),
            side=float(np.clip(-traits.shift / (size * aspect / 2), -FARTHEST_ASIDE, FARTHEST_ASIDE)),
            shake=None if not traits.shakes else "heavy" if heavy else "light",
        )
        asked = {
            "size": labels.sets_size,
            "lens": labels.lens != OPEN,
            "elevation": labels.angle not in (OPEN, "dutch"),
            "roll": labels.angle == "dutch",
            "view": labels.view != OPEN,
            "side": labels.placement != OPEN,
            "shake": labels.shake != OPEN,
        }
        self.shots.append((look, {name for name, said in asked.items() if said}))

    def looks(self, rng: random.Random) -> list[Look]:
        """A sample of the shots' looks. What one caption asked for is no habit, unless every caption asks."""
        habits = {
            name: [getattr(look, name) for look, said in self.shots if name not in said] for name in vars(Look(1.0))
        }
        return [
            replace(look, **{name: rng.choice(habits[name]) for name in sorted(said) if habits[name]})
            for look, said in rng.choices(self.shots, k=_KEPT_LOOKS)
        ]
