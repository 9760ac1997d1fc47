"""What the evaluators see of a camera, a motion and a caption."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from aesop.generation.human_features import heading
from aesop.geometry.arrays import GROUND, Array, turn_about_y
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import FPS
from aesop.geometry.body.pose import facing
from aesop.geometry.camera import Camera
from aesop.geometry.measures import frame_heights
from aesop.research.networks.evaluator import GRAMS

BINS = 6  # equal parts of a clip; sequences of two and of three moves both divide them
_PIECE = 4  # letters in a piece of a word; pieces let a misspelt word keep its meaning
_PIECE_WEIGHT = 0.4
_SLOW = np.array([0.05] * 6 + [0.02] * 4)  # m/s, then rad/s and log focal length a second


def camera_input(camera: Camera, positions: Array, aspect: float) -> Array:
    """(BINS, F) how a camera at 25 fps moves along its own axes, and how it sees the actor."""
    pelvis, angles = positions[:, sk.PELVIS], camera.angles
    changing = np.column_stack([camera.position, camera.position - pelvis, *angles, np.log(np.tan(camera.fov_y / 2))])
    rates = np.gradient(changing, axis=0) * FPS
    rates[:, :6] = (rates[:, :6].reshape(-1, 2, 3) @ camera.matrix).reshape(-1, 6)
    screen = camera.project(positions[:, [sk.HEAD, sk.PELVIS, sk.LEFT_WRIST, sk.LEFT_ANKLE]], aspect)[0]
    columns = [
        np.arcsinh(rates / _SLOW),
        *angles[1:],
        changing[:, -1],
        np.log(frame_heights(camera, positions) + 1e-3),
        np.clip(screen, -5, 5).reshape(len(camera), -1),
        (facing(positions)[:, None] @ camera.matrix)[:, 0],
    ]
    return _binned(np.column_stack(columns))


def motion_input(positions: Array) -> Array:
    """(BINS, F) the joints, step and turn of (T, 22, 3) positions at 25 fps, in the actor's own axes."""
    yaw, ground = np.unwrap(heading(positions)), positions[:, [sk.PELVIS]] * GROUND
    steps = np.diff(ground, axis=0, prepend=ground[:1])
    own = turn_about_y(np.hstack([positions - ground, steps]), -yaw[:, None])
    return _binned(np.column_stack([own.reshape(len(own), -1), np.diff(yaw, prepend=yaw[0])]))


def _binned(series: Array) -> Array:
    """The mean and deviation of each channel in each bin, and the clip's length."""
    starts = np.arange(BINS) * len(series) // BINS
    counts = np.maximum(np.diff(starts, append=len(series)), 1)[:, None]
    mean, square = np.add.reduceat(series, starts) / counts, np.add.reduceat(series**2, starts) / counts
    length = np.full((BINS, 1), np.log(len(series)))
    return np.hstack([mean, np.sqrt(np.maximum(square - mean**2, 0)), length]).astype(np.float32)


def text_input(text: str) -> Array:
    """(3, N) the hashed words, word pairs and pieces of a text; their weights; and those signed by early or late."""
    words = re.findall(r"\w+", text.lower()) or [""]
    each = [_word_grams(word, following) for word, following in pairwise([*words, ""])]
    places = np.repeat(np.linspace(-1, 1, len(words)), [grams.shape[1] for grams in each])
    grams, weights = np.hstack(each)
    weights /= np.sqrt(len(words))
    return np.array([grams, weights, weights * places], np.float32)


def joined_texts(inputs: Sequence[Array]) -> tuple[Array, Array, Array]:
    """The arguments of `Evaluator.embed_texts`."""
    lengths, rows = np.array([each.shape[1] for each in inputs]), np.hstack(inputs)
    return rows[0].astype(np.int64), np.cumsum(lengths) - lengths, rows[1:]


@lru_cache(2**16)
def _word_grams(word: str, following: str) -> Array:
    marked = f"<{word}>"
    pieces = [marked[start : start + _PIECE] for start in range(len(marked) - _PIECE + 1)]
    grams = [zlib.crc32(gram.encode(errors="replace")) % GRAMS for gram in (marked, f"{word} {following}", *pieces)]
    return np.array([grams, [1, 1] + [_PIECE_WEIGHT] * len(pieces)])
