"""Nuke's camera channel file: frame, translation, rotation and vertical field of view, in degrees."""

from pathlib import Path

import numpy as np

from aesop.geometry.footage import Footage
from aesop.geometry.rotations import matrix_to_euler
from aesop.io.exports.options import Options
from aesop.io.exports.space import camera_in, file_space

ROTATION_ORDER = "ZXY"  # roll, then tilt, then pan: the default of a Nuke camera
FIRST_FRAME = 1


def write(shot: Footage, path: Path, options: Options) -> None:
    space = file_space(shot, options.space)
    camera = camera_in(space, shot.camera)
    frames = FIRST_FRAME + round(space.start * shot.fps) + np.arange(len(camera))
    columns = [frames, camera.position, matrix_to_euler(camera.matrix, ROTATION_ORDER), np.degrees(camera.fov_y)]
    np.savetxt(path, np.column_stack(columns), fmt=["%d"] + ["%.6f"] * 7, delimiter="\t")
