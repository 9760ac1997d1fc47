"""A tree of nodes with keyed transforms, which is what both glTF and FBX hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array, unit
from aesop.geometry.rotations import xyzw_to_matrix
from aesop.io.readers.clips import choose_clip
from aesop.io.readers.rates import rate_of_keys
from aesop.io.readers.recording import Recording, check_size, lineage

IDENTITY = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}

_STILL = 1e-4  # the spread of a track's values, relative to their size, under which it only holds a pose
_BODY_NODES = 4  # a clip that moves fewer nodes moves a camera or a prop
_LEAST_PLAYED = 0.5  # a stated range is believed if it holds this share of the time of this share of the tracks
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

    @cached_property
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


_Tracks = Mapping[tuple[int, str], Track]  # by node and key of IDENTITY


@dataclass(frozen=True, eq=False)
class Animation:
    name: str
    tracks: _Tracks
    span: tuple[float, float] | None = None  # seconds, where the file states the part that plays

    @cached_property
    def moved(self) -> set[int]:
        return {node for (node, _), track in self.tracks.items() if track.moves}


def record(
    format: str, nodes: Sequence[Node], clips: Sequence[Animation], wanted: str | None, fps: float | None = None
) -> Recording:
    """The wanted clip, or the first in which a body moves, sampled at `fps` or at the rate of its keys."""
    check_size(1, len(nodes))
    parents = [node.parent for node in nodes]
    lineage(parents, range(len(nodes)))
    if not any(clip.tracks for clip in clips):
        raise AesopError("it holds no animation: export it again with the animation included")
    names = [clip.name for clip in clips]
    chosen = _liveliest(clips) if wanted is None else choose_clip(names, wanted)
    if not clips[chosen].tracks:
        raise AesopError(f"its clip {names[chosen]!r:.60} is empty")
    played = [clips[chosen]] if wanted is not None else _with_other_characters(clips, chosen, parents)
    tracks = {key: track for clip in played[::-1] for key, track in clip.tracks.items() if key[0] not in clip.moved}
    tracks |= {key: track for clip in played for key, track in clip.tracks.items() if key[0] in clip.moved}
    rate = fps or rate_of_keys(_body_keys(tracks, parents))
    spans = [_played_span(clip) for clip in played]
    start, end = min(start for start, _, _ in spans), max(end for _, end, _ in spans)
    check_size((end - start) * rate + 1, len(nodes))

    def sampled(tracks: _Tracks, frames: int) -> Recording:
        pose, turn = (partial(part, nodes, tracks, start, rate) for part in (_pose, _turn))
        return Recording(format, [node.name for node in nodes], parents, frames, pose, rate, turn=turn)

    return replace(
        sampled(tracks, round((end - start) * rate) + 1),
        at_rest=sampled({}, 1),
        fps_is_stated=fps is not None,
        start=start,
        clips=names,
        clip=chosen,
        notes=[note for _, _, note in spans if note],
    )


def _body_keys(tracks: _Tracks, parents: Sequence[int]) -> Array:
    """The times of the keys that move a skeleton. A camera or a prop has few joints, and keys at any times."""
    moving = {key: track for key, track in tracks.items() if track.moves} or tracks
    moved = {node for node, _ in moving}
    chains = [moved.intersection(lineage(parents, [node])) for node in moved]
    deep = min(_BODY_NODES, max(map(len, chains)))
    skeletons = set().union(*(chain for chain in chains if len(chain) >= deep))
    jointed = {node for chain in chains if chain & skeletons for node in chain}
    return np.concatenate([track.times for (node, _), track in moving.items() if node in jointed])


def _liveliest(clips: Sequence[Animation]) -> int:
    return max(range(len(clips)), key=lambda n: (min(len(clips[n].moved), _BODY_NODES), bool(clips[n].tracks)))


def _with_other_characters(clips: Sequence[Animation], chosen: int, parents: Sequence[int]) -> list[Animation]:
    """Exporters give each character's action a clip of its own, so those that move unrelated nodes play together."""
    played, moved = [clips[chosen]], set(clips[chosen].moved)
    for clip in clips:
        is_other = len(clip.moved) >= _BODY_NODES and moved.isdisjoint(lineage(parents, list(clip.moved)))
        if is_other and clip.moved.isdisjoint(lineage(parents, list(moved))):
            played.append(clip)
            moved |= clip.moved
    return played


def _played_span(clip: Animation) -> tuple[float, float, str]:
    """The start and the end in seconds, and a note if the stated ones are overruled."""
    tracks = list(clip.tracks.values())
    # Under a stated range, constant tracks are no guide, because baking puts their keys at its ends.
    guides = (clip.span and [track for track in tracks if track.moves]) or tracks
    extents = np.array([track.times[[0, -1]] for track in guides])
    first, last = float(extents.min()), float(extents.max())
    if clip.span is None:
        return first, last, ""
    # A take often plays only part of its keys, and as often claims a timeline far longer than they are.
    played = np.diff(extents.clip(*clip.span)) >= _LEAST_PLAYED * np.diff(extents)
    start, end = max(clip.span[0], first), min(clip.span[1], last)
    if played.mean() >= _LEAST_PLAYED and end >= start:
        return start, end, ""
    stated = f"{clip.span[0]:.3g} to {clip.span[1]:.3g} s"
    return (
        first,
        last,
        f"its take's range, {stated}, misses most of the keys, so all are read: {first:.3g} to {last:.3g} s",
    )


def _slerp(a: Array, b: Array, share: Array) -> Array:
    """Between (F, 4) unit quaternions, the short way round and not normalised."""
    cos = (a * b).sum(axis=1, keepdims=True)
    turns = np.arccos(np.minimum(np.abs(cos), 1)) / np.pi
    return (1 - share) * np.sinc((1 - share) * turns) * a + np.copysign(share * np.sinc(share * turns), cos) * b


def _pose(
    nodes: Sequence[Node], tracks: _Tracks, start: float, fps: float, frames: Array, wanted: Sequence[int]
) -> Array:
    places, _ = _transforms(nodes, tracks, start + frames / fps, wanted)
    return np.stack([np.broadcast_to(places[index], (len(frames), 3)) for index in wanted], axis=1)


def _turn(nodes: Sequence[Node], tracks: _Tracks, start: float, fps: float, frames: Array, wanted: int) -> Array:
    _, bases = _transforms(nodes, tracks, start + frames / fps, [wanted])
    return np.broadcast_to(bases[wanted], (len(frames), 3, 3))


def _transforms(
    nodes: Sequence[Node], keyed: _Tracks, times: Array, wanted: Sequence[int]
) -> tuple[dict[int, Array], dict[int, Array]]:
    """The places and the scaled axes in the world of the wanted nodes: for each time, or once if they are still."""
    places, bases, scales = {-1: np.zeros((1, 3))}, {-1: np.eye(3)[None]}, {-1: np.ones((1, 3))}
    for index in lineage([node.parent for node in nodes], wanted):
        node = nodes[index]
        tracks = {key: keyed[index, key] for key in IDENTITY if (index, key) in keyed}
        step, xyzw, scales[index] = (tracks[k].at(times) if k in tracks else node.rest[k][None] for k in IDENTITY)
        basis = bases[node.parent]
        places[index] = places[node.parent] + (basis @ step[:, :, None])[:, :, 0]
        if not node.inherits_scale:
            basis = basis / scales[node.parent][:, None]
        if node.matrix is not None and "rotation" not in tracks:
            bases[index] = basis @ node.matrix
        else:
            bases[index] = basis @ (xyzw_to_matrix(unit(xyzw)) * scales[index][:, None])
    return places, bases
