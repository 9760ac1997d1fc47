"""Actors from the human flow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from aesop.errors import AesopError
from aesop.generation.action_plan import least_seconds, plan_steps, usual_seconds
from aesop.generation.action_reading import read_actions
from aesop.generation.conditions import guided, human_conditions, timeline_conditions, timeline_cues
from aesop.generation.human_features import LONGEST_CLIP
from aesop.generation.networks import Networks
from aesop.generation.noise import ACTOR, seeded_noise
from aesop.generation.sampler import BATCH, sample
from aesop.geometry.arrays import Array, pad_rows
from aesop.geometry.body.grounding import ground
from aesop.geometry.body.motion import FPS, Motion

_WINDOW = 8 * FPS  # frames of a longer action that the flow sees at once
_OVERLAP = 0.4  # the least share of a window that the next one covers too


@dataclass(frozen=True, eq=False)
class Performance(Motion):
    """A generated actor, with the latents that they were decoded from, for the camera flow to read."""

    latents: Array = field(kw_only=True)


def perform(
    networks: Networks,
    actions: Sequence[str],
    seconds: Sequence[float],
    seeds: Sequence[int],
    fps: float,
    strict: bool = True,
) -> list[Performance]:
    """What an actor cannot do, or not in the time, is refused. Without `strict`, they come as near as they can."""
    frames = [round(each * FPS) for each in seconds]
    scripts = [_script(networks, action, count, strict) for action, count in zip(actions, frames, strict=True)]
    width = networks.config.human_autoencoder.latent
    noise = [seeded_noise(seed, ACTOR, _tokens(networks, n), width) for seed, n in zip(seeds, frames, strict=True)]
    latents = {i: _long(networks, scripts[i], noise[i]) for i, count in enumerate(frames) if count > LONGEST_CLIP}
    short = sorted(set(range(len(frames))) - latents.keys(), key=frames.__getitem__)
    for first in range(0, len(short), BATCH):
        batch = short[first : first + BATCH]
        sampled = _sample(networks, [scripts[i] for i in batch], [noise[i] for i in batch])
        latents |= {i: row[: len(noise[i])] for i, row in zip(batch, sampled, strict=True)}
    return [_decode(networks, latents[i], count, fps) for i, count in enumerate(frames)]


def seconds_needed(networks: Networks, action: str) -> float:
    """How long the actions of a prompt take when none is hurried; zero for a model that does not read them."""
    if (repertoire := networks.repertoire) is None:
        return 0.0
    return round(usual_seconds(read_actions(networks, repertoire, action), repertoire), 1)


def _script(networks: Networks, action: str, frames: int, strict: bool) -> Array:
    """What the flow is told: cues for each token or, for a model with no repertoire, the features of the prompt."""
    if (repertoire := networks.repertoire) is None:
        return networks.text_features([action])[0]
    asked = read_actions(networks, repertoire, action, strict)
    least = math.ceil(10 * least_seconds(asked, repertoire)) / 10
    if strict and (len(asked) > 1 or asked[0].times) and frames < round(least * FPS):
        raise AesopError(f"those actions need at least {least:g} s, not {frames / FPS:g} s")
    steps = plan_steps(asked, repertoire, _tokens(networks, frames), networks.config.stride / FPS)
    return timeline_cues(steps, repertoire, networks.text_features([step.words for step in steps]))


def _long(networks: Networks, script: Array, noise: Array) -> Array:
    """Overlapping windows sampled together. Each step gives a shared token one velocity, so the windows agree."""
    size = _tokens(networks, _WINDOW)
    count = 1 + int(np.ceil((len(noise) - size) / (size * (1 - _OVERLAP))))
    windows = np.linspace(0, len(noise) - size, count).round().astype(int)[:, None] + np.arange(size)
    weights = np.hanning(size + 2)[1:-1]
    shares = (weights / np.bincount(windows.ravel(), np.tile(weights, count))[windows])[..., None]

    def blended(rows: Array) -> Array:
        tokens = np.zeros_like(noise)
        np.add.at(tokens, windows, shares * rows)
        return tokens

    scripts = list(script[windows]) if networks.repertoire else [script] * count
    return blended(_sample(networks, scripts, list(noise[windows]), lambda velocity: blended(velocity)[windows]))


def _sample(
    networks: Networks, scripts: list[Array], noise: list[Array], tie: Callable[[Array], Array] | None = None
) -> Array:
    sampler = networks.config.human_sampler
    rows, told = guided(scripts, sampler.guidance)
    if networks.repertoire:
        given = timeline_conditions(rows, told)
    else:
        given = human_conditions(networks.config.human_flow, np.resize(list(map(len, noise)), len(rows)), rows, told)
    return sample(networks, "human_flow", pad_rows(noise)[0], given, sampler, tie)


def _decode(networks: Networks, latents: Array, frames: int, fps: float) -> Performance:
    features = networks.graph("human_autoencoder", "decode")(latents=latents[None])[0, :frames].astype(float)
    decoded = Motion(networks.codec.human_positions(features), FPS).resampled(fps)
    return Performance(ground(decoded.positions, fps), fps, latents=latents)


def _tokens(networks: Networks, frames: int) -> int:
    return -(-frames // networks.config.stride)
