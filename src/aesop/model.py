"""A trained model: a sentence and an actor in, a shot out."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import Unpack

from aesop.directing.asks import Asking, answer_all, ask_for
from aesop.directing.draft import Draft
from aesop.directing.request import Request, ShotOptions, action_seconds
from aesop.directing.scenes import Scene, lay_out
from aesop.directing.stream import Stream
from aesop.directing.subject import Subject
from aesop.errors import AesopError
from aesop.generation.actors import Performance, perform
from aesop.generation.cameras import encode_actor
from aesop.generation.networks import Networks
from aesop.generation.rig import Rig
from aesop.geometry.arrays import Array
from aesop.geometry.body.motion import FPS, Motion
from aesop.progress import with_progress
from aesop.shot import Shot
from aesop.spec.beat import Beat
from aesop.spec.limits import USUAL_ACTION, check_length, check_prompt, check_range

_REMEMBERED_ACTORS = 4  # so that trying another camera repeats no other work


class Model:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._performance = lru_cache(_REMEMBERED_ACTORS)(self._perform_one)

    def camera(self, motion: Motion, prompt: str | Sequence[Beat], **options: Unpack[ShotOptions]) -> Shot:
        """A camera for every frame of `motion`, which is left as it is unless `fps` resamples it.

        `prompt` is a sentence, or beats that fill the motion. The options are intensity, seed, aspect, fps, guidance,
        raw, lens, sensor, pins and keep; see `aesop.directing.request.ShotOptions`.
        """
        _check_motion(motion)
        return self.takes(motion, prompt, 1, **options)[0]

    def generate(
        self,
        action: str,
        prompt: str | Sequence[Beat],
        *,
        seconds: float | None = None,
        actor_seed: int | None = None,
        **options: Unpack[ShotOptions],
    ) -> Shot:
        """An actor who performs `action`, and a camera. Nothing asked of the camera changes the actor.

        By default it lasts as long as its beats, or else 6 s, and `actor_seed` is `seed`.
        """
        check_prompt("action", action)
        return self.takes(action, prompt, 1, seconds=seconds, actor_seed=actor_seed, **options)[0]

    def takes(
        self,
        actor: Motion | str,
        prompt: str | Sequence[Beat],
        count: int,
        *,
        seconds: float | None = None,
        actor_seed: int | None = None,
        **options: Unpack[ShotOptions],
    ) -> list[Shot]:
        """`count` shots of one motion or described action, with the seeds from `seed` upwards, in one batch."""
        request, performed = Request(prompt, **options), {}
        check_range("takes", count)
        requests = [replace(request, seed=request.seed + number) for number in range(count)]
        if isinstance(actor, str):
            check_prompt("action", actor)
            seconds, seed = action_seconds(seconds, request), request.seed if actor_seed is None else actor_seed
            check_range("actor_seed", seed)
            performed = {"action": actor, "seconds": float(seconds), "actor_seed": int(seed)}
            actor = self._performance(actor, seconds, seed, request.fps or FPS)
            actor = replace(actor, positions=actor.positions.copy())  # the caller's to change
        _check_motion(actor)
        drafts = self.draft([(actor, each) for each in requests])
        shots = [draft.shot(request.raw) for draft in with_progress("finishing", drafts, optional=True)]
        return [replace(shot, request=performed | shot.request) for shot in shots]

    def stream(
        self,
        prompt: str,
        *,
        fps: float = 30.0,
        seconds: float = USUAL_ACTION,
        floor: float | None = None,
        intensity: float = 1.0,
        seed: int = 0,
        aspect: float | str = 16 / 9,
        lens: float | None = None,
    ) -> Stream:
        """A camera for frames that arrive at `fps`, in which each move takes `seconds`.

        `floor` is the height of the ground; by default it is found under the actor's first frames.
        """
        check_prompt("camera", prompt)
        for name, value in (("fps", fps), ("seconds", seconds), ("floor", floor or 0)):
            check_range(name, value)
        return Stream(
            self.networks, self._guided(Request(prompt, intensity, seed, aspect, fps, lens=lens)), seconds, floor
        )

    def perform(self, actions: Sequence[str], seconds: Sequence[float], seeds: Sequence[int]) -> list[Performance]:
        """Actors alone, in batches, for `draft`."""
        return perform(self.networks, actions, seconds, seeds, FPS)

    def draft(self, jobs: Sequence[tuple[Motion, Request]]) -> list[Draft]:
        """Sample many requests in batches. Each draft gives its shot with the finish or without."""
        config, drafts = self.networks.config, []
        askings: dict[Scene, Asking] = {}
        rigs: dict[Scene, list[Rig]] = {}
        read = self.networks.read if config.reader else None
        subject_of, latents_of = cache(self._subject), cache(self._latents)
        for motion, request in jobs:
            subject, request = subject_of(motion, request.fps or motion.fps), self._guided(request)
            scenes, human = lay_out(request, subject, read), latents_of(subject)
            drafts.append(Draft(request, subject, scenes, rigs, config.name, read is not None))
            askings |= {s: ask_for(s, subject, human, config.stride, request) for s in scenes if not s.kept}
        moves = sum(len(scene.stretches) for scene in askings)
        rigs.update(zip(askings, answer_all(self.networks, list(askings.values()), moves), strict=True))
        return drafts

    def _perform_one(self, action: str, seconds: float, seed: int, fps: float) -> Performance:
        return perform(self.networks, [action], [seconds], [seed], fps)[0]

    def _subject(self, motion: Motion, fps: float) -> Subject:
        check_length(motion.seconds, fps)
        return Subject(motion.resampled(fps), resizes=self.networks.config.codec == "rig")

    def _latents(self, subject: Subject) -> Array:
        actor = subject.actor
        return actor.latents if isinstance(actor, Performance) else encode_actor(self.networks, subject.seen)

    def _guided(self, request: Request) -> Request:
        usual = self.networks.config.camera_sampler.guidance
        return replace(request, guidance=float(usual if request.guidance is None else request.guidance))


def _check_motion(motion: object) -> None:
    if not isinstance(motion, Motion):
        raise AesopError(f"motion must come from aesop.read_motion, not be a {type(motion).__name__}")
