"""The inputs of a flow's `prepare`. Training and generation both come through here, so that they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from aesop.generation import label_cues, spec_cues
from aesop.generation.action_plan import Step
from aesop.generation.config import FlowConfig
from aesop.generation.repertoire import Repertoire
from aesop.geometry.arrays import Array, pad_rows

ACTIVITY_CUES = 5
_AT_REST = 0.05  # the mean square change of a latent from token to token, under which an actor counts as still
_CLOCK_CUES = 2  # an action's last cues, its length and progress

Row = TypeVar("Row")


@dataclass(frozen=True, eq=False)
class CameraRow:
    """What is known of one shot of N tokens."""

    human: Array  # (N, H) latents
    cues: Array  # (N, C) of a cued flow
    intensity: Array  # (N,), or (1,) for all tokens
    text: Array  # (L, W) features


def token_frames(frames: int, stride: int) -> Array:
    """The middle frame of each token."""
    return np.minimum(np.arange(0, frames, stride) + (stride - 1) / 2, frames - 1)


def guided(rows: list[Row], guidance: float) -> tuple[list[Row], Array]:
    """The rows of a sampler's batch, and which of them are told their prompt."""
    copies = 1 if guidance == 1 else 2
    return rows * copies, np.arange(copies * len(rows)) < len(rows)


def camera_conditions(config: FlowConfig, rows: Sequence[CameraRow], told: Array) -> dict[str, Array]:
    """Rows where `told` is false lose their prompt. A flow takes only what its configuration names."""
    latents, valid = pad_rows([row.human for row in rows])
    given = {"valid": valid, "intensity": pad_rows([row.intensity for row in rows])[0], "human": latents}
    if config.cued:
        cues = pad_rows([row.cues for row in rows])[0]
        cues[~told, :, : (spec_cues if config.reads_spec else label_cues).PROMPT_WIDTH] = 0
        human = [0.5 * latents, _activity_cues(latents, valid)] if config.reads_spec else [0.25 * latents]
        given["cues"] = np.concatenate([cues, *human], axis=-1, dtype=np.float32)  # scaled so as not to drown the rest
    if config.attends_text:
        given |= _text([row.text for row in rows], told)
    return given


def human_conditions(config: FlowConfig, tokens: Array, text: Sequence[Array], told: Array) -> dict[str, Array]:
    """For each row: a number of tokens and (L, W) text features."""
    steps = np.arange(tokens.max())
    given = {"valid": steps < tokens[:, None]} | (_text(text, told) if config.attends_text else {})
    if config.cued:
        given["cues"] = pad_rows([_caption_cues(*each) for each in zip(text, tokens, strict=True)])[0]
        given["cues"][~told, :, :-_CLOCK_CUES] = 0
    return given


def timeline_cues(steps: Sequence[Step], repertoire: Repertoire, text: Sequence[Array]) -> Array:
    """(N, W + 3) cues, from the features of each step's words. A lasting action is the same throughout."""
    cued = [_caption_cues(features, step.tokens) for step, features in zip(steps, text, strict=True)]
    for step, each in zip(steps, cued, strict=True):
        each[:, -_CLOCK_CUES:] *= repertoire[step.action.name].kind != "lasting"
    return np.concatenate(cued)


def timeline_conditions(timelines: Sequence[Array], told: Array) -> dict[str, Array]:
    padded, valid = pad_rows(timelines)
    padded[~told] = 0
    return {"valid": valid, "cues": padded}


def _activity_cues(latents: Array, valid: Array) -> Array:
    """(B, N, ACTIVITY_CUES) how fast the human latent changes, and where in the shot most of that change lies.

    A small flow does not learn to compare tokens in this way by itself, and without it cannot time a move.
    """
    steps = np.pad(np.square(np.diff(latents, axis=1)).mean(axis=-1), ((0, 0), (1, 1)))
    activity, count = ((steps[:, 1:] + steps[:, :-1]) / 2 + _AT_REST) * valid, valid.sum(axis=1, keepdims=True)
    shares, progress = activity / activity.sum(axis=1, keepdims=True), (np.arange(valid.shape[1]) + 0.5) / count
    middle = (shares * progress).sum(axis=1, keepdims=True)
    spread = np.sqrt((shares * (progress - middle) ** 2).sum(axis=1, keepdims=True))
    ahead = shares.cumsum(axis=1) - shares / 2 - progress
    each = np.log(activity + ~valid), np.log(shares * count + ~valid), 8 * ahead, 12 * (middle - 0.5), 20 * spread - 5
    return np.asarray(np.stack(np.broadcast_arrays(*each), axis=-1) * valid[..., None])


def _caption_cues(features: Array, tokens: int) -> Array:
    """(tokens, W + 3): the mean feature of the words, a one to say that there are words, the length, and progress."""
    mean = features[1:-1].mean(axis=0, dtype=np.float32)
    whole = np.tile(np.append(mean / mean.std(), [1, 2 * np.log(tokens / 14)]), (tokens, 1))
    return np.column_stack([whole, 3 * (np.arange(tokens) + 0.5) / tokens - 1.5]).astype(np.float32)


def _text(text: Sequence[Array], told: Array) -> dict[str, Array]:
    features, valid = pad_rows(text)
    return {"text": features, "text_valid": valid & told[:, None]}
