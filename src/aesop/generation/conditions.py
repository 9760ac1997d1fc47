"""Arrays to the conditions of a flow. Training and generation both come through here, so that they cannot differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from aesop.generation import cues
from aesop.generation.parts import Parts
from aesop.geometry.arrays import Array, pad_rows
from aesop.research.networks.flow import Conditions

_HUMAN_CUE_SCALE = 0.25  # the track's cues say most of what a camera needs, and should not be drowned

Row = TypeVar("Row")


@dataclass(frozen=True, eq=False)
class CameraRow:
    """What is known of one shot of N tokens."""

    human: Array  # (N, H) latents
    cues: Array  # (N, cues.WIDTH)
    intensity: Array  # (N,)
    text: Array  # (L, W) features


def guided(rows: list[Row], guidance: float) -> tuple[list[Row], Array]:
    """The rows of a sampler's batch, and which of them are told their prompt."""
    copies = 1 if guidance == 1 else 2
    return rows * copies, np.arange(copies * len(rows)) < len(rows)


def camera_conditions(
    parts: Parts, rows: Sequence[CameraRow], told: Array, look_ahead: int | None = None
) -> Conditions:
    """Rows where `told` is false lose their prompt. A flow takes only what its configuration names."""
    config = parts.config.camera_flow
    latents, valid = pad_rows([row.human for row in rows])
    given = {"valid": valid, "intensity": pad_rows([row.intensity for row in rows])[0], "human": latents}
    if config.cued:
        given["cues"] = np.concatenate([pad_rows([row.cues for row in rows])[0], _HUMAN_CUE_SCALE * latents], axis=-1)
        given["cues"][~told, :, : cues.LABEL_WIDTH] = 0
    if config.attends_text:
        given |= _text([row.text for row in rows], told)
    return Conditions(**{name: parts.tensor(array) for name, array in given.items()}, look_ahead=look_ahead)


def human_conditions(parts: Parts, tokens: Array, text: Sequence[Array], told: Array) -> Conditions:
    """For each row: a number of tokens and (L, W) text features."""
    steps = np.arange(tokens.max())
    given = {"valid": steps < tokens[:, None]} | (_text(text, told) if parts.config.human_flow.attends_text else {})
    if parts.config.human_flow.cued:
        means = np.array([features[1:-1].mean(axis=0, dtype=np.float32) for features in text])  # of the words alone
        means /= means.std(axis=1, keepdims=True)
        whole = np.column_stack([means * told[:, None], told, 2 * np.log(tokens / 14)]).astype(np.float32)
        progress = (3 * (steps + 0.5) / tokens[:, None] - 1.5).astype(np.float32)
        given["cues"] = np.concatenate([whole[:, None].repeat(len(steps), axis=1), progress[..., None]], axis=-1)
    return Conditions(**{name: parts.tensor(array) for name, array in given.items()}, look_ahead=None)


def _text(text: Sequence[Array], told: Array) -> dict[str, Array]:
    features, valid = pad_rows(text)
    return {"text": features, "text_valid": valid & told[:, None]}
