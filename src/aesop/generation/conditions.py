"""The inputs of a flow's `prepare`. Training and generation both come through here, so that they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from aesop.generation import cues
from aesop.generation.config import FlowConfig
from aesop.geometry.arrays import Array, pad_rows

_HUMAN_CUE_SCALE = 0.25  # the track's cues say most of what a camera needs, and should not be drowned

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
        means = np.array([features[1:-1].mean(axis=0, dtype=np.float32) for features in text])  # of the words alone
        means /= means.std(axis=1, keepdims=True)
        whole = np.column_stack([means * told[:, None], told, 2 * np.log(tokens / 14)]).astype(np.float32)
        progress = (3 * (steps + 0.5) / tokens[:, None] - 1.5).astype(np.float32)
        given["cues"] = np.concatenate([whole[:, None].repeat(len(steps), axis=1), progress[..., None]], axis=-1)
    return given


def _text(text: Sequence[Array], told: Array) -> dict[str, Array]:
    features, valid = pad_rows(text)
    return {"text": features, "text_valid": valid & told[:, None]}
