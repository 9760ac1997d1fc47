"""The inputs of a flow's `prepare`. Training and generation both come through here, so that they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from aesop.generation import cues
from aesop.generation.action_plan import Step
from aesop.generation.config import FlowConfig
from aesop.generation.repertoire import Repertoire
from aesop.geometry.arrays import Array, pad_rows

_HUMAN_CUE_SCALE = 0.25  # the track's cues say most of what a camera needs, and should not be drowned
_CLOCK_CUES = 2  # an action's last cues, its length and progress

Row = TypeVar("Row")


@dataclass(frozen=True, eq=False)
class CameraRow:
    """What is known of one shot of N tokens."""

    human: Array  # (N, H) latents
    cues: Array  # (N, cues.WIDTH)
    intensity: Array  # (N,), or (1,) for all tokens
    text: Array  # (L, W) features


def guided(rows: list[Row], guidance: float) -> tuple[list[Row], Array]:
    """The rows of a sampler's batch, and which of them are told their prompt."""
    copies = 1 if guidance == 1 else 2
    return rows * copies, np.arange(copies * len(rows)) < len(rows)


def camera_conditions(config: FlowConfig, rows: Sequence[CameraRow], told: Array) -> dict[str, Array]:
    """Rows where `told` is false lose their prompt. A flow takes only what its configuration names."""
    latents, valid = pad_rows([row.human for row in rows])
    given = {"valid": valid, "intensity": pad_rows([row.intensity for row in rows])[0], "human": latents}
    if config.cued:
        given["cues"] = np.concatenate([pad_rows([row.cues for row in rows])[0], _HUMAN_CUE_SCALE * latents], axis=-1)
        given["cues"][~told, :, : cues.LABEL_WIDTH] = 0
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


def _caption_cues(features: Array, tokens: int) -> Array:
    """(tokens, W + 3): the mean feature of the words, a one to say that there are words, the length, and progress."""
    mean = features[1:-1].mean(axis=0, dtype=np.float32)
    whole = np.tile(np.append(mean / mean.std(), [1, 2 * np.log(tokens / 14)]), (tokens, 1))
    return np.column_stack([whole, 3 * (np.arange(tokens) + 0.5) / tokens - 1.5]).astype(np.float32)


def _text(text: Sequence[Array], told: Array) -> dict[str, Array]:
    features, valid = pad_rows(text)
    return {"text": features, "text_valid": valid & told[:, None]}
