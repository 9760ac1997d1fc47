"""The frames, rate and size that video models take, and a shot made to fit them."""

from dataclasses import dataclass, replace

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Footage

POSE_RADIUS = 4 / 512  # of a joint in OpenPose's pictures, over their shorter side
_SAME_SHAPE = 1.03  # a ratio of aspects; 16:9 is this near to 832×480, and loaders crop the one to the other


@dataclass(frozen=True)
class VideoPreset:
    sides: tuple[int, int]  # pixels along the longer and the shorter side
    frames: int = 81
    fps: int = 16
    frame_step: int = 4  # the model encodes the first frame alone, and the rest in groups of this many
    pose_radius: float = POSE_RADIUS
    swaps_red_and_blue: bool = False  # in the pose

    def size(self, aspect: float) -> tuple[int, int]:
        long, short = self.sides
        return (long, short) if aspect >= 1 else (short, long)

    def fit(self, shot: Footage, frames: int | None) -> Footage:
        """The model's clip, which holds the whole shot undistorted, and at its own speed unless `frames` is given."""
        if frames is not None:
            at = np.linspace(0, len(shot.actor) - 1, frames)
        elif (len(shot.actor) - 1) / shot.fps <= self.frames / self.fps:
            at = np.minimum(np.arange(self.frames) * shot.fps / self.fps, len(shot.actor) - 1)
        else:
            whole = 1 + self.frame_step * round(shot.actor.seconds * self.fps / self.frame_step)
            raise AesopError(
                f"the shot lasts {shot.actor.seconds:.2f} s, and the model makes {self.frames / self.fps:.2f} s; film "
                f"less of it, or give --frames {self.frames} to speed it up or --frames {whole} for a longer clip"
            )
        shot, (width, height) = shot.sampled(at, self.fps), self.size(shot.aspect)
        excess, camera = shot.aspect * height / width, shot.camera
        fov_y = 2 * np.arctan(np.tan(camera.fov_y / 2) * excess) if excess > _SAME_SHAPE else camera.fov_y
        return replace(shot, camera=Camera(camera.position, camera.matrix, fov_y), aspect=width / height)

    def additions(self, shot: Footage, frames: int | None) -> list[str]:
        """What `fit` adds to the shot or changes in it, in words."""
        notes, (width, height) = [], self.size(shot.aspect)
        seconds, clip_seconds = shot.actor.seconds, (frames or self.frames) / self.fps
        if abs(clip_seconds - seconds) * self.fps > self.frame_step / 2:
            held = f"its last frame is held until {clip_seconds:.2f} s (--frames {self.frames} slows it down instead)"
            retimed = f"it plays at {seconds / clip_seconds:.2g}× its speed"
            notes.append(f"the shot lasts {seconds:.2f} s, so {retimed if frames else held}")
        if not 1 / _SAME_SHAPE <= shot.aspect * height / width <= _SAME_SHAPE:
            own = f"{min(width, height * shot.aspect):.0f}×{min(height, width / shot.aspect):.0f}"
            notes.append(f"the shot's frame is the middle {own} pixels of the model's {width}×{height}")
        return notes


_WAN = {"": VideoPreset((832, 480)), "-720p": VideoPreset((1280, 720))}
PRESETS = {f"wan{ending}": wan for ending, wan in _WAN.items()} | {
    f"vace{ending}": replace(wan, pose_radius=4 / 1024, swaps_red_and_blue=True) for ending, wan in _WAN.items()
}
