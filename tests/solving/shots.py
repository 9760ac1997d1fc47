"""Short ways to write a spec, synthetic performances, and measures of a shot."""

from dataclasses import replace

import numpy as np

import aesop
from aesop import Framing, Move, Phase, ShotSpec
from aesop.geometry import measures as m
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import azimuth, ease, turn_about_y, wrap
from aesop.geometry.body import head
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.pose import facing

FPS = 30
STANDING, WALKING = aesop.example_motion(8, walking=0), aesop.example_motion(8)
TIME = np.arange(len(STANDING)) / FPS


def phase(*moves, **fields):
    """Moves are kinds, or the arguments of a `Move`; the framing's fields go beside the phase's."""
    framing = Framing(**{name: fields.pop(name) for name in list(fields) if name in Framing.__annotations__})
    return Phase(tuple(Move(move) if isinstance(move, str) else Move(*move) for move in moves), framing, **fields)


def spec(*moves, loop=False, **fields):
    return ShotSpec((phase(*moves, **fields),), loop=loop)


def moved(motion, offset=(0, 0, 0), turn=0.0):
    return replace(motion, positions=turn_about_y(motion.positions, turn) + np.asarray(offset, dtype=float))


def jumping(*peaks):
    heights = sum(np.maximum(0.45 - 4.9 * (TIME - peak) ** 2, 0) for peak in peaks)
    return moved(STANDING, np.outer(heights, [0, 1, 0])[:, None])


def turning_back():
    """Walks, turns about in a second and a half, and walks back."""
    heading, ground = np.pi * ease((TIME - 3.2) / 1.5), WALKING.positions[:, sk.PELVIS] * [1, 0, 1]
    path = np.cumsum(turn_about_y(np.diff(ground, axis=0, prepend=ground[:1]), heading), axis=0)
    return replace(
        WALKING, positions=turn_about_y(WALKING.positions - ground[:, None], heading[:, None]) + path[:, None]
    )


def net(shot):
    """The eight net amounts, as a spec states them: metres, degrees and a zoom's factor."""
    track = ActorTrack(shot.actor.positions, shot.fps)
    amounts = m.net_moves(shot.camera, track, m.follows(shot.camera, track))[0]
    amounts[[m.PAN, m.TILT, m.ROLL, m.ARC]] *= 180 / np.pi
    amounts[m.ZOOM] = np.exp(amounts[m.ZOOM])
    return amounts


def lenses(shot):
    return 10.125 / np.tan(shot.camera.fov_y / 2)


def sizes(shot, actor=0):
    motion = shot.actors[actor]
    return m.frame_heights_at(shot.camera, head.eyes(motion)) * sk.REST_STATURE / motion.stature


def eyes_on_screen(shot, actor=0):
    return shot.camera.project(head.eyes(shot.actors[actor])[:, None], shot.aspect)[0][:, 0]


def sees_eyes(shot, actor=0):
    return shot.camera.sees(head.eyes(shot.actors[actor])[:, None], shot.aspect)[:, 0]


def whole(shot):
    feet = shot.actor.positions[:, [sk.LEFT_FOOT, sk.RIGHT_FOOT]]
    return shot.camera.sees(np.concatenate([head.crown(shot.actor)[:, None], feet], axis=1), shot.aspect).all(axis=1)


def off_the_front(shot):
    """(T,) degrees."""
    joints = shot.actor.positions
    return np.degrees(np.abs(wrap(azimuth(shot.camera.position - joints[:, sk.PELVIS]) - azimuth(facing(joints)))))


def time_of(series, share):
    """The second at which a series has made that share of its whole change."""
    return np.argmax((series - series[0]) / (series[-1] - series[0]) >= share) / FPS
