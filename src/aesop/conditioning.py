"""Arrays to the conditions of a flow. Training and generation both come through here, so that they cannot differ."""

from collections.abc import Sequence

import numpy as np

from aesop.arrays import Array, pad_rows
from aesop.camera import cues
from aesop.networks.flow import Conditions
from aesop.parts import Parts

_HUMAN_CUE_SCALE = 0.25  # the stage's cues say most of what a camera needs, and should not be drowned
_MEAN_TEXT_SCALE = 2.0  # brings a caption's mean feature to about unit variance


def camera_conditions(
    parts: Parts,
    human: Sequence[Array],
    cued: Sequence[Array],
    intensity: Sequence[Array],
    text: Sequence[Array],
    told: Array,
    look_ahead: int | None = None,
) -> Conditions:
    """For each row: (N, H) human latents, (N, cues.WIDTH) cues, (N,) intensities and (L, W) text features.

    Rows where `told` is false lose their prompt. A flow takes only what its configuration names.
    """
    config = parts.config.camera_flow
    latents, valid = pad_rows(human)
    given = {"valid": valid, "intensity": pad_rows(intensity)[0], "human": latents}
    if config.cued:
        given["cues"] = np.concatenate([pad_rows(cued)[0], _HUMAN_CUE_SCALE * latents], axis=-1)
        given["cues"][~told, :, : cues.BRIEF_WIDTH] = 0
    if config.attends_text:
        given |= _text(text, told)
    return Conditions(**{name: parts.tensor(array) for name, array in given.items()}, look_ahead=look_ahead)


def human_conditions(parts: Parts, tokens: Array, text: Sequence[Array], told: Array) -> Conditions:
    """For each row: a number of tokens and (L, W) text features."""
    steps = np.arange(tokens.max())
    given = {"valid": steps < tokens[:, None]} | _text(text, told)
    if parts.config.human_flow.cued:
        means = np.array([_MEAN_TEXT_SCALE * features.mean(axis=0, dtype=np.float32) for features in text])
        whole = np.column_stack([means * told[:, None], told, 2 * np.log(tokens / 14)]).astype(np.float32)
        progress = (3 * (steps + 0.5) / tokens[:, None] - 1.5).astype(np.float32)
        given["cues"] = np.concatenate([whole[:, None].repeat(len(steps), axis=1), progress[..., None]], axis=-1)
    return Conditions(**{name: parts.tensor(array) for name, array in given.items()}, look_ahead=None)


def _text(text: Sequence[Array], told: Array) -> dict[str, Array]:
    features, valid = pad_rows(text)
    return {"text": features, "text_valid": valid & told[:, None]}
