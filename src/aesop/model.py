"""A trained model: a sentence and some actors in, a shot out. `aesop.directing.draft` has the way between them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Unpack

from aesop.directing.actors import Actors, checked_motions
from aesop.directing.draft import Draft, draft_all
from aesop.directing.request import Prompt, Request, ShotOptions, action_seconds
from aesop.directing.stream import Stream
from aesop.generation.actors import Performance, perform, seconds_needed
from aesop.generation.networks import Networks
from aesop.geometry.body.motion import FPS, Motion
from aesop.geometry.set import Set
from aesop.shot import Shot
from aesop.spec.limits import USUAL_ACTION, check_prompt, check_range
from aesop.spec.reading import PromptReader
from aesop.spec.shot_spec import ShotSpec

_REMEMBERED_ACTORS = 4  # so that trying another camera repeats no other work


class Model:
    def __init__(self, networks: Networks) -> None:
        self.networks = networks
        self._performance = lru_cache(_REMEMBERED_ACTORS)(self._perform_one)

    @cached_property
    def reader(self) -> PromptReader:
        return PromptReader()

    def read(self, prompt: str, names: Sequence[str] = ()) -> ShotSpec:
        """What a camera prompt asks for. `names` are those of the actors."""
        check_prompt("camera", prompt)
        return self.reader.read(prompt, names)

    def camera(self, motion: Motion | Sequence[Motion], prompt: Prompt, **options: Unpack[ShotOptions]) -> Shot:
        """A camera for every frame of one motion or several, which are left as they are unless `fps` resamples them.

        `prompt` is a sentence, a `ShotSpec`, or beats that fill the motion. The options are intensity, seed, aspect,
        fps, guidance, raw, lens, sensor, pins, keep, set and names; see `aesop.directing.request.ShotOptions`.
        """
        return self.takes(checked_motions(motion), prompt, 1, **options)[0]

    def generate(
        self,
        action: str,
        prompt: Prompt,
        *,
        seconds: float | None = None,
        actor_seed: int | None = None,
        **options: Unpack[ShotOptions],
    ) -> Shot:
        """An actor who performs `action`, and a camera. Nothing asked of the camera changes the actor.

        By default it lasts as long as its beats, or else 6 s or what the actions need, and `actor_seed` is `seed`.
        """
        check_prompt("action", action)
        return self.takes(action, prompt, 1, seconds=seconds, actor_seed=actor_seed, **options)[0]

    def takes(
        self,
        actor: Motion | Sequence[Motion] | str,
        prompt: Prompt,
        count: int,
        *,
        seconds: float | None = None,
        actor_seed: int | None = None,
        **options: Unpack[ShotOptions],
    ) -> list[Shot]:
        """`count` shots of the same motions or described action, with the seeds from `seed` upwards, in one batch."""
        request, performed = Request(prompt, **options), {}
        check_range("takes", count)
        requests = [replace(request, seed=request.seed + number) for number in range(count)]
        if isinstance(actor, str):
            check_prompt("action", actor)
            seconds = action_seconds(seconds, request, seconds_needed(self.networks, actor))
            seed = request.seed if actor_seed is None else actor_seed
            check_range("actor_seed", seed)
            performed = {"action": actor, "seconds": float(seconds), "actor_seed": int(seed)}
            actor = self._performance(actor, seconds, seed, request.fps or FPS)
            actor = replace(actor, positions=actor.positions.copy())  # the caller's to change
        shots = [draft.shot() for draft in self.draft([(actor, each) for each in requests])]
        return [replace(shot, request=performed | shot.request) for shot in shots]

    def cover(
        self,
        actors: Motion | Sequence[Motion],
        prompt: str | ShotSpec | None = None,
        *,
        pace: float | None = None,
        bpm: float | None = None,
        first_beat: float | None = None,
        **options: Unpack[ShotOptions],
    ) -> Shot:
        """An edit of the scene, whose shots last about `pace` seconds and, with `bpm`, are cut on the beat.

        `prompt` sets the manner, such as "handheld". The options are those of `camera`, but for raw, pins and keep.
        `aesop.write_plan(edit, path)` writes the shots as a list, from which `camera` makes the same edit.
        """
        from aesop.directing.coverage import cover
        from aesop.directing.coverage.cuts import USUAL_PACE, Pacing

        pacing = Pacing(USUAL_PACE if pace is None else pace, bpm, first_beat or 0.0)
        request = self._guided(Request(prompt or ShotSpec(), **options))
        return cover(self.networks, self.reader, checked_motions(actors), request, pacing)

    def stream(
        self,
        prompt: str | ShotSpec,
        *,
        fps: float = 30.0,
        seconds: float = USUAL_ACTION,
        floor: float | None = None,
        intensity: float = 1.0,
        seed: int = 0,
        aspect: float | str = 16 / 9,
        lens: float | None = None,
        set: Set | None = None,
        actors: int = 1,
        names: Sequence[str] = (),
    ) -> Stream:
        """A camera for frames that arrive at `fps`, in which each prompt's moves take `seconds`.

        `floor` is the height of the ground; by default it is found under the actor's first frames.
        """
        for name, value in (("fps", fps), ("seconds", seconds), ("floor", floor or 0), ("actors", actors)):
            check_range(name, value)
        request = Request(prompt, intensity, seed, aspect, fps, lens=lens, set=set, names=names)
        if request.is_plan:
            check_prompt("camera", prompt)
        return Stream(self.networks, self.read, self._guided(request), max(actors, len(names)), seconds, floor)

    def perform(
        self, actions: Sequence[str], seconds: Sequence[float], seeds: Sequence[int], strict: bool = True
    ) -> list[Performance]:
        """Actors alone, in batches, for `draft`. Unless `strict`, an action that is not known is not refused."""
        return perform(self.networks, actions, seconds, seeds, FPS, strict)

    def draft(self, jobs: Sequence[tuple[Motion | Sequence[Motion], Request]]) -> list[Draft]:
        """Sample many requests in batches. Each draft then gives its shot."""
        casts: dict[tuple[object, ...], Actors] = {}
        prepared = []
        for actors, request in jobs:
            motions = checked_motions(actors)
            key = (*motions, request.fps, request.set, *request.names)
            if key not in casts:
                casts[key] = Actors(motions, request.fps, request.names, request.set)
            prepared.append((casts[key], self._guided(request)))
        return draft_all(self.networks, lambda: self.reader, prepared)

    def _perform_one(self, action: str, seconds: float, seed: int, fps: float) -> Performance:
        return perform(self.networks, [action], [seconds], [seed], fps)[0]

    def _guided(self, request: Request) -> Request:
        usual = self.networks.config.camera_sampler.guidance
        return replace(request, guidance=float(usual if request.guidance is None else request.guidance))
