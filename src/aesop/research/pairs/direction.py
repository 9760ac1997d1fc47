"""DPA: the same shot with its truck or dolly reversed."""

from dataclasses import dataclass, replace

import numpy as np

from aesop.generation.labels import AXES, OPEN, ShotLabels
from aesop.geometry.arrays import GROUND, Array, azimuth, unit, wrap
from aesop.geometry.body.spans import runs
from aesop.research.corpus.captions import minimal_caption
from aesop.research.corpus.dataset import ShotSetup
from aesop.research.corpus.mirroring import opposites, with_moves
from aesop.research.pairs.candidate import Candidate, Checks, Funnel, Reconstruct
from aesop.research.pairs.rules import PairRules

_OPPOSITE = opposites("truck", "dolly")
_TAGGED = {1: "dolly_in", 2: "dolly_out", 9: "truck_right", 18: "truck_left"}
_FILM_CAPTIONS = {  # in the voice of PulpMotion's own
    "dolly_in": "The camera pushes in.",
    "dolly_out": "The camera pulls out.",
    "truck_right": "The camera trucks right.",
    "truck_left": "The camera trucks left.",
}
# The differences between the two shots that make an effect of one.
_CENTRE_SHIFT, _AZIMUTH_SHIFT, _HEIGHT_RATIO = 0.08, np.radians(6), 0.12


@dataclass(frozen=True, eq=False)
class _Event:
    """A shot's one truck or dolly."""

    move: str
    frames: slice
    right: Array  # the camera's first right vector, on the ground

    @property
    def trucks(self) -> bool:
        return self.move in AXES["truck"]

    def coordinate(self, shot: Candidate) -> Array:
        """(T,) q: the position along the right vector for a truck, the distance to the pelvis for a dolly."""
        return shot.path @ self.right if self.trucks else shot.distance

    def response(self, shot: Candidate) -> float:
        """The net change of q, positive in the direction of the original."""
        q = self.coordinate(shot)[self.frames]
        return float(q[-1] - q[0]) * (1 if self.move in ("truck_right", "dolly_out") else -1)


def direction_pair(
    source: Candidate, rules: PairRules, reconstruct: Reconstruct | None, funnel: Funnel
) -> tuple[Candidate, Candidate] | None:
    """The source and its reverse, with captions that differ in direction alone; None if any check fails."""
    event = _event(source)
    if not funnel.passes([("one truck or dolly", event is not None)]) or event is None:
        return None
    if not funnel.passes(_source_checks(source, event, rules)):
        return None
    opposite = _reversed(source, event)
    if not funnel.passes(_pair_checks(source, opposite, event, rules, reconstruct)):
        return None
    labels = source.setup.labels if source.tags is None else ShotLabels(((event.move,),))
    flipped = replace(labels, parts=tuple(tuple(_OPPOSITE[move] for move in part) for part in labels.parts))
    if source.setup.phases:
        phases = [replace(each, phase=with_moves(each.phase, _OPPOSITE)).to_dict() for each in source.setup.cued_phases]
        opposite = replace(opposite, setup=replace(opposite.setup, phases=phases))
    return _labelled(source, labels), _labelled(opposite, flipped)


def _labelled(shot: Candidate, labels: ShotLabels) -> Candidate:
    caption = minimal_caption(labels) if shot.tags is None else _FILM_CAPTIONS[labels.parts[0][0]]
    return replace(shot, setup=replace(shot.setup, labels=labels, caption=caption))


def _event(shot: Candidate) -> _Event | None:
    frames = len(shot.camera)
    moves = _asked_moves(shot.setup, frames) if shot.tags is None else _tagged_moves(shot.tags)
    if len(moves) != 1 or moves[0][0] not in _OPPOSITE:
        return None
    return _Event(*moves[0], unit(shot.camera.matrix[: max(1, min(8, frames // 5)), :, 0].mean(axis=0) * GROUND))


def _asked_moves(setup: ShotSetup, frames: int) -> list[tuple[str, slice]]:
    if sum(map(len, setup.labels.parts)) != 1 or setup.labels.end_size != OPEN:
        return []
    windows = [(each.phase.moves, np.clip(each.window, 0, 1) * frames) for each in setup.cued_phases]
    return [(move.kind, slice(round(first), round(last))) for moves, (first, last) in windows for move in moves]


def _tagged_moves(tags: Array) -> list[tuple[str, slice]]:
    """Each run of one class other than still. A film's captions were written from these runs."""
    return [(_TAGGED.get(tag, "other"), slice(span.start, span.stop + 1)) for tag, span in runs(tags) if tag]


def _reversed(source: Candidate, event: _Event) -> Candidate:
    """q′ = 2 q(start) − q within the event, and the end's offset afterwards. Rotation and field of view stay."""
    if source.on_rig:
        return source.with_move_scaled(-1)
    q = event.coordinate(source)
    held = q[np.clip(np.arange(len(q)), event.frames.start, event.frames.stop - 1)]
    along = event.right if event.trucks else unit(source.from_pelvis)
    return source.with_positions(source.camera.position + 2 * (held[0] - held)[:, None] * along)


def _source_checks(source: Candidate, event: _Event, rules: PairRules) -> Checks:
    yield "long enough", event.frames.stop - event.frames.start >= rules.event_frames
    q = event.coordinate(source)[event.frames]
    steps, net = np.diff(q), event.response(source)
    yield "one way", np.mean(steps * (q[-1] - q[0]) > 0) >= rules.same_sign
    yield "direct", net >= rules.directness * np.abs(steps).sum()
    yield "far enough", net >= max(rules.displacement, 0 if event.trucks else rules.dolly_share * q[0])


def _pair_checks(
    source: Candidate, opposite: Candidate, event: _Event, rules: PairRules, reconstruct: Reconstruct | None
) -> Checks:
    same_side = (opposite.from_pelvis * source.from_pelvis).sum(axis=1).min() > 0
    yield "clear of the actor", same_side and min(source.distance.min(), opposite.distance.min()) > rules.nearest
    low, high = rules.response
    yield "equal and opposite", low <= -event.response(opposite) / event.response(source) <= high
    if event.trucks:
        level = np.abs(opposite.path[:, 1] - source.path[:, 1]).max() <= rules.truck_rise
        alike = level and np.abs(opposite.distance / source.distance - 1).max() <= rules.truck_radial
    else:
        chord = np.linalg.norm(unit(opposite.from_pelvis) - unit(source.from_pelvis), axis=1).max()
        alike = np.degrees(2 * np.arcsin(chord / 2)) <= rules.dolly_turn_degrees
    yield "otherwise the same", alike
    yield "framed", _framed(source, opposite, rules)
    effect = _effect(source, opposite, event)
    yield "visible effect", effect >= 1
    if reconstruct is None:
        return
    (first, first_error), (second, second_error) = (reconstruct(each.setup, each.camera) for each in (source, opposite))
    raw = [event.response(each) for each in (source, opposite)]
    source, opposite = source.with_camera(first), opposite.with_camera(second)
    yield "decoded: features", max(first_error, second_error) <= rules.feature_error
    low, high = rules.decoded_response
    kept = [event.response(each) / before for each, before in zip((source, opposite), raw, strict=True)]
    yield "decoded: response", low <= min(kept) and max(kept) <= high
    yield "decoded: framed", _framed(source, opposite, rules)
    yield "decoded: visible effect", _effect(source, opposite, event) >= max(1, rules.decoded_effect_share * effect)


def _framed(source: Candidate, opposite: Candidate, rules: PairRules) -> bool:
    each = all(shot.seen.min() > 0 and shot.seen.mean() >= rules.visibility for shot in (source, opposite))
    return each and source.seen.mean() - opposite.seen.mean() <= rules.outscreen_increase


def _effect(source: Candidate, opposite: Candidate, event: _Event) -> float:
    """V: the peak difference between the two pictures within the event."""
    screens = [
        shot.camera.project(shot.track.positions, shot.setup.aspect)[0][event.frames] for shot in (source, opposite)
    ]
    if not event.trucks:
        first, second = (np.ptp(screen[..., 1], axis=1) for screen in screens)
        return float(np.abs(second / first - 1).max()) / _HEIGHT_RATIO
    first, second = ((screen[..., 0].min(axis=1) + screen[..., 0].max(axis=1)) / 4 for screen in screens)  # in widths
    around = wrap(azimuth(opposite.from_pelvis) - azimuth(source.from_pelvis))[event.frames]
    return float(max(np.abs(second - first).max() / _CENTRE_SHIFT, np.abs(around).max() / _AZIMUTH_SHIFT))
