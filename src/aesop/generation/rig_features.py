"""A rig as features for the networks.

As in the paper's features, each channel is there twice: as a value, which places the camera, and as a rate, which
moves it. Values are measured against the frame, so that an error costs as much in a close-up as in a wide shot.
"""

from dataclasses import astuple, fields, replace

import numpy as np

from aesop.generation.rig import (
    AZIMUTH,
    CHANNELS,
    CLOSELY,
    HEIGHT,
    LOG_DISTANCE,
    LOG_FOCAL,
    PAN,
    ROLL,
    SHAKEN,
    TILT,
    Rig,
    Traits,
)
from aesop.geometry.arrays import Array, smooth, wrap

# Cosine and sine of the azimuth, log range, elevation, pan and tilt in half frames, roll, log frame height.
POSE = slice(0, 8)
RATE = slice(8, 15)  # of each channel, per whole take
SHAKE = slice(15, 20)
TRAITS = slice(20, 28)
WIDTH = 28
_UNBOUNDED = np.r_[4:7, RATE]  # the features that a whip or a full turn makes huge
_LINEAR = 3.0  # `physical_units` up to which compression changes little
_PLAY_SMOOTHING = 15  # frames
_STEEPEST = np.radians(88)
_LOG_RANGE = np.log([0.2, 500])  # metres
_LOG_FOCAL_RANGE = np.log([0.5, 60])


def physical_units() -> Array:
    """(28,) a size for each feature such that an error of that size is about equally harmful in all of them."""
    units = np.empty(WIDTH)
    units[POSE] = 0.6, 0.6, 0.5, 0.3, 0.2, 0.2, 0.1, 0.35
    units[RATE] = 0.36, 0.26, 0.38, 0.12, 0.1, 0.15, 0.24
    units[SHAKE] = 0.006, 0.012, 0.007, 0.007, 0.008
    units[TRAITS] = 0.45, 0.45, 0.2, 0.4, 0.15, 0.4, 0.5, 0.5
    return units


def pose_features(channels: Array, aspect: float) -> Array:
    """(T, 7) channels to the (T, 8) `POSE` block."""
    around, log_distance, height, pan, tilt, roll, log_focal = channels.T
    distance, half_height = np.exp(log_distance), np.exp(-log_focal)
    log_range = np.log(np.hypot(distance, height))
    return np.stack(
        [
            *(np.cos(around), np.sin(around), log_range, np.arctan2(height, distance)),
            *(pan / (half_height * aspect), tilt / half_height, roll, log_range + np.log(2 * half_height)),
        ],
        axis=1,
    )


def rig_to_features(rig: Rig, aspect: float, take_frames: float) -> Array:
    """(T, 28) features of a rig that covers all or part of a take."""
    features, channels = np.zeros((len(rig.channels), WIDTH)), rig.channels.copy()
    if rig.traits.swivels == CLOSELY:  # what is quick here is the subject's play in the frame, and no move
        channels[:, [PAN, TILT]] = smooth(channels[:, [PAN, TILT]], _PLAY_SMOOTHING, keep_ends=False)
    features[:, POSE] = pose_features(channels, aspect)
    if len(features) > 1:
        features[:, RATE] = np.gradient(channels, axis=0) * take_frames
    features[:, SHAKE] = rig.shake
    features[:, TRAITS] = astuple(replace(rig.traits, shift=rig.traits.shift / _half_width(features, aspect)))
    return features


def features_to_rig(features: Array, aspect: float, take_frames: float) -> Rig:
    """The rates give each channel's course, and the values where that course lies."""
    cos, sin, log_range, elevation, pan, tilt, roll, log_size = features[:, POSE].T
    log_range, elevation = np.clip(log_range, *_LOG_RANGE), np.clip(elevation, -_STEEPEST, _STEEPEST)
    log_focal = np.clip(log_range + np.log(2) - log_size, *_LOG_FOCAL_RANGE)
    values = np.empty((len(features), CHANNELS))
    values[:, AZIMUTH], values[:, ROLL], values[:, LOG_FOCAL] = np.arctan2(sin, cos), roll, log_focal
    values[:, LOG_DISTANCE] = log_range + np.log(np.cos(elevation))
    values[:, HEIGHT] = np.exp(log_range) * np.sin(elevation)
    values[:, PAN], values[:, TILT] = pan * aspect / np.exp(log_focal), tilt / np.exp(log_focal)

    rates = features[:, RATE] / take_frames
    course = np.cumsum(rates, axis=0) - rates / 2
    gap = values - course
    turn = np.angle(np.exp(1j * gap[:, AZIMUTH]).sum())
    gap[:, AZIMUTH] = turn + wrap(gap[:, AZIMUTH] - turn)
    # The tightest frames are where an error shows, so they count for most.
    channels = course + np.average(gap, axis=0, weights=np.exp(-log_size))

    means = features[:, TRAITS].mean(axis=0).tolist()
    kinds = {bool: lambda mean: mean > 0.5, int: lambda mean: min(max(round(mean), 0), CLOSELY), float: float}
    traits = Traits(*(kinds[f.type](mean) for f, mean in zip(fields(Traits), means, strict=True)))  # type: ignore[index]
    traits = replace(traits, level=min(max(traits.level, 0), 1), shift=traits.shift * _half_width(features, aspect))
    shake = features[:, SHAKE] if traits.shakes else np.zeros((len(features), len(SHAKEN)))
    return Rig(channels, shake, traits)


def compressed(features: Array, undo: bool = False) -> Array:
    """With large turns and rates on a log scale, so that they do not drown all else in the loss."""
    features, scale = features.copy(), _LINEAR * physical_units()[_UNBOUNDED]
    shares = features[:, _UNBOUNDED] / scale
    features[:, _UNBOUNDED] = scale * (np.sinh(np.clip(shares, -7, 7)) if undo else np.arcsinh(shares))
    return features


def _half_width(features: Array, aspect: float) -> float:
    """Metres from the middle of the frame to its side, at the pivot."""
    return float(np.exp(features[:, POSE][:, -1].mean())) * aspect / 2
