"""The RealEstate10K text that CameraCtrl and other video models take as a camera path."""

from pathlib import Path

import numpy as np

from aesop.geometry.footage import Footage
from aesop.geometry.rotations import TO_OPENCV
from aesop.io.exports.options import Options
from aesop.io.exports.space import camera_in, file_space

# The loaders of Wan and CameraCtrl take the intrinsics as shares of a frame of this shape that just covers the picture.
_LOADERS_ASPECT = 16 / 9


def write(shot: Footage, path: Path, options: Options) -> None:
    """A row is microseconds, the intrinsics fx fy cx cy, two zeros, and a 3×4 world-to-camera matrix."""
    camera = camera_in(file_space(shot, options.space), shot.camera)
    microseconds = np.round(np.arange(len(camera)) * 1e6 / shot.fps)
    fy = 0.5 / np.tan(camera.fov_y / 2) / max(1, shot.aspect / _LOADERS_ASPECT)
    centre_and_distortion = np.tile([0.5, 0.5, 0, 0], (len(camera), 1))
    rotation = TO_OPENCV @ camera.matrix.swapaxes(1, 2)
    world_to_camera = np.concatenate([rotation, -rotation @ camera.position[:, :, None]], axis=2).reshape(-1, 12)
    rows = np.column_stack([microseconds, fy / _LOADERS_ASPECT, fy, centre_and_distortion, world_to_camera])
    np.savetxt(path, rows, fmt=["%d"] + ["%.9f"] * 18, header="aesop", comments="")  # loaders skip the first line
