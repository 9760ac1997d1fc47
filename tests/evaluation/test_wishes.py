"""The examiner itself, on cameras whose right verdicts are known by construction."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop import AesopError, Motion, Shot, example_motion
from aesop.geometry.arrays import ease
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.geometry.lens import field_of_view
from aesop.research.evaluation import wish_cases
from aesop.research.evaluation.excerpts import Excerpt, pair_excerpts
from aesop.research.evaluation.observed import Observed
from aesop.research.evaluation.rooms import SETS, build_set
from aesop.research.evaluation.tally import Tally
from aesop.research.evaluation.wishes import verdicts

FPS, FRAMES, EYES = 25, 151, 1.6
TIME = np.arange(FRAMES) / FPS
STANDING = Motion(np.tile(sk.REST_POSE, (FRAMES, 1, 1)), FPS)
AHEAD = Motion(STANDING.positions * [-1, 1, -1] + [0, 0, 1.5], FPS)  # faces the first


def shot(x=0.0, y=EYES, z=3.0, yaw=0.0, mm=50.0, **fields):
    x, y, z, yaw, mm, _ = np.broadcast_arrays(x, y, z, np.radians(yaw), mm, TIME)
    fov = np.array([field_of_view(each, 36, 16 / 9) for each in mm])
    return Shot(Camera.from_angles(np.column_stack([x, y, z]), yaw, 0 * yaw, 0 * yaw, fov), STANDING, 16 / 9, **fields)


def orbit(degrees, radius=3.0):
    return shot(x=radius * np.sin(np.radians(degrees)), z=radius * np.cos(np.radians(degrees)), yaw=degrees)


def between(start, end):
    return ease((TIME - start) / (end - start))


@pytest.mark.parametrize(
    ("made", "granted", "missed"),
    [
        (shot(z=5 - 2 * between(2, 5)), "dolly_in=2 begins=2 ends=5 only=dolly_in", "dolly_in=2.2 begins=2.4 ends=4.6"),
        (shot(z=5 - 2 * between(2, 4)), "dolly_in halfway=event", "dolly_out still no_move only= fly_by drone=up"),
        (shot(z=5 - 2 * between(3, 5)), "dolly_in begins=event", "dolly_in=1 halfway=event ends=event"),
        (shot(y=1.5), "still no_move lens=50 height=1.5 distance=3 size=medium", "lens=51 height=1.6 size=medium_full"),
        (shot(), "view=front angle=eye steady", "view=side angle=low angle=dutch handheld entrance exit whip"),
        (shot(mm=30 + 40 * between(2, 2.4)), "crash=in zoom_in=2.33 first_lens=30 last_lens=70", "crash=out lens=30"),
        (shot(mm=30 + 40 * between(2, 4)), "size=full@:2 size=medium@end", "crash=in size=full@4:"),
        (shot(yaw=60 * between(2, 2.4)), "whip pan_left=60 exit", "pan_right entrance"),
        (shot(yaw=60 * between(2, 4) - 60), "entrance", "whip exit"),
        (shot(y=1 + 9 * between(0, 6)), "drone=up", "drone=down"),
        (shot(x=5 * TIME - 15, z=2), "fly_by", "truck_left"),
        (shot(x=between(0, 3), y=1 + between(3, 6)), "order=truck_right,pedestal_up", "order=pedestal_up,truck_right"),
        (orbit(360 * np.arange(FRAMES) / FRAMES), "turntable arc_ccw=360", "arc_cw"),
        (orbit(360 * TIME / TIME[-1]), "arc_ccw=360", "turntable"),
        (shot(z=4, mm=35, others=(AHEAD,)), "sees=B", "sees=A two_shot over=B"),
        (shot(x=0.45, z=2.4, yaw=10, mm=35, others=(AHEAD,)), "over=B two_shot on=A", "over=A point_of_view=B"),
        (shot(z=1.4, others=(AHEAD,)), "point_of_view=B", "point_of_view=A"),
    ],
)
def test_known_cameras_get_the_right_verdicts(made, granted, missed):
    for wishes, right in ((granted, True), (missed, False)):
        assert [each for each in verdicts(made, wishes, event=3.0) if each.granted != right] == []


def test_an_amount_scales_with_the_dial():
    pushed = shot(z=5 - between(0, 6))
    assert [each.granted for each in verdicts(pushed, "dolly_in=2 dolly_in=1", intensity=0.5)] == [True, False]


def test_the_eye_line_and_a_whole_figure():
    assert Observed.of(shot(y=EYES - 0.2)).on_eye_line().all() and not Observed.of(shot()).on_eye_line().any()
    assert Observed.of(shot(y=0.85, z=5)).whole().all() and not Observed.of(shot(y=1.2, z=5)).whole().any()


def test_collisions_and_hidden_eyes(sets):
    wall = sets.box((-1, 0, 2), (1, 3, 2.1))
    behind = Observed.of(shot(set=wall))
    assert behind.hidden().all() and not behind.collides()
    assert not Observed.of(shot(z=1.8, set=wall)).hidden().any()
    leap = np.where(TIME < 3, 3, 1)
    for made in (shot(z=2.2, set=wall), shot(z=leap, set=wall), shot(y=-0.1), shot(y=1.1, z=0.1)):
        assert Observed.of(made).collides()
    assert not Observed.of(shot(z=leap, set=wall, cuts=(3 * FPS,))).collides()


@given(st.sampled_from(list(SETS)), st.integers(0, 1000))
def test_an_actor_meets_no_set_that_is_built_about_them(kind, seed):
    rng = random.Random(seed)
    (actor,) = Excerpt("walk", (example_motion(3, FPS),)).varied(rng).actors
    scenery, above_the_floor = build_set(kind, actor, rng), actor.positions[:, [sk.HEAD, sk.PELVIS, sk.LEFT_WRIST]]
    assert scenery.nearest(above_the_floor)[0].min() > 0.1
    assert np.isinf(scenery.first_hit(above_the_floor[:-1], above_the_floor[1:])).all()


def test_a_miss_is_silent_only_without_a_note_and_a_refusal_is_a_miss():
    case, tally = wish_cases.WishCase("amounts", "push in", "dolly_in", Excerpt("clip", (STANDING,)), 7), Tally()

    def refuse(_case):
        raise AesopError("no")

    for film in (lambda _: shot(z=5 - between(0, 6)), lambda _: shot(), lambda _: shot(notes=("not done",)), refuse):
        wish_cases.score_wishes(tally, [case], film, wish_cases.score_exact)
    assert [tally.values[name] for name in ("met", "silently wrong", "refused")] == [
        [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]
    ]  # fmt: skip
    assert tally.values["granted: move"] == [1, 0, 0, 0]
    assert tally.misses[0] | {"seed": 7, "clip": "clip", "missed": ["dolly_in (0)"]} == tally.misses[0]


def test_every_written_wish_can_be_judged():
    def texts(table):
        for value in table.values():
            yield from texts(value) if isinstance(value, dict) else [value] * isinstance(value, str)

    made = replace(shot(x=0.5, z=5 - between(0, 6)), others=(AHEAD,))
    for wishes in set(texts(wish_cases.WISHES)):
        assert len(verdicts(made, wishes)) == len(wishes.split())


def test_a_list_of_pairs_needs_both_files(tmp_path):
    (tmp_path / "pairs.jsonl").write_text('{"a": "one.bvh"}')
    with pytest.raises(AesopError, match="pair 1"):
        pair_excerpts(tmp_path / "pairs.jsonl", "test")
