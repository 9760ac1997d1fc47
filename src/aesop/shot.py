"""A camera together with the actor that it films."""

from dataclasses import dataclass, field
from typing import Any

from aesop.body.motion import Motion
from aesop.camera.track import Camera


@dataclass(frozen=True, eq=False)
class Shot:
    """One camera pose for every frame of `actor`."""

    camera: Camera
    actor: Motion
    aspect: float  # width over height
    request: dict[str, Any] = field(default_factory=dict)  # prompt, action, intensity, guidance, raw
    seed: int | None = None
    model: str = ""
    notes: tuple[str, ...] = ()  # what the finish changed, and what of the request could not be met

    @property
    def fps(self) -> float:
        return self.actor.fps
