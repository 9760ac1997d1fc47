"""What a camera does, measured from its poses alone. The corpus is labelled, and models are scored, by these."""

from itertools import pairwise

import numpy as np

from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import GROUND, Array, azimuth, smooth, unit, wrap
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera

# Each axis has two moves, the negative direction first. Left and right are the camera's own.
AXES = {
    "dolly": ("dolly_in", "dolly_out"),
    "truck": ("truck_left", "truck_right"),
    "pedestal": ("pedestal_down", "pedestal_up"),
    "pan": ("pan_right", "pan_left"),
    "tilt": ("tilt_down", "tilt_up"),
    "roll": ("roll_cw", "roll_ccw"),
    "zoom": ("zoom_out", "zoom_in"),
    "arc": ("arc_cw", "arc_ccw"),  # seen from above; "orbit left" is cw
}
# The least net amount, for each of `AXES`, that counts as a move: metres, radians, or a log focal ratio.
LEAST = np.array([0.15, 0.15, 0.15, *np.radians([3, 3, 3]), np.log(1.1), np.radians(15)])
# Metres that the frame covers at the actor.
SIZES = {
    "extreme_close": (0.0, 0.55),
    "close": (0.0, 0.9),
    "medium": (0.8, 1.7),
    "full": (1.7, 3.2),
    "wide": (3.2, np.inf),
}
DOLLY, TRUCK, PEDESTAL, PAN, TILT, ROLL, ZOOM, ARC = range(len(AXES))
_IN_PLACE = 0.15  # metres from their mean position within which an actor stays in place
_STILL_PATH, _STILL_TURN, _STILL_ZOOM = 0.01, np.radians(0.2), 1e-3


def follows(camera: Camera, track: ActorTrack) -> bool:
    """Whether the camera is carried along the actor's path: whether taking that path away leaves the simpler move.

    Simpler means shorter, wandering less about a smooth course, and nearer to rest at both ends.
    """
    if track.reach < _IN_PLACE:
        return False
    progress = np.linspace(0, 1, len(camera))
    courses = np.linalg.qr(np.vander(progress, min(8, len(camera))))[0]

    def complexity(path: Array) -> float:
        path = smooth(path * GROUND, 0.15 * track.fps)
        at_ends = (path_length(path[:2]) + path_length(path[-2:])) * len(path)
        return path_length(path) + 10 * path_length(path - courses @ (courses.T @ path)) + 2 * at_ends

    return complexity(camera.position - track.path) < complexity(camera.position)


def move_path(camera: Camera, track: ActorTrack, following: bool) -> Array:
    """(T, 3) the camera's position with the follow taken away."""
    return camera.position - (track.path - track.centre) * following


def path_length(path: Array) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=-1).sum())


def net_moves(camera: Camera, track: ActorTrack, following: bool, parts: int = 1) -> Array:
    """(parts, 8) the net amount along each of `AXES`, in equal parts of the shot."""
    each = move_steps(camera, move_path(camera, track, following) - track.centre)
    edges = np.linspace(0, len(camera) - 1, parts + 1).round().astype(int)
    return np.array([each[:, start:end].sum(axis=1) for start, end in pairwise(edges)])


def move_steps(camera: Camera, path: Array) -> Array:
    """(8, T − 1) each frame's step along `AXES`, for a camera whose move takes the (T, 3) `path` about the actor."""
    yaw, pitch, roll = camera.angles
    between, steps = (yaw[1:] + yaw[:-1]) / 2, np.diff(path, axis=0)
    back = steps[:, 0] * np.sin(between) + steps[:, 2] * np.cos(between)
    right = steps[:, 0] * np.cos(between) - steps[:, 2] * np.sin(between)
    turns = np.diff([yaw, pitch, roll, -np.log(np.tan(camera.fov_y / 2))])
    return np.vstack([back, right, steps[:, 1], turns, wrap(np.diff(azimuth(path)))])


def moves_made(amounts: Array) -> Array:
    """Net amounts to directions: −1, 0 or 1."""
    return np.sign(amounts).astype(int) * (np.abs(amounts) >= LEAST)


def moves_unasked(made: Array, asked: Array) -> Array:
    """(parts, 8) which moves were made without being asked for, or implied by keeping the aim."""
    allowed = asked != 0
    for cause, effects in ((ARC, [TRUCK, PAN]), (TRUCK, [PAN, ARC]), (PEDESTAL, [TILT]), (DOLLY, [TILT])):
        allowed[:, effects] |= asked[:, [cause]] != 0
    return (made != 0) & ~allowed


def is_still(camera: Camera) -> bool:
    turned = turn_between(camera.matrix[1:], camera.matrix[:-1]).sum()
    return bool(
        path_length(camera.position) < _STILL_PATH and turned < _STILL_TURN and np.ptp(camera.fov_y) < _STILL_ZOOM
    )


def turn_between(first: Array, second: Array) -> Array:
    """(T,) geodesic radians between two sets of (T, 3, 3) rotations."""
    return 2 * np.arcsin(np.minimum(np.linalg.norm(first - second, axis=(1, 2)) / np.sqrt(8), 1))


def frame_heights(camera: Camera, positions: Array) -> Array:
    """(T,) metres that the frame covers at the actor's trunk."""
    return frame_heights_at(camera, positions[:, sk.SPINE2])


def frame_heights_at(camera: Camera, points: Array) -> Array:
    """(T,) metres that the frame covers at (T, 3) points."""
    return 2 * np.linalg.norm(points - camera.position, axis=1) * np.tan(camera.fov_y / 2)


def has_size(height: float, size: str) -> bool:
    return bool(SIZES[size][0] <= height <= SIZES[size][1])


def out_share(camera: Camera, positions: Array, aspect: float) -> float:
    """The share of frames with none of the nine key joints in view."""
    return float(1 - camera.sees(positions[:, sk.KEY_JOINTS], aspect).any(axis=1).mean())


def head_lost_share(camera: Camera, positions: Array, aspect: float) -> float:
    return float(1 - camera.sees(positions[:, [sk.HEAD]], aspect).mean())


def accelerations(camera: Camera, fps: float) -> Array:
    """(T − 2,) in m/s², at each frame but the first and last."""
    return np.asarray(np.linalg.norm(np.diff(camera.position, 2, axis=0), axis=1) * fps**2)


def jerk(camera: Camera, fps: float) -> float:
    """Mean third derivative of the position, in m/s³."""
    return float(np.linalg.norm(np.diff(camera.position, 3, axis=0), axis=1).mean() * fps**3)


def aim_jitter(camera: Camera, fps: float) -> float:
    """Mean second derivative of the view direction, in °/s²."""
    return float(np.degrees(np.linalg.norm(np.diff(unit(camera.forward), 2, axis=0), axis=1).mean()) * fps**2)
