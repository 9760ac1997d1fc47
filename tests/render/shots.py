"""Shots with several actors, and ways to look at them."""

from dataclasses import replace

import av
import numpy as np

from aesop.geometry.arrays import turn_about_y
from aesop.io.exports.mannequin import actor_colours
from aesop.render.canvas import channels
from aesop.render.viewport import Viewport

SIZE = (320, 180)


def with_others(shot, *places, turn=0.0):
    """More actors like the first, each at an (x, z)."""
    turned = turn_about_y(shot.actor.positions, turn)
    return replace(shot, others=tuple(replace(shot.actor, positions=turned + np.array([x, 0, z])) for x, z in places))


def lens(shot, frame=0, size=SIZE):
    return Viewport.of(shot.camera, frame, size)


def rgb(canvas):
    return channels(canvas)[..., :3].astype(int)


def shirt_pixels(picture, actor):
    """How many pixels have the hue of an actor's shirt, in any light."""
    shirt, colours = np.array(actor_colours(actor)["shirt"]), picture.reshape(-1, 3)
    light = colours.sum(axis=1, keepdims=True) + 1
    return int((np.abs(colours / light - shirt / shirt.sum()).max(axis=1) < 0.03).sum())


def saved(shot, path, **options):
    """(T, H, W, 3) pictures and their rate."""
    shot.save(path, **options)
    with av.open(str(path)) as container:
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
        return np.array(frames).astype(int), float(container.streams.video[0].average_rate)
