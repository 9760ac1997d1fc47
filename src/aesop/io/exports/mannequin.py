"""The figure that stands for the actor, in scene files and in pictures alike.

Lengths are metres on a figure of the rest stature. A profile lists sections as `mesh.loft` takes them, and its corners
are rounded off, so the surface passes a little inside the numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aesop.geometry.arrays import GROUND, Array, ease, unit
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
    (-0.036, 0, 0, 0.058), (-0.036, 0.032, 0.034, 0.056), (-0.004, 0.064, 0.074, 0.024), (0.045, 0.074, 0.092, 0.010),
    (0.105, 0.080, 0.101, 0.002), (0.154, 0.072, 0.091, 0), (0.181, 0.036, 0.046, -0.002), (0.181, 0, 0, -0.002),
)  # fmt: skip
_NOSE = (
    (0.031, 0, 0, 0.098), (0.031, 0.017, 0.020, 0.098), (0.046, 0.015, 0.022, 0.098), (0.070, 0.008, 0.012, 0.096),
    (0.092, 0.006, 0.006, 0.093), (0.092, 0, 0, 0.093),
)  # fmt: skip
# The hairline's height at each angle from the middle of the forehead.
_HAIRLINE = ((0, 30, 55, 75, 100, 120, 150, 180), (0.138, 0.137, 0.124, 0.080, 0.086, 0.044, 0.020, 0.016))
# Places on the trunk are counted in the corners of its profile, in `_trunk_profile`.
_WAIST, _STRIPE, _NECKLINE = 3.0, (5.2, 5.7), (10.65, 11.05)
_STRIPE_REACH = np.radians(50)  # across the chest, to tell the front from afar
_NECKLINE_DIP = 1.3  # at the throat
_SHOULDER = 0.051  # the radius of the ball in which the trunk and the arm both end, so that they meet in any pose
# Each limb: its joints, its radii at the start, at the fullest and at the end, and its material at the start and end.
_LIMBS = (
    (sk.LEFT_HIP, sk.LEFT_KNEE, (0.068, 0.086, 0.053), (TROUSERS, TROUSERS)),
    (sk.LEFT_KNEE, sk.LEFT_ANKLE, (0.053, 0.060, 0.034), (TROUSERS, WHITE)),
    (sk.LEFT_SHOULDER, sk.LEFT_ELBOW, (_SHOULDER, 0.050, 0.036), (SHIRT, SKIN)),
    (sk.LEFT_ELBOW, sk.LEFT_WRIST, (0.036, 0.040, 0.024), (SKIN, SKIN)),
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
_DECAL_LIFT = 0.0005
_UP = np.array([0.0, 1.0, 0.0])
_RIGID = np.eye(22)


def actor_colours(index: int) -> dict[str, Colour]:
    """The sRGB colour of each material, in the mesh's order, for `Footage.actors[index]`."""
    own = ((), *_OTHERS)[index % (1 + len(_OTHERS))]
    return COLOURS | dict(zip(COLOURS, own, strict=False))


def mannequin(armature: Armature, detail: int = 2) -> Mesh:
    """The figure in the armature's bind pose. The number of triangles grows with the square of `detail`."""
    builder = _Builder(armature.bind / armature.scale, detail)
    parts = [*builder.head(), *builder.torso(), *builder.side(1), *builder.side(-1)]
    return Mesh.join([Mesh.from_rings(rings * armature.scale, weights, material) for rings, weights, material in parts])


_Part = tuple[Array, Array, int | Array]  # rings, weights and material


@dataclass(frozen=True, eq=False)
class _Builder:
    joints: Array  # the bind pose, scaled to the rest stature
    detail: int

    @property
    def _shoulder_drop(self) -> float:
        """How far below their joints to build the shoulders of a skeleton that has them up by its chin."""
        neck = self.joints[sk.HEAD, 1] - self.joints[[sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER], 1].mean()
        return float(np.clip(0.15 - neck, 0, 0.024))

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
        centre, fullness = np.array([0, 0.09, 0]), 1.008 + 0.062 * np.sqrt(np.minimum(4 * rise, 1))
        yield origin + centre + (scalp - centre) * fullness[..., None], weights, HAIR

        def feature(x: float, y: float, size: tuple[float, float], bend: float, material: int, layer: int = 1) -> _Part:
            return origin + self._decal(skull, (x, y), size, bend, layer * _DECAL_LIFT), weights, material

        yield feature(0, 0.009, (0.022, 0.0032), 0.003, LIPS)
        for side in (1, -1):
            yield feature(side * 0.031, 0.075, (0.0135, 0.0068), -0.001, WHITE)
            yield feature(side * 0.0305, 0.0755, (0.0068, 0.0068), 0, HAIR, layer=2)
            yield feature(side * 0.031, 0.0818, (0.0148, 0.0017), -0.0062, HAIR, layer=2)
            yield feature(side * 0.0305 + 0.002, 0.0775, (0.0014, 0.0014), 0, WHITE, layer=3)
            yield feature(side * 0.033, 0.097, (0.017, 0.0028), -0.002, HAIR)
            yield origin + np.array([side * 0.076, 0.062, 0]) + self._ball((0.009, 0.025, 0.016)), weights, SKIN

    def torso(self) -> Iterator[_Part]:
        """The trunk, the slope of the shoulders and the neck, as one surface."""
        hips, shoulders = self.joints[[sk.LEFT_HIP, sk.RIGHT_HIP]], self.joints[[sk.LEFT_SHOULDER, sk.RIGHT_SHOULDER]]
        shoulders[:, 1] -= self._shoulder_drop
        base, top, head = hips.mean(axis=0), shoulders.mean(axis=0), self.joints[sk.HEAD]
        width, length = max(np.ptp(shoulders[:, 0]) / 2, 0.08), max(top[1] - base[1], 0.25)
        neck = max(head[1] - top[1], 0.08)
        corners = _trunk_profile(np.ptp(hips[:, 0]) / 2, width, length, neck)
        profile = rounded(np.column_stack([np.arange(len(corners)), corners]), self.detail + 1)

        # Rings are moved along the surface to lie on the edges of the clothes, and to dip at the throat.
        azimuth, places = azimuths(20 * self.detail), profile[:, 0].copy()
        for edge in (_WAIST, *_STRIPE, *_NECKLINE):
            places[np.abs(profile[:, 0] - edge).argmin()] = edge
        throat = ((1 + np.cos(azimuth)) / 2) ** 4
        dips = np.interp(places, (_STRIPE[1] + 1, _NECKLINE[0], _NECKLINE[1], len(corners) - 2), (0, 1, 1, 0))
        sections = _sections_at(profile, places[:, None] - _NECKLINE_DIP * dips[:, None] * throat)[..., 1:]
        height = sections[..., 0]
        rings = loft(sections, azimuth, np.interp(height, (0.7 * length, length + 0.06), (2.4, 2)))
        across = rings[..., 0].copy()
        leaning = np.minimum(height / length, 1)[..., None] * (top - base)
        rings += base + (leaning + ease((height - length) / neck)[..., None] * (head - top)) * GROUND

        # Each bone of the spine has the whole say at its middle, and the collars carry the shoulders.
        spine = [sk.PELVIS, sk.SPINE1, sk.SPINE2, sk.SPINE3]
        middles = (self.joints[spine, 1] + self.joints[[*spine[1:], sk.NECK], 1]) / 2
        weights = _blend(rings[..., 1], np.maximum.accumulate(middles) + 1e-6 * np.arange(4), spine)
        for sign, collar, shoulder in zip((1, -1), (sk.LEFT_COLLAR, sk.RIGHT_COLLAR), shoulders, strict=True):
            share = (ease((sign * across - 0.04) / (width - 0.045)) * ease((height - length + 0.2) / 0.16))[..., None]
            weights += share * (_RIGID[collar] - weights)
            rings += share * (shoulder - top - (sign * width, 0, 0))  # a skeleton's two sides may differ
        weights += ease((height - length - 0.5 * neck) / (0.5 * neck + 0.02))[..., None] * (_RIGID[sk.HEAD] - weights)

        band = (places[:-1, None] + places[1:, None]) / 2
        is_stripe = (
            (np.cos(azimuth + azimuth[1] / 2) > np.cos(_STRIPE_REACH)) & (band > _STRIPE[0]) & (band < _STRIPE[1])
        )
        clothes = np.array([TROUSERS, SHIRT, WHITE, SKIN])[np.searchsorted((_WAIST, *_NECKLINE), band)]
        yield rings, weights, np.where(is_stripe, WHITE, clothes)

    def side(self, sign: int) -> Iterator[_Part]:
        """The left arm and leg for +1, the right for −1."""
        own: Callable[[int], int] = int if sign > 0 else sk.MIRRORED.__getitem__
        for joint, child, radii, materials in _LIMBS:
            start, end = self.joints[own(joint)], self.joints[own(child)]
            if joint == sk.LEFT_SHOULDER:
                start = start + self._shoulder_drop * unit(end - start)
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


def _trunk_profile(hips: float, shoulders: float, length: float, neck: float) -> Array:
    """Sections from the crotch to inside the skull, with heights from the hip joints.

    The hip and shoulder joints lie `hips` and `shoulders` from the middle. The shoulders are `length` above the hips,
    and the head joint is `neck` above them.
    """
    seat, chest = float(np.clip(hips, 0.07, 0.19)) + 0.072, 0.5 * shoulders + 0.064
    nape, ball = float(np.clip(neck - 0.04, 0.08, 0.125)), _SHOULDER
    return np.array([
        (-0.15 * length, 0, 0, -0.005), (-0.15 * length, 0.075, 0.060, -0.005), (-0.02 * length, seat, 0.108, -0.010),
        (0.19 * length, 0.7 * seat + 0.3 * chest - 0.006, 0.104, -0.006),
        (0.40 * length, (seat + chest) / 2 - 0.022, 0.090, 0.004), (0.62 * length, chest - 0.006, 0.102, 0.010),
        (length - 0.085, chest + 0.008, 0.110, 0.012), (length - 0.030, shoulders + 0.7 * ball, 0.096, 0.006),
        (length + 0.016, shoulders + ball, 0.080, 0), (length + ball, shoulders + 0.45 * ball, 0.066, -0.005),
        (length + (ball + nape) / 2, 0.5 * shoulders + 0.034, 0.059, -0.008), (length + nape, 0.054, 0.054, -0.007),
        (length + nape + 0.018, 0.049, 0.051, -0.004), (length + neck + 0.05, 0.051, 0.052, 0),
        (length + neck + 0.05, 0, 0, 0),
    ])  # fmt: skip


def _sections_at(sections: Array, y: Array) -> Array:
    return np.stack([np.interp(y, sections[:, 0], column) for column in sections.T], axis=-1)


def _blend(height: Array, knots: Array, joints: list[int]) -> Array:
    """(..., 22) weights that pass from each joint to the next as `height` rises through `knots`."""
    shares = np.stack([np.interp(height, knots, share) for share in np.eye(len(joints))], axis=-1)
    return shares @ _RIGID[joints]
