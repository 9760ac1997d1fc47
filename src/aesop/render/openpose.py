"""The actors as OpenPose's 18-point figures, in the colours that pose-conditioned models are trained on."""

from colorsys import hsv_to_rgb
from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from aesop.geometry.arrays import Array, unit
from aesop.geometry.body import skeleton as sk
from aesop.geometry.footage import Footage
from aesop.io.exports.presets import POSE_RADIUS, VideoPreset
from aesop.render.canvas import from_image
from aesop.render.chunks import chunked
from aesop.render.figure import Figure, far_to_near, figures_of
from aesop.render.surfaces import nearest_surfaces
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
_FINEST_RADIUS = 3  # pixels; thinner sticks are drawn at twice the size and reduced
_COVER_HEIGHT = 240  # pixels, of the picture that tells what hides a point
# A detector sees past a bar or an arm, so a point is hidden only if these places about it, in metres, all are.
_AROUND = 0.07 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
_COVER_GAP = 0.12  # metres in front of a joint, within which a surface is what it rests on
_CIRCLE = np.exp(2j * np.pi * np.arange(32) / 32)


class PosePass:
    def __init__(self, shot: Footage, preset: VideoPreset | None = None) -> None:
        self._figures, self._set = figures_of(shot.actors), chunked(shot.set)
        self._radius = preset.pose_radius if preset else POSE_RADIUS
        self._colours = COLOURS[:, ::-1] if preset and preset.swaps_red_and_blue else COLOURS

    def picture(self, view: Viewport, frame: int) -> Array:
        figures, radius = self._figures, max(1.0, self._radius * min(view.width, view.height))
        small = replace(view, width=round(view.width * _COVER_HEIGHT / view.height), height=_COVER_HEIGHT)
        cover = nearest_surfaces(small, frame, figures, self._set) if self._set or len(figures) > 1 else None
        factor = 2 if radius < _FINEST_RADIUS else 1
        large = replace(view, width=factor * view.width, height=factor * view.height)
        image = Image.new("RGB", (large.width, large.height))
        for index in far_to_near(figures, view, frame):
            points, shown = _keypoints(figures[index], view, frame)
            if cover:
                shown &= ~_is_covered(points, small, cover[0] != index + 1, cover[1], figures[index].armature.scale)
            self._draw(image, large, large.homogeneous(points), shown, factor * radius)
        return from_image(image.reduce(factor))

    def _draw(self, image: Image.Image, view: Viewport, points: Array, shown: Array, radius: float) -> None:
        draw, limbs = ImageDraw.Draw(image), np.flatnonzero(shown[_LIMBS].all(axis=1))
        ends, kept = view.clip(points[_LIMBS[limbs]], margin=4 * max(image.size))
        for (start, end), limb in zip(ends @ (1, 1j), limbs[kept], strict=True):
            ellipse = abs(end - start) / 2 * _CIRCLE.real + 1j * radius * _CIRCLE.imag
            outline = (start + end) / 2 + np.exp(1j * np.angle(end - start)) * ellipse
            _fill(draw, outline, _LIMB_BRIGHTNESS * self._colours[limb])
        for point in np.flatnonzero(shown & (points[:, 2] > NEAR)):
            centre = points[point, :2] @ (1, 1j) / points[point, 2]
            if abs(centre) < 2 * max(image.size):
                _fill(draw, centre + radius * _CIRCLE, self._colours[point])


def _keypoints(figure: Figure, view: Viewport, frame: int) -> tuple[Array, Array]:
    """The (18, 3) points in the world, and (18,) which of them the actor's own head lets a detector find."""
    joints, head = figure.armature.positions[frame], figure.armature.rotations[frame, sk.HEAD]
    face = joints[sk.HEAD] + figure.armature.scale * _FACE_OFFSETS @ head.T
    points = np.vstack([face[0], joints[[sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]].mean(axis=0), joints[_BODY], face[1:]])
    shown, facing = np.ones(len(points), bool), (_FACE_NORMALS @ head.T * unit(view.position - face)).sum(axis=1)
    shown[_FACE_POINTS] = (facing > _HIDDEN_BEYOND) & ~figure.own_views(view.position, frame)
    return points, shown


def _is_covered(points: Array, view: Viewport, is_other: Array, inverse_depth: Array, scale: float) -> Array:
    """(N,) whether something that `is_other` hides each point. One out of the picture is judged at its border."""
    x, y, depth = np.moveaxis(view.homogeneous(points[:, None] + scale * _AROUND @ view.matrix.T[:2]), -1, 0)
    depth = np.maximum(depth, NEAR)
    pixels = np.clip(y / depth, 0, view.height - 1).astype(int), np.clip(x / depth, 0, view.width - 1).astype(int)
    return (is_other[pixels] & (inverse_depth[pixels] * (depth - _COVER_GAP * scale) > 1)).all(axis=1)


def _fill(draw: ImageDraw.ImageDraw, outline: Array, colour: Array) -> None:
    """Fill a polygon whose corners are x + iy."""
    draw.polygon([(corner.real, corner.imag) for corner in outline.tolist()], tuple(colour.astype(int).tolist()))
