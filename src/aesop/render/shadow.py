"""An actor's soft shadow on the floor."""

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.io.exports.armature import Armature
from aesop.render.canvas import blended, pack
from aesop.render.compiled import compiled
from aesop.render.lines import polyline
from aesop.render.props import FLOOR_HEIGHT
from aesop.render.viewport import Viewport

# Bones as chains of blobs: the two joints, the radius in metres, and how many blobs.
_BONES = (
    (sk.PELVIS, sk.SPINE2, 0.13, 3), (sk.SPINE2, sk.NECK, 0.14, 3),
    (sk.LEFT_HIP, sk.LEFT_KNEE, 0.07, 6), (sk.RIGHT_HIP, sk.RIGHT_KNEE, 0.07, 6),
    (sk.LEFT_KNEE, sk.LEFT_ANKLE, 0.05, 8), (sk.RIGHT_KNEE, sk.RIGHT_ANKLE, 0.05, 8),
    (sk.LEFT_SHOULDER, sk.LEFT_ELBOW, 0.045, 5), (sk.RIGHT_SHOULDER, sk.RIGHT_ELBOW, 0.045, 5),
    (sk.LEFT_ELBOW, sk.LEFT_WRIST, 0.04, 5), (sk.RIGHT_ELBOW, sk.RIGHT_WRIST, 0.04, 5),
)  # fmt: skip
# Blobs that ride on one joint: the joint, the offset from it, and the radius.
_RIDERS = (
    *((sk.HEAD, (0, y, 0.01), 0.085) for y in (0.04, 0.11)),
    *((foot, (0, 0, z), 0.052) for foot in (sk.LEFT_FOOT, sk.RIGHT_FOOT) for z in (-0.14, -0.09, -0.04, 0.01)),
    *((wrist, (x, 0, 0), 0.045) for wrist, x in ((sk.LEFT_WRIST, 0.08), (sk.RIGHT_WRIST, -0.08))),
)
_TEXELS, _BAND = 160, 8
_PENUMBRA = 0.025  # metres of blur for each metre above the floor
_CONTACT_HEIGHT = 0.12  # metres over which the dark patch under a limb fades as it lifts
_DARKEST = 0.55  # share of the floor's tone that the deepest shadow takes
_COLOUR = int(pack((22, 27, 40)))
_MAX_SAMPLES = 30_000  # a shadow that fills more pixels is soft enough to be interpolated from fewer
_MAX_STRIDE = 8  # pixels along a row between samples


class Shadow:
    """One frame's shadow, as a picture of the floor that any view can look at."""

    def __init__(self, armature: Armature, frame: int, floor: float, sun: Array) -> None:
        centres, radii = _blobs(armature, frame)
        heights = np.maximum(centres[:, 1] - floor, 0)
        below = centres[:, ::2]
        cast = below - heights[:, None] * sun[::2] / sun[1]
        contact = np.exp(-np.maximum(heights - radii, 0) / (_CONTACT_HEIGHT * armature.scale))
        blur = np.hypot(0.62 * radii, _PENUMBRA * heights)
        spots, sigmas = np.concatenate([cast, below]), np.concatenate([blur, 0.8 * radii + 0.3 * heights])
        strengths = np.concatenate([0.6 * (0.62 * radii / blur) ** 1.5, 0.4 * contact])
        matters = strengths > 0.004
        matters[: len(cast)] = True
        spots, sigmas, strengths = spots[matters], sigmas[matters, None], strengths[matters, None]

        low, high = (spots - 3 * sigmas).min(axis=0), (spots + 3 * sigmas).max(axis=0)
        texel = (high - low) / _TEXELS
        grid = low[:, None, None] + (np.arange(_TEXELS) + 0.5) * texel[:, None, None]
        offsets = (grid - spots.T[..., None]).astype(np.float32) / sigmas.astype(np.float32)
        along_x, along_z = np.exp(-0.5 * np.minimum(offsets**2, 60))
        # In bands too small to wake BLAS's threads, which would spin on the cores that draw and encode.
        bands = np.ascontiguousarray(along_z.T).reshape(-1, _BAND, len(spots))
        density = (bands @ (along_x * strengths.astype(np.float32))).reshape(_TEXELS, _TEXELS)
        self._darkness = 256 * _DARKEST * (1 - np.exp(-density))
        self._origin = np.array([low[0], floor, low[1]])
        self._texel_axes = np.array([[texel[0], 0, 0], [0, 0, texel[1]]])

    def darken(self, canvas: Array, set_inverse_depth: Array, view: Viewport) -> None:
        eye = view.position[1] - self._origin[1]
        if eye <= 0:
            return
        box = self._box(view)
        if box is None:
            return
        left, top, right, bottom = box
        stride = int(np.ceil((right - left) * (bottom - top) / _MAX_SAMPLES))
        texel_to_pixel = np.column_stack([view.projection @ self._texel_axes.T, view.homogeneous(self._origin)])
        to_texel, slack = np.linalg.inv(texel_to_pixel), eye / max(eye - FLOOR_HEIGHT, eye / 2)
        _darken(canvas, set_inverse_depth, slack, self._darkness, to_texel, box, min(stride, _MAX_STRIDE))

    def _box(self, view: Viewport) -> tuple[int, int, int, int] | None:
        """Left, top, right and bottom of the pixels that can see the shadow."""
        outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * _TEXELS
        points = view.homogeneous(self._origin + outline @ self._texel_axes)
        size = np.array([view.width, view.height])
        # Clipping to a far larger picture keeps the edges of a shadow that surrounds the real one.
        pixels = view.clip(polyline(points), margin=1e9)[0].reshape(-1, 2)
        if not len(pixels):
            return None
        low, high = (np.clip(bound, 0, size).astype(int) for bound in (pixels.min(axis=0), pixels.max(axis=0) + 1))
        return (*low.tolist(), *high.tolist()) if (high > low).all() else None


@compiled
def _darken(
    canvas: Array, set_inverse_depth: Array, slack: float, darkness: Array, to_texel: Array, box: tuple, stride: int
) -> None:
    """Shade by the 256ths that `darkness` holds, looked up at every `stride`th pixel of a row.

    A part of the set that is over `slack` times as near as the floor is left alone.
    """
    left, top, right, bottom = box
    for y in range(top, bottom):
        before = 0.0
        for x in range(left, right + stride, stride):
            inverse_depth = to_texel[2, 0] * (x + 0.5) + to_texel[2, 1] * (y + 0.5) + to_texel[2, 2]
            u = (to_texel[0, 0] * (x + 0.5) + to_texel[0, 1] * (y + 0.5) + to_texel[0, 2]) / inverse_depth - 0.5
            v = (to_texel[1, 0] * (x + 0.5) + to_texel[1, 1] * (y + 0.5) + to_texel[1, 2]) / inverse_depth - 0.5
            here = 0.0
            # The same map also lands rays that rise, on the floor behind the camera.
            if inverse_depth > 0 and 0 <= u < _TEXELS - 1 and 0 <= v < _TEXELS - 1:
                i, j = int(v), int(u)
                near = darkness[i, j] + (u - j) * (darkness[i, j + 1] - darkness[i, j])
                far = darkness[i + 1, j] + (u - j) * (darkness[i + 1, j + 1] - darkness[i + 1, j])
                here = near + (v - i) * (far - near)
            if x > left and before + here > 1:
                rise = (here - before) / stride
                for column in range(max(x - stride, 0), min(x, right)):
                    if set_inverse_depth[y, column] <= slack * inverse_depth:
                        canvas[y, column] = blended(canvas[y, column], _COLOUR, int(before))
                    before += rise
            before = here


def _blobs(armature: Armature, frame: int) -> tuple[Array, Array]:
    """(N, 3) centres and (N,) radii."""
    positions, rotations = armature.positions[frame], armature.rotations[frame]
    along_bones = _BONE_WEIGHTS @ positions
    riding = positions[_RIDER_JOINTS] + armature.scale * (rotations[_RIDER_JOINTS] @ _RIDER_OFFSETS[..., None])[..., 0]
    return np.concatenate([along_bones, riding]), armature.scale * _RADII


_BONE_WEIGHTS = np.concatenate([np.linspace(np.eye(22)[a], np.eye(22)[b], n, endpoint=False) for a, b, _, n in _BONES])
_RIDER_JOINTS, _RIDER_OFFSETS, _RIDER_RADII = map(np.array, zip(*_RIDERS, strict=True))
_RADII = np.concatenate([*([radius] * count for _, _, radius, count in _BONES), _RIDER_RADII])
