"""The camera flow's answers to asks, in batches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from aesop.directing.asks import Answer, Ask, Asking
from aesop.directing.scenes import fixed_fov
from aesop.errors import AesopError
from aesop.generation import cues
from aesop.generation.conditions import CameraRow, camera_conditions, guided
from aesop.generation.human_features import LONGEST_CLIP, positions_to_features
from aesop.generation.noise import CAMERA, seeded_noise
from aesop.generation.parts import Parts
from aesop.generation.rig import Rig
from aesop.generation.rig_features import rig_to_features
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array, pad_rows
from aesop.geometry.body.motion import FPS
from aesop.progress import optional_bar, with_progress
from aesop.research.networks.sampler import sample

BATCH = 32
_STUDIED = 20 * FPS  # frames turned into features at once


@dataclass(frozen=True, eq=False)
class _Row:
    given: CameraRow
    start: Array  # (N, latent) known tokens, then noise
    known: int
    lead: int  # tokens of context before the move's first frame
    frames: int


@torch.inference_mode()
def encode_actor(parts: Parts, seen: ActorTrack) -> Array:
    """(N, latent) human latents."""
    starts = with_progress("studying the actor", range(0, len(seen), _STUDIED), optional=True)
    # A frame's features hold the step to the next, so each piece needs one frame more.
    pieces = [positions_to_features(seen.positions[start : start + _STUDIED + 1])[:_STUDIED] for start in starts]
    return np.asarray(parts.human_autoencoder.encode(parts.tensor(np.concatenate(pieces)[None]))[0].cpu())


def answer_all(parts: Parts, askings: Sequence[Asking], moves: int) -> list[list[Rig]]:
    """Run the askings, which make `moves` rigs in all, side by side to their ends."""
    results: dict[int, list[Rig]] = {}
    waiting = {index: next(asking) for index, asking in enumerate(askings)}
    with optional_bar("directing", moves) as advance:
        while waiting:
            answers = iter(answer(parts, [ask for asks in waiting.values() for ask in asks]))
            for index, asks in list(waiting.items()):
                if not asks[0].pinned:
                    advance("")
                try:
                    waiting[index] = askings[index].send([next(answers) for _ in asks])
                except StopIteration as end:
                    results[index] = end.value
                    del waiting[index]
    return [results[index] for index in range(len(askings))]


@torch.inference_mode()
def answer(parts: Parts, asks: Sequence[Ask]) -> list[Answer]:
    answers: dict[int, Answer] = {}
    rows = [_row(parts, ask) for ask in asks]
    for guidance in {ask.request.guidance for ask in asks}:
        alike = [index for index, ask in enumerate(asks) if ask.request.guidance == guidance]
        alike.sort(key=lambda index: len(rows[index].start))
        for first in range(0, len(alike), BATCH):
            batch = alike[first : first + BATCH]
            for index, latents in zip(batch, _sample(parts, [rows[index] for index in batch], guidance), strict=True):
                answers[index] = _decode(parts, asks[index], rows[index], latents)
    return [answers[index] for index in range(len(asks))]


def _row(parts: Parts, ask: Ask) -> _Row:
    config, aspect, stride = parts.config, ask.request.ratio, parts.config.stride
    length = ask.span.stop - ask.span.start
    if length > LONGEST_CLIP and config.codec != "rig":
        raise AesopError(f"this model takes up to {LONGEST_CLIP // FPS} s at once; give a plan of shorter beats")
    # A rig rides on the actor, so a longer move is planned whole on an even selection of its moments, with no seam.
    frames, lead = min(length, LONGEST_CLIP), int(ask.after is not None)
    progress = np.append(np.zeros(lead), cues.token_frames(frames, stride) / max(frames - 1, 1))
    at = ask.span.start + progress * (length - 1)
    cued = np.zeros((len(at), cues.WIDTH))
    if config.camera_flow.cued:
        cued[:, : cues.LABEL_WIDTH] = cues.label_cues(ask.brief, progress)
        cued[:, cues.TRACK] = cues.track_cues(ask.track, aspect, at, progress, frames / FPS)
        if fov := fixed_fov(ask.request):
            cued[:, cues.LENS] = cues.lens_cues(fov, len(at))
        if ask.pinned:
            camera, pinned = ask.pinned
            tokens = np.abs(at - pinned[:, None]).argmin(axis=1)
            cued[tokens, cues.PINS] = cues.pin_cues(camera, ask.track, aspect, pinned, stride)
    start = seeded_noise(ask.request.seed, CAMERA + ask.number, len(at), config.camera_autoencoder.latent)
    known = start[:0] if ask.known is None else ask.known
    if ask.after:
        standing = Rig.steady(np.tile(ask.after.channels[-1], (stride, 1)), ask.after.traits)
        known = (
            parts.camera_autoencoder.encode(parts.tensor(rig_to_features(standing, aspect, frames)[None]))[0]
            .cpu()
            .numpy()
        )
    start[: len(known)] = known
    text = parts.text_features([ask.prompt])[0] if config.camera_flow.attends_text else start[:0]
    given = CameraRow(ask.human[at.astype(int) // stride], cued, np.full(len(at), ask.intensity), text)
    return _Row(given, start, len(known), lead, frames)


def _sample(parts: Parts, rows: list[_Row], guidance: float | None) -> torch.Tensor:
    sampler = parts.config.camera_sampler
    sampler = sampler if guidance is None else replace(sampler, guidance=guidance)
    start = pad_rows([row.start for row in rows])[0]
    known = np.arange(start.shape[1]) < np.array([[row.known] for row in rows])
    given = camera_conditions(parts, *guided([row.given for row in rows], sampler.guidance))
    return sample(parts.camera_flow, parts.tensor(start), given, sampler, parts.tensor(known) if known.any() else None)


def _decode(parts: Parts, ask: Ask, row: _Row, latents: torch.Tensor) -> Answer:
    latents, human = latents[row.lead : len(row.start)], parts.tensor(row.given.human[row.lead :])
    features = parts.camera_autoencoder.decode(latents[None], human[None])[0, : row.frames].double().cpu().numpy()
    if not np.isfinite(features).all():
        raise AesopError(f"the model in {parts.folder} gave no usable camera for this motion")
    rig = parts.codec.decode(features, ask.track.part(ask.span), ask.request.ratio, row.frames)
    return Answer(replace(rig, shake=parts.config.shake_gain * rig.shake), latents.cpu().numpy())
