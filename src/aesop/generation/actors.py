"""Actors from the human flow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from aesop.errors import AesopError
from aesop.generation.action_plan import Step, least_seconds, plan_steps, usual_seconds
from aesop.generation.action_reading import read_actions
from aesop.generation.conditions import guided, human_conditions, timeline_conditions, timeline_cues
from aesop.generation.human_features import LONGEST_CLIP
from aesop.generation.networks import Networks
from aesop.generation.noise import ACTOR, seeded_noise
from aesop.generation.repertoire import Repertoire
from aesop.generation.sampler import batches, sample
from aesop.geometry.arrays import Array, pad_rows
from aesop.geometry.body.events import find_events
from aesop.geometry.body.grounding import ground
from aesop.geometry.body.motion import FPS, Motion

_WINDOW = 8 * FPS  # frames of a longer action that the flow sees at once
_OVERLAP = 0.4  # the least share of a window that the next one covers too
_RETRIES = 4  # of a step whose event is weak or not found
_CLEAR = 0.4  # the strength of an event that is not weak


@dataclass(frozen=True, eq=False)
class Performance(Motion):
    """A generated actor, with the latents that they were decoded from, for the camera flow to read."""

    latents: Array = field(kw_only=True)


@dataclass(frozen=True, eq=False)
class _Role:
    frames: int
    noise: Array
    script: Array  # what the flow is told: that of `_script` or, with no repertoire, the features of the prompt
    steps: list[Step]

    @property
    def tokens(self) -> Array:
        return np.array([step.tokens for step in self.steps], int)


def perform(
    networks: Networks,
    actions: Sequence[str],
    seconds: Sequence[float],
    seeds: Sequence[int],
    fps: float,
    strict: bool = True,
) -> list[Performance]:
    """What an actor cannot do, or not in the time, is refused. Without `strict`, they come as near as they can."""
    roles = [_role(networks, *each, strict) for each in zip(actions, seconds, seeds, strict=True)]
    actors = _acted(networks, roles, fps)
    short = [_shortfalls(networks, role, actor) for role, actor in zip(roles, actors, strict=True)]
    for retry in range(_RETRIES):
        again = {i: _redrawn(roles[i], each, [seeds[i], retry]) for i, each in enumerate(short) if each.any()}
        for (i, role), actor in zip(again.items(), _acted(networks, list(again.values()), fps), strict=True):
            if (still := _shortfalls(networks, role, actor)).sum() < short[i].sum():
                roles[i], actors[i], short[i] = role, actor, still
    return actors


def seconds_needed(networks: Networks, action: str) -> float:
    """How long the actions of a prompt take when none is hurried; zero for a model that does not read them."""
    if (repertoire := networks.repertoire) is None:
        return 0.0
    return round(usual_seconds(read_actions(networks, repertoire, action), repertoire), 1)


def _role(networks: Networks, action: str, seconds: float, seed: int, strict: bool) -> _Role:
    frames, repertoire = round(seconds * FPS), networks.repertoire
    noise = seeded_noise(seed, ACTOR, _tokens(networks, frames), networks.config.human_autoencoder.latent)
    if repertoire is None:
        return _Role(frames, noise, networks.text_features([action])[0], [])
    asked = read_actions(networks, repertoire, action, strict)
    least = math.ceil(10 * least_seconds(asked, repertoire)) / 10
    if strict and (len(asked) > 1 or asked[0].times) and frames < round(least * FPS):
        raise AesopError(f"those actions need at least {least:g} s, not {seconds:g} s")
    # Left to itself the flow wavers between the two sides, and does neither in full.
    side = ("right", "left")[seed % 2]
    asked = [replace(a, side=a.side or side) if repertoire[a.arms or a.name].sided else a for a in asked]
    steps = plan_steps(asked, repertoire, len(noise), networks.config.stride / FPS)
    return _Role(frames, noise, _script(steps, repertoire, networks.text_features([s.words for s in steps])), steps)


def _script(steps: list[Step], repertoire: Repertoire, text: list[Array]) -> Array:
    """(N, 2, C) each token's cues, and those that guidance leads away from: the same, where a step is not guided."""
    cues = timeline_cues(steps, repertoire, text)
    is_guided = [repertoire[step.action.arms or step.action.name].guided for step in steps]
    return np.stack([cues, cues * ~np.repeat(is_guided, [step.tokens for step in steps])[:, None]], axis=1)


def _acted(networks: Networks, roles: list[_Role], fps: float) -> list[Performance]:
    latents = {
        i: _long(networks, role.script, role.noise) for i, role in enumerate(roles) if role.frames > LONGEST_CLIP
    }
    for batch in batches(set(range(len(roles))) - latents.keys(), lambda i: roles[i].frames):
        sampled = _sample(networks, [roles[i].script for i in batch], [roles[i].noise for i in batch])
        latents |= {i: row[: len(roles[i].noise)] for i, row in zip(batch, sampled, strict=True)}
    return [_decode(networks, latents[i], role.frames, fps) for i, role in enumerate(roles)]


def _shortfalls(networks: Networks, role: _Role, actor: Motion) -> Array:
    """For each step, by how much its event, such as a kick, is too weak; zero for a step that has none."""
    known, rate = networks.repertoire or {}, FPS / networks.config.stride
    kinds = [known[step.action.arms or step.action.name].event for step in role.steps]
    events, ends = find_events(actor, filter(None, kinds)) if any(kinds) else [], np.cumsum(role.tokens)

    def strength(kind: str, first: int, end: int) -> float:
        return max((e.strength for e in events if e.kind == kind and first <= e.peak * rate < end + 1), default=0)

    steps = zip(kinds, ends - role.tokens, ends, strict=True)
    return np.array([max(_CLEAR - strength(kind, first, end), 0) if kind else 0 for kind, first, end in steps])


def _redrawn(role: _Role, shortfalls: Array, seed: list[int]) -> _Role:
    fresh = np.random.default_rng(seed).standard_normal(role.noise.shape, np.float32)
    return replace(role, noise=np.where(np.repeat(shortfalls > 0, role.tokens)[:, None], fresh, role.noise))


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
        cues = [row[:, 0 if each else 1] for row, each in zip(rows, told, strict=True)]
        given = timeline_conditions(cues, np.ones_like(told))
    else:
        given = human_conditions(networks.config.human_flow, np.resize(list(map(len, noise)), len(rows)), rows, told)
    return sample(networks, "human_flow", pad_rows(noise)[0], given, sampler, tie)


def _decode(networks: Networks, latents: Array, frames: int, fps: float) -> Performance:
    features = networks.graph("human_autoencoder", "decode")(latents=latents[None])[0, :frames].astype(float)
    decoded = Motion(networks.codec.human_positions(features), FPS).resampled(fps)
    return Performance(ground(decoded.positions, fps), fps, latents=latents)


def _tokens(networks: Networks, frames: int) -> int:
    return -(-frames // networks.config.stride)
