"""A camera for motion that is still arriving."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from aesop.directing.arriving import ArrivingScene, checked_frames
from aesop.directing.live import LiveCamera
from aesop.directing.request import Request
from aesop.errors import AesopError
from aesop.generation.networks import Networks
from aesop.geometry.camera import Camera
from aesop.spec.limits import check_range
from aesop.spec.shot_spec import ShotSpec

_DELAY_SECONDS = 0.5
_NO_FRAMES = Camera(np.empty((0, 3)), np.empty((0, 3, 3)), np.empty(0))


class Stream:
    """Takes frames of a motion and returns their camera, `delay` frames later. `Model.stream` makes one."""

    def __init__(
        self,
        networks: Networks,
        read: Callable[[str, Sequence[str]], ShotSpec],
        request: Request,
        actors: int,
        seconds: float,
        floor: float | None,
    ) -> None:
        assert request.fps and isinstance(request.prompt, str | ShotSpec)
        self.delay = int(_DELAY_SECONDS * request.fps)  # frames by which the camera trails the motion
        self._read, self._request, self._actors = read, request, actors
        self._scene = ArrivingScene(actors, request.fps, self.delay, floor, request.set)
        self._live = LiveCamera(networks, request, self._scene, max(2, round(seconds * request.fps)))
        self._prompt: str | ShotSpec | None = None
        self._closed = False
        self.direct(request.prompt)

    @property
    def notes(self) -> list[str]:
        """What is not done of the prompt that is playing."""
        return self._live.notes

    def direct(self, prompt: str | ShotSpec | None = None, intensity: float | None = None) -> None:
        """Change the prompt, the intensity or both, from the next frame that is returned."""
        if intensity is not None:
            check_range("intensity", intensity)
        if prompt is not None and prompt != self._prompt:
            self._live.direct(prompt if isinstance(prompt, ShotSpec) else self._read(prompt, self._request.names))
            self._prompt = prompt
        if intensity is not None:
            self._live.intensity = intensity

    def push(self, positions: ArrayLike) -> Camera:
        """Add one (22, 3) frame or (N, 22, 3) frames, in metres with Y up. Returns the frames that are now ready.

        With several actors, a frame is (actors, 22, 3).
        """
        if self._closed:
            raise AesopError("the stream is closed")
        self._scene.add(checked_frames(positions, self._actors))
        return self._advance(self._scene.count - self.delay)

    def close(self) -> Camera:
        """End the stream. Returns the last `delay` frames, so that every frame pushed has its camera."""
        if self._closed or not self._scene.count:
            return _NO_FRAMES
        self._scene.end()
        self._closed = True
        return self._advance(self._scene.count)

    def _advance(self, until: int) -> Camera:
        cameras = [_NO_FRAMES]
        while self._live.frame < until:
            cameras.append(self._live.advance(until - self._live.frame))
        camera, fov_y = Camera.joined(cameras), self._request.fov_y
        return replace(camera, fov_y=np.full(len(camera), fov_y)) if fov_y else camera
