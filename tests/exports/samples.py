"""Shots of the tests' own making."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion, Source
from aesop.geometry.camera import Camera
from aesop.geometry.footage import Title
from aesop.geometry.set import Set
from aesop.shot import Shot

AWKWARD_TEXT = 'orbit "left" \\ @x@ """ </a> \n\x00\x01 café 走 %s {0}'
Z_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])


def wandering_shot(seed=0, frames=8, fps=30.0, aspect=16 / 9, stretch=0.0):
    """An actor who turns and bends every joint, from a Z-up file in inches, under a camera that orbits and zooms."""
    rng = np.random.default_rng(seed)
    progress = np.linspace(0, 1, frames)
    bends = 0.35 * np.sin(rng.uniform(0, 6, (22, 3)) + 3 * progress[:, None, None])
    bends[:, sk.PELVIS, 1] += 4 * progress
    positions, turns = np.empty((frames, 22, 3)), []
    positions[:, sk.PELVIS] = sk.REST_POSE[sk.PELVIS] + np.outer(progress, (1, 0, 0.5)) + (3, 0.4, -2)
    for joint, parent in enumerate(sk.PARENTS):
        own = Rotation.from_rotvec(bends[:, joint])
        turns.append(turns[parent] * own if joint else own)
        if joint:
            bone = turns[parent].apply(sk.REST_POSE[joint] - sk.REST_POSE[parent])
            positions[:, joint] = positions[:, parent] + bone * (1 + stretch * rng.uniform(-1, 1, (frames, 1)))
    yaw = 5 * progress
    position = positions[:, sk.PELVIS] + np.stack([4 * np.sin(yaw), 0.8 + 0 * yaw, 4 * np.cos(yaw)], axis=-1)
    camera = Camera.from_angles(position, yaw, -0.2 + 0 * yaw, 0.2 * progress, 0.9 - 0.3 * progress)
    actor = Motion(positions, fps, 0.4, Source(AWKWARD_TEXT, 0.0254, Z_UP, 0.5))
    return Shot(camera, actor, aspect, {"prompt": AWKWARD_TEXT, "intensity": 1.2}, seed, "compact", ("widened",))


def edit_of_two(frames=30, fps=30.0):
    """Ann and Ben by a wall, in three shots of equal length, of which the first has two beats and the last no name."""
    shot, other, third = wandering_shot(frames=frames, fps=fps), wandering_shot(1, frames, fps).actor, frames // 3
    gaze = np.tile([0.6, 0, 0.8], (frames, 1))
    ben = Motion(other.positions + np.array([1.2, 0, 0]), fps, 0.4, Source("ben.bvh", 0.01), "Ben Öz", gaze)
    lift = np.outer(np.arange(frames) // third, (0, 0.5, 0))
    return replace(
        shot,
        camera=replace(shot.camera, position=shot.camera.position + lift),
        actor=replace(shot.actor, name="Ann"),
        others=(ben,),
        set=Set(np.array([[0, 0.4, -9], [8, 0.4, -9], [8, 3, -9], [0, 3, -9]]), [[0, 1, 2], [0, 2, 3]], "wall.obj"),
        focus=np.linspace(3, 5, frames),
        cuts=(third, 2 * third),
        titles=(Title(0, "1A", "wide"), Title(2, "", "push in"), Title(third, "Ann", AWKWARD_TEXT)),
    )


def standing_shot(eye, yaw=0.0, pitch=0.0, fov_y=0.7, floor=0.0, frames=1, fps=30.0, aspect=16 / 9):
    """The rest pose, facing +Z, under a still camera at `eye` above the floor."""
    lift, same = np.array([0, floor, 0]), np.ones(frames)
    camera = Camera.from_angles(np.tile(eye + lift, (frames, 1)), yaw * same, pitch * same, 0 * same, fov_y * same)
    return Shot(camera, Motion(np.tile(sk.REST_POSE + lift, (frames, 1, 1)), fps, floor), aspect)


def expected_in(shot, space, units_per_metre=1.0):
    """Joints, camera positions, camera matrices and times, as a file in `space` should hold them."""
    source = shot.actor.source if space == "source" else Source(unit=1 / units_per_metre)
    back = np.linalg.inv(source.unit * source.axes)
    times = source.start + np.arange(len(shot.actor)) / shot.fps
    return shot.actor.positions @ back.T, shot.camera.position @ back.T, source.axes.T @ shot.camera.matrix, times


def forward_kinematics(translations, rotations, parents=sk.PARENTS):
    """(T, 3) local translations and SciPy rotations, one of each for every joint, to (T, J, 3) positions."""
    positions, turns = [], []
    for translation, rotation, parent in zip(translations, rotations, parents, strict=True):
        positions.append(translation if parent < 0 else positions[parent] + turns[parent].apply(translation))
        turns.append(rotation if parent < 0 else turns[parent] * rotation)
    return np.stack(positions, axis=1)
