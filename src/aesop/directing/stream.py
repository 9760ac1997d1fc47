"""A camera for motion that is still arriving."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from aesop.directing.asks import Ask, answer, played
from aesop.directing.continuity import carried_on
from aesop.directing.reading import Reading
from aesop.directing.request import Request
from aesop.directing.scenes import fixed_fov
from aesop.directing.subject import Subject
from aesop.errors import AesopError
from aesop.generation.cameras import encode_actor
from aesop.generation.labels import ShotLabels
from aesop.generation.networks import Networks
from aesop.generation.rig import AZIMUTH, LOG_DISTANCE, LOG_FOCAL, Rig
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import GROUND, Array, back_and_forth
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion, World
from aesop.geometry.camera import Camera
from aesop.geometry.footage import MAX_REACH
from aesop.io.readers.world import estimate_floor
from aesop.solving.finish import finish, settled
from aesop.solving.live import LiveCamera
from aesop.solving.moves import shake_tapered, started_at
from aesop.spec.limits import check_prompt, check_range

_STATURES = (0.3, 6.0)  # metres; anything else is in another unit
_PACE_SECONDS = 1.0  # of the latest frames, which give the speed of a forecast
_STANDING = 0.4  # m/s, under which an actor is forecast to stay
_TIGHT = 1.7  # metres of frame height, under which the aim stays on an actor who may do anything
_DIAL_SECONDS = 1.0  # at the least, between two changes of intensity, so that a dragged slider costs little
_NO_FRAMES = Camera(np.empty((0, 3)), np.empty((0, 3, 3)), np.empty(0))


class Stream:
    """Takes frames of a motion and returns their camera, `delay` frames later. `Model.stream` makes one."""

    def __init__(self, networks: Networks, request: Request, seconds: float, floor: float | None) -> None:
        assert request.fps
        if not (networks.config.reader and networks.config.codec == "rig"):
            raise AesopError(f"the {networks.config.name} model cannot stream; the compact preset can")
        self._networks, self._request, self._floor = networks, request, floor
        self._live = LiveCamera(request.fps, request.ratio)
        self._move_frames = max(2, round(seconds * request.fps))
        self._frames = np.empty((0, 22, 3))  # as given until the world is known, and in standard space after
        self._world: World | None = None
        self._ask: Ask | None = None
        self._reading = Reading()
        self._played = 0  # frames of the present move
        self._closed = False
        self.direct(str(request.prompt))

    @property
    def delay(self) -> int:
        """The frames by which the camera trails the motion: at most half a second's."""
        return self._live.ahead

    def direct(self, prompt: str | None = None, intensity: float | None = None) -> None:
        """Change the prompt, the intensity or both, from the next frame that is returned."""
        if prompt is not None:
            check_prompt("camera", prompt)
            self._networks.read(prompt)  # so that a prompt which cannot be read fails here, and changes nothing
        if intensity is not None:
            check_range("intensity", intensity)
        given = {"prompt": prompt, "intensity": intensity}
        self._request = replace(self._request, **{k: v for k, v in given.items() if v is not None})  # type: ignore[arg-type]

    def push(self, positions: ArrayLike) -> Camera:
        """Add one (22, 3) frame or (N, 22, 3) frames, in metres with Y up. Returns the frames that are now ready."""
        if self._closed:
            raise AesopError("the stream is closed")
        frames = _checked(positions)
        frames = np.concatenate([self._frames, self._world.to_standard(frames) if self._world else frames])
        if not self._world and len(frames) > self.delay:
            frames = self._opened(frames)
        self._frames = frames
        return self._advance()

    def close(self) -> Camera:
        """End the stream. Returns the last `delay` frames, so that every frame pushed has its camera."""
        if self._closed or not len(self._frames):
            return _NO_FRAMES
        frames = self._frames if self._world else self._opened(self._frames)
        self._frames, self._closed = np.concatenate([frames, _forecast(frames, self.delay, self._live.fps)]), True
        return self._advance()

    def _opened(self, frames: Array) -> Array:
        """The first frames in standard space, behind a made-up past. Only those within the first look-ahead decide."""
        first, fps = frames[: self.delay + 1], self._live.fps
        motion = Motion(first, fps, estimate_floor(first) if self._floor is None else self._floor)
        if not _STATURES[0] < motion.stature < _STATURES[1]:
            raise AesopError(f"the actor is {motion.stature:.3g} tall; a stream takes positions in metres")
        self._world = World.of(motion)
        past = _forecast(self._world.to_standard(first)[::-1], self._live.behind, fps)[::-1]
        return np.concatenate([past, self._world.to_standard(frames)])

    def _advance(self) -> Camera:
        live, cameras = self._live, []
        window = live.behind + 1 + live.ahead
        if not self._world or len(self._frames) < window:
            return _NO_FRAMES
        for start in range(len(self._frames) - window + 1):
            live.see(self._frames[start : start + window])
            self._keep_up()
            cameras.append(live.shoot())
            self._played += 1
        self._frames = self._frames[1 - window :].copy()
        camera = Camera.joined(cameras)
        camera = replace(camera, position=self._world.from_standard(camera.position))
        return replace(camera, fov_y=np.full(len(camera), fov)) if (fov := fixed_fov(self._request)) else camera

    def _keep_up(self) -> None:
        """Plan again if the request has changed, or if the actor is about to walk into the camera."""
        ask, request, live = self._ask, self._request, self._live
        if ask is None or ask.prompt != request.prompt:
            self._start_move()
        elif ask.request.intensity != request.intensity and live.clock >= _DIAL_SECONDS * live.fps:
            if self._played < self._move_frames or live.orbits:
                self._turn_dial(ask)
            else:
                self._start_move()
        elif live.in_the_way():
            rest = _from(live.rig, live.clock)
            self._carry_on(replace(rest, traits=replace(rest.traits, follows=True, locked=False)))

    def _start_move(self) -> None:
        networks, request, live, earlier = self._networks, self._request, self._live, self._ask
        prompt, subject = str(request.prompt), Subject(Motion(self._coming(), live.fps))
        self._reading = Reading.of(networks.read(prompt), self._reading, request)
        brief, reframes = self._reading.brief, self._reading.reframes
        human, number = encode_actor(networks, subject.seen), earlier.number + 1 if earlier else 0
        ask = Ask(subject.seen, slice(0, len(subject.seen)), human, prompt, brief, request.intensity, number, request)
        rig, track = self._sample(ask), ActorTrack(subject.actor.positions, live.fps)
        if brief.carry not in ("locked", "swivel"):
            tight = 2 * np.exp(rig.middle[LOG_DISTANCE] - rig.middle[LOG_FOCAL]) < _TIGHT
            rig = replace(rig, traits=replace(rig.traits, follows=True, swivels=rig.traits.swivels or tight))
        if earlier:
            if not reframes - {"view"}:
                rig = replace(rig, traits=replace(rig.traits, shift=live.rig.traits.shift))
            rig = carried_on(rig, live.start_for(rig.traits, track), brief, reframes, request.ratio)
        rig = finish(shake_tapered(rig, live.fps, True, False), track, request.ratio, request.lens is None)[0]
        live.begin(rig, track, _orbits(brief))
        self._played = 0

    def _turn_dial(self, ask: Ask) -> None:
        """Sample the rest of the move again, with the tokens that have been played as known context."""
        rig = self._sample(replace(ask, intensity=self._request.intensity, request=self._request))
        self._carry_on(replace(_from(rig, self._played), traits=self._live.rig.traits))

    def _carry_on(self, rig: Rig) -> None:
        track = ActorTrack(self._coming(), self._live.fps)
        self._live.begin(started_at(rig, self._live.start_for(rig.traits, track)), track, self._live.orbits)

    def _sample(self, ask: Ask) -> Rig:
        (reply,) = answer(self._networks, [ask])
        self._ask = ask
        rig = settled(played(reply.rig, ask.brief, self._move_frames, self._live.fps, ask.request), self._live.fps)
        if not _orbits(ask.brief):
            return rig
        channels, middle = rig.channels.copy(), max(1, int(_orbit_middle(ask.brief) * self._move_frames))
        pace = channels[middle, AZIMUTH] - channels[middle - 1, AZIMUTH]
        channels[middle:, AZIMUTH] = channels[middle, AZIMUTH] + pace * np.arange(len(channels) - middle)
        return replace(rig, channels=channels)

    def _coming(self) -> Array:
        """A move's length of frames from the present one: those that have arrived, then a forecast."""
        live = self._live
        ahead = _forecast(live.frames, self._move_frames, live.fps, _STANDING)
        return np.concatenate([live.frames[live.behind :], ahead])[: self._move_frames]


def _orbits(brief: ShotLabels) -> bool:
    return ShotLabels(brief.parts[-1:]).uses("arc")


def _orbit_middle(brief: ShotLabels) -> float:
    """The share of a move after which its last part is at full pace."""
    return 1 - 0.5 / len(brief.parts)


def _from(rig: Rig, frame: int) -> Rig:
    """What is left of a move; at least its last step."""
    return replace(rig, channels=rig.channels[min(frame, len(rig.channels) - 2) :])


def _forecast(frames: Array, count: int, fps: float, slowest: float = 0.0) -> Array:
    """`count` frames to follow `frames`: their poses played back and forth, carried on at their latest velocity."""
    ground = frames[:, sk.PELVIS] * GROUND
    latest = ground[-max(2, round(_PACE_SECONDS * fps)) :]
    velocity = (latest[-1] - latest[0]) / max(len(latest) - 1, 1)
    velocity *= np.linalg.norm(velocity) * fps >= slowest
    steps = np.arange(1, count + 1)
    poses = (frames - ground[:, None])[::-1][back_and_forth(steps, len(frames))]
    return np.asarray(poses + (ground[-1] + steps[:, None] * velocity)[:, None])


def _checked(positions: ArrayLike) -> Array:
    try:
        frames = np.array(positions, dtype=float, ndmin=3)
    except (TypeError, ValueError):
        raise AesopError(f"a stream takes arrays of joint positions, not a {type(positions).__name__}") from None
    if frames.shape[1:] != (22, 3):
        raise AesopError(f"a stream takes frames of shape (22, 3) or (N, 22, 3), not {np.shape(positions)}")
    if not (np.abs(frames) <= MAX_REACH).all():
        raise AesopError(f"a frame holds a position that is not a number within {MAX_REACH:g} m of the origin")
    return frames
