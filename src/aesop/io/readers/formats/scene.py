"""A tree of nodes with keyed transforms, which is what both glTF and FBX hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, unit
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.io.readers.clips import find_clip
from aesop.io.readers.rates import rate_of_keys
from aesop.io.readers.recording import Recording, check_size, lineage

IDENTITY = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}

_STILL = 1e-4  # the spread of a track's values, relative to their size, under which it only holds a pose
_BODY_NODES = 4  # a clip that moves fewer nodes moves a camera or a prop
_KEY_SLACK = 1e-4  # seconds by which a frame may precede a stepped key and still take it


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    parent: int
    rest: Mapping[str, Array]  # a value for each key of IDENTITY
    matrix: Array | None = None  # (3, 3), in place of the rest rotation and scale
    inherits_scale: bool = True  # Maya's joints do not


@dataclass(frozen=True, eq=False)
class Track:
    times: Array  # (K,) seconds
    values: Array  # (K, 3), or (K, 4) xyzw quaternions
    is_stepped: bool = False
    tangents: Array | None = None  # (2, K, D) slopes into and out of each key of a cubic spline

    def __post_init__(self) -> None:
        if not 0 < len(self.times) == len(self.values):
            raise AesopError(f"a track has {len(self.times):,} times for {len(self.values):,} values")
        if not (np.isfinite(self.times).all() and np.isfinite(self.values).all()):
            raise AesopError("a track holds NaN or an infinite number")
        if (np.diff(self.times) < 0).any():
            raise AesopError("a track's times run backwards")

    @property
    def moves(self) -> bool:
        return bool(np.ptp(self.values, axis=0).max() > _STILL * np.abs(self.values).max())

    def at(self, times: Array) -> Array:
        """(F, D) values, holding the first and the last."""
        found = np.searchsorted(self.times, times + _KEY_SLACK * self.is_stepped, side="right")
        before, after = np.maximum(found - 1, 0), np.minimum(found, len(self.times) - 1)
        a, b = self.values[before], self.values[after]
        if self.is_stepped:
            return a
        gap = (self.times[after] - self.times[before])[:, None]
        s = np.clip((times - self.times[before])[:, None] / np.maximum(gap, 1e-12), 0, 1)
        if self.tangents is not None:
            leaving, arriving = gap * self.tangents[1, before], gap * self.tangents[0, after]
            return a + s * s * (3 - 2 * s) * (b - a) + s * (1 - s) * ((1 - s) * leaving - s * arriving)
        return _slerp(unit(a), unit(b), s) if a.shape[1] == 4 else a + s * (b - a)


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    tracks: Mapping[tuple[int, str], Track]  # by node and key of IDENTITY
    span: tuple[float, float] | None = None  # seconds, where the file states the part that plays


def record(
    format: str, nodes: Sequence[Node], clips: Sequence[Clip], wanted: str | None, fps: float | None = None
) -> Recording:
    """The wanted clip, or the first in which a body moves, sampled at `fps` or at the rate of its keys."""
    check_size(1, len(nodes))
    parents = [node.parent for node in nodes]
    lineage(parents, range(len(nodes)))
    if not any(clip.tracks for clip in clips):
        raise AesopError("it holds no animation: export it again with the animation included")
    names = [clip.name for clip in clips]
    chosen = _liveliest(clips) if wanted is None else find_clip(names, wanted)
    clip = clips[chosen]
    if not clip.tracks:
        raise AesopError(f"its clip {clip.name!r:.60} is empty")
    keys = np.concatenate([track.times for track in clip.tracks.values()])
    moving = [track.times for track in clip.tracks.values() if track.moves]
    rate = fps or rate_of_keys(np.concatenate(moving) if moving else keys)
    start, end = clip.span or (float(keys.min()), float(keys.max()))
    check_size((end - start) * rate + 1, len(nodes))
    return Recording(
        format,
        names=[node.name for node in nodes],
        parents=parents,
        frames=round((end - start) * rate) + 1,
        pose=partial(_pose, nodes, clip, start, rate),
        fps=rate,
        fps_is_stated=fps is not None,
        start=start,
        clips=names,
        clip=chosen,
    )


def _liveliest(clips: Sequence[Clip]) -> int:
    moved = [len({node for (node, _), track in clip.tracks.items() if track.moves}) for clip in clips]
    return max(range(len(clips)), key=lambda index: (min(moved[index], _BODY_NODES), bool(clips[index].tracks)))


def _slerp(a: Array, b: Array, share: Array) -> Array:
    """Between (F, 4) unit quaternions, the short way round and not normalised."""
    cos = (a * b).sum(axis=1, keepdims=True)
    turns = np.arccos(np.minimum(np.abs(cos), 1)) / np.pi
    return (1 - share) * np.sinc((1 - share) * turns) * a + np.copysign(share * np.sinc(share * turns), cos) * b


def _pose(nodes: Sequence[Node], clip: Clip, start: float, fps: float, frames: Array, wanted: Sequence[int]) -> Array:
    times = start + frames / fps
    places, bases, scales = {-1: np.zeros((1, 3))}, {-1: np.eye(3)[None]}, {-1: np.ones((1, 3))}
    for index in lineage([node.parent for node in nodes], wanted):
        node = nodes[index]
        tracks = {key: clip.tracks[index, key] for key in IDENTITY if (index, key) in clip.tracks}
        step, xyzw, scales[index] = (tracks[k].at(times) if k in tracks else node.rest[k][None] for k in IDENTITY)
        basis = bases[node.parent]
        places[index] = places[node.parent] + (basis @ step[:, :, None])[:, :, 0]
        if not node.inherits_scale:
            basis = basis / scales[node.parent][:, None]
        if node.matrix is not None and "rotation" not in tracks:
            bases[index] = basis @ node.matrix
        else:
            bases[index] = basis @ (xyzw_to_matrix(unit(xyzw)) * scales[index][:, None])
    return np.stack([np.broadcast_to(places[index], (len(frames), 3)) for index in wanted], axis=1)
