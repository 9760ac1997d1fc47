"""The figure that stands for the actor, in scene files and in pictures alike.

Lengths are metres on a figure of the rest stature. A profile lists sections as `mesh.loft` takes them, and its corners
are rounded off, so the surface passes a little inside the numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import Array, ease
from aesop.geometry.body import skeleton as sk
from aesop.geometry.rotations import swing
from aesop.io.exports.armature import SOLE, Armature
from aesop.io.exports.mesh import Colour, Mesh, azimuths, loft, rounded

COLOURS: dict[str, Colour] = {
    "skin": (240, 206, 172),
    "hair": (74, 54, 46),
    "lips": (178, 112, 94),
    "shirt": (232, 106, 58),
    "trousers": (66, 84, 122),
    "white": (250, 248, 243),
}
SKIN, HAIR, LIPS, SHIRT, TROUSERS, WHITE = range(len(COLOURS))
# Skin, hair, lips, shirt and trousers of the actors after the first. Shirts differ in lightness as well as in hue.
_OTHERS = (
    ((176, 124, 90), (34, 28, 28), (124, 72, 62), (34, 158, 152), (58, 60, 68)),
    ((246, 216, 190), (196, 148, 72), (196, 124, 112), (242, 196, 62), (92, 78, 66)),
    ((132, 90, 66), (26, 22, 24), (96, 56, 50), (140, 98, 204), (186, 178, 160)),
    ((226, 184, 140), (40, 34, 34), (170, 106, 88), (132, 190, 78), (70, 66, 96)),
    ((238, 200, 176), (150, 72, 40), (186, 112, 100), (52, 100, 196), (150, 152, 158)),
    ((196, 148, 108), (92, 92, 98), (142, 88, 74), (240, 150, 190), (48, 72, 76)),
    ((110, 76, 58), (24, 20, 22), (80, 48, 44), (158, 36, 56), (112, 120, 92)),
)
ROUGHNESS = 0.6
REACH = 0.22  # how far the figure extends past its joints

Profile = Sequence[Sequence[float]]
# From the base of the skull; the crown is 0.19 above it.
_HEAD = (
    (-0.040, 0, 0, 0.062), (-0.040, 0.026, 0.030, 0.060), (-0.008, 0.058, 0.070, 0.028), (0.045, 0.072, 0.092, 0.010),
    (0.105, 0.079, 0.101, 0.002), (0.158, 0.069, 0.089, 0), (0.186, 0.032, 0.042, -0.002), (0.186, 0, 0, -0.002),
)  # fmt: skip
_NOSE = (
    (0.031, 0, 0, 0.098), (0.031, 0.017, 0.020, 0.098), (0.046, 0.015, 0.022, 0.098), (0.070, 0.008, 0.012, 0.096),
    (0.092, 0.006, 0.006, 0.093), (0.092, 0, 0, 0.093),
)  # fmt: skip
# The hairline's height at each angle from the middle of the forehead.
_HAIRLINE = ((0, 30, 55, 75, 100, 120, 150, 180), (0.146, 0.143, 0.128, 0.098, 0.088, 0.052, 0.030, 0.026))
# Height runs from 0 at the hips to 1 at the shoulders and 2 at the base of the neck. A section also widens by the
# last two numbers' shares of how much wider than the rest pose's the actor's hips and shoulders are.
_TORSO = (
    (-0.15, 0, 0, -0.005, 0, 0), (-0.15, 0.075, 0.060, -0.005, 0, 0), (-0.02, 0.166, 0.108, -0.010, 1, 0),
    (0.19, 0.156, 0.106, -0.006, 0.8, 0), (0.40, 0.132, 0.092, 0.004, 0.3, 0.1), (0.62, 0.144, 0.106, 0.010, 0, 0.3),
    (0.82, 0.156, 0.116, 0.010, 0, 0.7), (1.00, 0.188, 0.084, 0, 0, 1), (1.50, 0.172, 0.056, -0.004, 0, 1),
    (1.75, 0.090, 0.054, -0.008, 0, 0.2), (2.00, 0.056, 0.054, -0.006, 0, 0), (2.00, 0, 0, -0.006, 0, 0),
)  # fmt: skip
_TORSO_SQUARENESS = 2.4
_WAIST, _COLLAR = 0.2, 1.9  # heights at which the shirt begins and ends
_STRIPE, _STRIPE_REACH = (0.69, 0.79), np.radians(50)  # across the chest, to tell the front from afar
# Each limb: its joints, its radii at the start, at the fullest and at the end, and its material at the start and end.
_LIMBS = (
    (sk.LEFT_HIP, sk.LEFT_KNEE, (0.068, 0.086, 0.053), (TROUSERS, TROUSERS)),
    (sk.LEFT_KNEE, sk.LEFT_ANKLE, (0.053, 0.060, 0.034), (TROUSERS, WHITE)),
    (sk.LEFT_SHOULDER, sk.LEFT_ELBOW, (0.050, 0.050, 0.037), (SHIRT, SKIN)),
    (sk.LEFT_ELBOW, sk.LEFT_WRIST, (0.037, 0.041, 0.024), (SKIN, SKIN)),
)
_HEMS = {sk.LEFT_KNEE: 0.84, sk.LEFT_SHOULDER: 0.5}  # how far along a limb its material changes
# From the wrist, outwards along the arm, with the palm down.
_PALM = (
    (-0.004, 0, 0, 0), (-0.004, 0.018, 0.025, 0), (0.045, 0.018, 0.044, 0.002), (0.098, 0.012, 0.043, 0.002),
    (0.104, 0, 0, 0.002),
)  # fmt: skip
# Where each finger of the left hand starts and ends, and its radius; the thumb is first.
_FINGERS = (
    ((0.022, -0.004, 0.020), (0.092, -0.030, 0.064), 0.0125),
    ((0.075, 0.001, 0.027), (0.166, -0.020, 0.033), 0.0098),
    ((0.075, 0.002, 0.010), (0.174, -0.023, 0.011), 0.0100),
    ((0.075, 0.001, -0.007), (0.166, -0.025, -0.010), 0.0096),
    ((0.070, 0.000, -0.023), (0.146, -0.024, -0.030), 0.0086),
)
_DECAL_LIFT = 0.0008
_UP = np.array([0.0, 1.0, 0.0])
_RIGID = np.eye(22)


def actor_colours(index: int) -> dict[str, Colour]:
    """The sRGB colour of each material, in the mesh's order, for `Footage.actors[index]`."""
    own = ((), *_OTHERS)[index % (1 + len(_OTHERS))]
    return COLOURS | dict(zip(COLOURS, own, strict=False))


def mannequin(rig: Armature, detail: int = 2) -> Mesh:
    """The figure in the rig's bind pose. The number of triangles grows with the square of `detail`."""
    builder = _Builder(rig.bind / rig.scale, detail)
    parts = [*builder.head(), *builder.torso(), *builder.side(1), *builder.side(-1)]
    return Mesh.join([Mesh.from_rings(rings * rig.scale, weights, material) for rings, weights, material in parts])


_Part = tuple[Array, Array, int | Array]  # rings, weights and material


@dataclass(frozen=True, eq=False)
class _Builder:
    joints: Array  # the bind pose, scaled to the rest stature
    detail: int

    def head(self) -> Iterator[_Part]:
        origin, weights = self.joints[sk.HEAD], _RIGID[sk.HEAD]
        skull, azimuth = rounded(np.array(_HEAD), 2 * self.detail), azimuths(20 * self.detail)
        yield origin + loft(skull[:, None], azimuth), weights, SKIN
        yield origin + self._solid(_NOSE, 6), weights, SKIN

        hairline = np.interp(np.minimum(azimuth, 2 * np.pi - azimuth), np.radians(_HAIRLINE[0]), _HAIRLINE[1])
        for _ in range(self.detail**2):
            hairline = (np.roll(hairline, 1) + 2 * hairline + np.roll(hairline, -1)) / 4
        rise = ease(np.linspace(0, 1, 7 * self.detail))[:, None]
        scalp = loft(_sections_at(skull, hairline + rise * (skull[-1, 0] - hairline)), azimuth)
        centre, fullness = np.array([0, 0.09, 0]), 1.008 + 0.034 * np.sqrt(np.minimum(4 * rise, 1))
        yield origin + centre + (scalp - centre) * fullness[..., None], weights, HAIR

        def feature(x: float, y: float, size: tuple[float, float], bend: float, material: int, layer: int = 1) -> _Part:
            return origin + self._decal(skull, (x, y), size, bend, layer * _DECAL_LIFT), weights, material

        yield feature(0, 0.008, (0.021, 0.0028), 0.003, LIPS)
        for side in (1, -1):
            yield feature(side * 0.031, 0.077, (0.0095, 0.0105), 0, HAIR)
            yield feature(side * 0.031 + 0.003, 0.081, (0.0024, 0.0024), 0, WHITE, layer=2)
            yield feature(side * 0.032, 0.103, (0.016, 0.0026), -0.003, HAIR)
            yield origin + np.array([side * 0.074, 0.062, 0]) + self._ball((0.009, 0.025, 0.016)), weights, SKIN

    def torso(self) -> Iterator[_Part]:
        hips, shoulders = self.joints[[sk.LEFT_HIP, sk.RIGHT_HIP]], self.joints[[sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]]
        base, top = hips.mean(axis=0), shoulders.mean(axis=0)
        length = max(top[1] - base[1], 0.1)
        nape = np.clip(self.joints[sk.HEAD, 1] - top[1] - 0.065, 0.07, 0.11)
        profile = rounded(np.array(_TORSO), self.detail + 1)
        level, sections = profile[:, 0], profile[:, :4].copy()
        extra_widths = (
            np.ptp([hips[:, 0], shoulders[:, 0]], axis=1) / 2 - sk.REST_POSE[[sk.LEFT_HIP, sk.LEFT_SHOULDER], 0]
        )
        sections[:, 1] += profile[:, 4:] @ np.clip(extra_widths, -0.04, 0.1)
        sections[:, 0] = np.interp(level, (-1, 1, 1.5, 2), (-length, length, length + 0.052, length + nape))
        azimuth = azimuths(16 * self.detail)
        rings = base + loft(sections[:, None], azimuth, _TORSO_SQUARENESS)
        rings += np.minimum(level, 1)[:, None, None] * (top - base) * (1, 0, 1)

        # Each bone of the spine has the whole say at its middle, and the collars carry the corners of the shoulders.
        spine = [sk.PELVIS, sk.SPINE1, sk.SPINE2, sk.SPINE3]
        middles = (self.joints[spine, 1] + self.joints[[*spine[1:], sk.NECK], 1]) / 2
        weights = _blend(rings[..., 1], np.maximum.accumulate(middles) + 1e-6 * np.arange(4), spine)
        across = (rings[..., 0] - top[0]) / max(np.ptp(shoulders[:, 0]) / 2, 1e-6)
        collars = _blend(
            across, np.array([-0.9, -0.3, 0.3, 0.9]), [sk.RIGHT_COLLAR, sk.SPINE3, sk.SPINE3, sk.LEFT_COLLAR]
        )
        weights += ease((level - 0.7) / 0.3)[:, None, None] * (collars - weights)

        band = (level[:-1, None] + level[1:, None]) / 2
        is_front = np.cos(azimuth + azimuth[1] / 2) > np.cos(_STRIPE_REACH)
        is_stripe = is_front & (band > _STRIPE[0]) & (band < _STRIPE[1])
        yield rings, weights, np.where(band < _WAIST, TROUSERS, np.where(is_stripe | (band > _COLLAR), WHITE, SHIRT))

        start, end = top + np.array([0, nape - 0.02, -0.006]), self.joints[sk.HEAD] + (0, 0.04, 0.002)
        neck = self._limb(start, end, (0.047, 0.046, 0.047))
        yield neck, _blend(neck[..., 1], np.array([start[1] + 0.02, end[1]]), [sk.SPINE3, sk.HEAD]), SKIN

    def side(self, sign: int) -> Iterator[_Part]:
        """The left arm and leg for +1, the right for −1."""
        own: Callable[[int], int] = int if sign > 0 else sk.MIRRORED.__getitem__
        for joint, child, radii, materials in _LIMBS:
            start, end = self.joints[own(joint)], self.joints[own(child)]
            rings = self._limb(start, end, radii)
            is_before_hem = (rings[1:].mean(axis=1) - start) @ (end - start) < _HEMS.get(joint, 1) * sum(
                (end - start) ** 2
            )
            yield rings, _RIGID[own(joint)], np.where(is_before_hem, *materials)[:, None]

        wrist, weights, mirror = self.joints[own(sk.LEFT_WRIST)], _RIGID[own(sk.LEFT_WRIST)], np.array([sign, 1, 1])
        yield wrist + self._solid(_PALM, 6) @ swing(_UP, mirror * (1, 0, 0)).T, weights, SKIN
        for root, tip, radius in _FINGERS:
            finger = self._limb(wrist + mirror * root, wrist + mirror * tip, (radius, radius, 0.85 * radius), sides=4)
            yield finger, weights, SKIN

        ankle = self.joints[own(sk.LEFT_ANKLE)]
        yield ankle + self._foot(self.joints[own(sk.LEFT_FOOT)] - ankle), _RIGID[own(sk.LEFT_ANKLE)], WHITE

    def _foot(self, ball: Array) -> Array:
        """A shoe's last with a flat sole, from the ankle; `ball` is the joint at the ball of the foot."""
        drop, toe = SOLE - ball[1], float(np.clip(ball[2] + 0.055, 0.17, 0.21))
        instep = max(drop, 0.08)
        outline = (  # forward, half-width, and height above the sole
            (-0.062, 0, 0.6 * instep), (-0.062, 0.032, 0.8 * instep), (-0.020, 0.040, instep), (0.045, 0.044, instep),
            (0.62 * toe, 0.052, 0.050), (toe, 0.038, 0.038), (toe, 0, 0.03),
        )  # fmt: skip
        profile = [(forward, width, height / 2 * (width > 0), drop - height / 2) for forward, width, height in outline]
        return self._solid(profile, 10, squareness=2.8) @ swing(_UP, np.array([0.0, 0.0, 1.0])).T

    def _solid(self, profile: Profile, sides: int, squareness: float = 2.0) -> Array:
        return loft(rounded(np.array(profile), self.detail + 1)[:, None], azimuths(sides * self.detail), squareness)

    def _limb(self, start: Array, end: Array, radii: Sequence[float], sides: int = 9) -> Array:
        """A tube whose ends are half spheres about `start` and `end`, so that two limbs meet in any pose."""
        length = float(np.linalg.norm(end - start))
        first, fullest, last = radii
        shaft = ((0, first), (0.3, fullest), (0.6, (fullest + last) / 2), (0.85, 1.04 * last), (1, last))
        angle = np.linspace(0, np.pi / 2, 2 * self.detail, endpoint=False)
        cap = np.column_stack([np.cos(angle), np.sin(angle)])
        outline = [
            cap * (-first, first),
            rounded(np.array(shaft), self.detail) * (length, 1),
            cap[::-1] * last + (length, 0),
        ]
        rings = loft(np.concatenate(outline)[:, None, [0, 1, 1, 1]] * (1, 1, 1, 0), azimuths(sides * self.detail))
        return start + rings @ swing(_UP, end - start).T

    def _ball(self, radii: Sequence[float]) -> Array:
        angle = np.linspace(0, np.pi, 4 * self.detail + 1)
        sections = np.stack([-np.cos(angle), np.sin(angle), np.sin(angle), 0 * angle], axis=-1)
        return loft(sections[:, None], azimuths(8 * self.detail)) * radii

    def _decal(self, sections: Array, at: Sequence[float], size: Sequence[float], bend: float, lift: float) -> Array:
        """An ellipse laid on the front of a loft, with its ends raised by `bend`."""
        azimuth, reach = azimuths(10 * self.detail), np.linspace(1, 0, 3)[:, None]
        across, up = reach * np.cos(azimuth), reach * np.sin(azimuth)
        x, y = at[0] + size[0] * across, at[1] + size[1] * up + bend * across**2
        _, half_width, half_depth, centre = np.moveaxis(_sections_at(sections, y), -1, 0)
        z = centre + half_depth * np.sqrt(1 - (x / half_width) ** 2)
        return np.stack([x, y, z + lift], axis=-1)


def _sections_at(sections: Array, y: Array) -> Array:
    return np.stack([np.interp(y, sections[:, 0], column) for column in sections.T], axis=-1)


def _blend(height: Array, knots: Array, joints: list[int]) -> Array:
    """(..., 22) weights that pass from each joint to the next as `height` rises through `knots`."""
    shares = np.stack([np.interp(height, knots, share) for share in np.eye(len(joints))], axis=-1)
    return shares @ _RIGID[joints]
