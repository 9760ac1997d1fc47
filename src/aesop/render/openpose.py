"""The actor as OpenPose's 18-point figure, in the colours that pose-conditioned models are trained on."""

from colorsys import hsv_to_rgb

import numpy as np
from PIL import Image, ImageDraw

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.io.exports.armature import Armature
from aesop.render.canvas import from_image
from aesop.render.viewport import NEAR, Viewport

# Points 2 to 13. Before them come the nose and the neck, and after them the right and left eye and ear.
_BODY = [
    sk.RIGHT_SHOULDER, sk.RIGHT_ELBOW, sk.RIGHT_WRIST, sk.LEFT_SHOULDER, sk.LEFT_ELBOW, sk.LEFT_WRIST,
    sk.RIGHT_HIP, sk.RIGHT_KNEE, sk.RIGHT_ANKLE, sk.LEFT_HIP, sk.LEFT_KNEE, sk.LEFT_ANKLE,
]  # fmt: skip
_FACE_POINTS = [0, 14, 15, 16, 17]
_FACE_OFFSETS = np.array(  # from the head joint, on the mannequin's face
    [(0, 0.045, 0.118), (-0.031, 0.077, 0.094), (0.031, 0.077, 0.094), (-0.08, 0.062, 0), (0.08, 0.062, 0)]
)
_FACE_NORMALS = unit(np.array([(0, 0, 1), (-0.5, 0, 1), (0.5, 0, 1), (-1, 0, 0), (1, 0, 0)]))
_HIDDEN_BEYOND = -0.35  # cosine to the camera past which the head hides a point, as it would from a detector
_LIMBS = np.array([
    (1, 2), (1, 5), (2, 3), (3, 4), (5, 6), (6, 7), (1, 8), (8, 9), (9, 10), (1, 11), (11, 12), (12, 13), (1, 0),
    (0, 14), (14, 16), (0, 15), (15, 17),
])  # fmt: skip
COLOURS = np.rint(255 * np.array([hsv_to_rgb(point / 18, 1, 1) for point in range(18)])).astype(int)
_LIMB_BRIGHTNESS = 0.6
_RADIUS = 4 / 512  # of the picture's shorter side
_CIRCLE = np.exp(2j * np.pi * np.arange(32) / 32)


def draw_pose(view: Viewport, rig: Armature, frame: int) -> Array:
    body, head = rig.positions[frame, _BODY], rig.rotations[frame, sk.HEAD]
    face = rig.positions[frame, sk.HEAD] + rig.scale * _FACE_OFFSETS @ head.T
    neck = rig.positions[frame, [sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]].mean(axis=0)
    points = view.homogeneous(np.vstack([face[0], neck, body, face[1:]]))
    shown = np.ones(len(points), dtype=bool)
    shown[_FACE_POINTS] = (_FACE_NORMALS @ head.T * unit(view.position - face)).sum(axis=1) > _HIDDEN_BEYOND

    image = Image.new("RGB", (view.width, view.height))
    draw, radius = ImageDraw.Draw(image), max(1.0, _RADIUS * min(image.size))
    limbs = np.flatnonzero(shown[_LIMBS].all(axis=1))
    ends, kept = view.clip(points[_LIMBS[limbs]], margin=4 * max(image.size))
    for (start, end), limb in zip(ends @ (1, 1j), limbs[kept], strict=True):
        direction = np.exp(1j * np.angle(end - start))
        ellipse = (start + end) / 2 + direction * (abs(end - start) / 2 * _CIRCLE.real + 1j * radius * _CIRCLE.imag)
        _fill(draw, ellipse, _LIMB_BRIGHTNESS * COLOURS[limb])
    for point in np.flatnonzero(shown & (points[:, 2] > NEAR)):
        centre = points[point, :2] @ (1, 1j) / points[point, 2]
        if abs(centre) < 2 * max(image.size):
            _fill(draw, centre + radius * _CIRCLE, COLOURS[point])
    return from_image(image)


def _fill(draw: ImageDraw.ImageDraw, outline: Array, colour: Array) -> None:
    """Fill a polygon whose corners are x + iy."""
    draw.polygon([(corner.real, corner.imag) for corner in outline.tolist()], tuple(colour.astype(int).tolist()))
