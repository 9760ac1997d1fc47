"""Teaching the prompt reader, from model-written captions and from descriptions of real footage."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus
from torch.nn.utils.rnn import pad_sequence

from aesop.generation.config import ReaderConfig
from aesop.generation.labels import AXES, FACETS, MAX_PARTS, MOVES, OPEN, ShotLabels
from aesop.geometry.arrays import Array
from aesop.research.corpus.captions import Phrase, join, phrases
from aesop.research.corpus.random_labels import random_labels
from aesop.research.networks.reader import PromptReader, pool
from aesop.research.text.cache import cached_features
from aesop.research.training.loop import LossFn
from aesop.research.training.schedule import Schedule
from aesop.spec.text.claims import CLAIMS, FACET_CLAIMS, PART_CLAIMS
from aesop.spec.text.encoder import Encoder

READER_CAPTIONS = 44_000
READER_SCHEDULE = Schedule(steps=3000, batch=96, lr=4e-3, warmup=50, decay="linear", weight_decay=0.1, muon=True)

_LONG_TOKENS = 16
_LONG_EVERY = 3
_LENGTH_BANDS = 3  # a step takes an equal share of its batch from each, and pads each share on its own
_NEIGHBOURS = (
    0.03  # a share is drawn from this much of the captions in order of length, so that it needs little padding
)
_PART_WEIGHT = 0.5
_DESCRIBED_EVERY = 4  # steps
_DESCRIBED_BATCH = 4
_DESCRIBED_WEIGHT = 0.05
_NO_PART = -1
_SIZES = FACETS["size"][1:]


@dataclass(frozen=True)
class _Example:
    features: Array  # (L, width)
    claims: Array  # (L, claims): true over the phrase that makes each claim
    parts: Array  # (L,): the part that a move's phrase speaks of, and _NO_PART elsewhere


def reader_task(
    config: ReaderConfig,
    encoder: Encoder,
    *,
    captions: int,
    described: list[dict],
    cache: Path,
    seed: int,
    batch: int = READER_SCHEDULE.batch,
) -> tuple[PromptReader, LossFn]:
    """A fresh reader and its loss. Rows of `described` have a `text`, the `moves` seen and `not_moves` ruled out."""
    written = _write(captions, seed, encoder)
    features = cached_features(encoder, [*map(join, written), *(row["text"] for row in described)], cache)
    examples = sorted((_tag(each, features[join(each)], encoder) for each in written), key=lambda e: len(e.parts))
    torch.manual_seed(seed)
    reader = PromptReader(config)

    def loss_fn(step: int, rng: np.random.Generator) -> Tensor:
        losses = []
        for band in range(_LENGTH_BANDS):
            centre = (band + rng.random()) / _LENGTH_BANDS
            places = centre + _NEIGHBOURS * (rng.random(max(1, batch // _LENGTH_BANDS)) - 0.5)
            places = np.minimum(np.abs(places), 2 - places)  # reflected at both ends
            losses.append(_caption_loss(reader, [examples[round(place * (len(examples) - 1))] for place in places]))
        loss = torch.stack(losses).mean()
        if described and step % _DESCRIBED_EVERY == 0:
            rows = [described[index] for index in rng.integers(len(described), size=_DESCRIBED_BATCH)]
            loss = loss + _DESCRIBED_WEIGHT * _described_loss(reader, rows, [features[row["text"]] for row in rows])
        return loss

    return reader, loss_fn


def _write(captions: int, seed: int, encoder: Encoder) -> list[list[Phrase]]:
    """Draw `captions` captions and drop most long ones, which cost the most to encode and to learn from."""
    # A generator for each: a change to the phrase book then leaves many captions, and their cache, as they were.
    drawn = (phrases(_lesson(rng), rng) for rng in (random.Random(f"{seed}/{n}") for n in range(captions)))
    return [each for n, each in enumerate(drawn) if n % _LONG_EVERY == 0 or encoder.count(join(each)) <= _LONG_TOKENS]


def _lesson(rng: random.Random) -> ShotLabels:
    """A brief to caption. Beside the corpus's own, many are small, as users' prompts are."""
    move, other = rng.sample(MOVES, 2)
    facet, value = rng.choice([claim for claim in FACET_CLAIMS if not claim.startswith("end_size")]).split("=")
    one_move = ShotLabels(((move,),))
    one_facet = ShotLabels(((),), **{facet: value})
    both = one_move if value in ("locked", "swivel") else replace(one_facet, parts=one_move.parts)
    corpus = random_labels(rng)
    start, end = rng.choice((rng.sample(_SIZES, 2), rng.sample(("close", "wide"), 2)))
    way = "in" if _SIZES.index(end) < _SIZES.index(start) else "out"
    resize = ShotLabels(((rng.choice(("dolly_", "dolly_", "zoom_")) + way,),), size=start, end_size=end)
    lessons = (
        (22, corpus),
        (12, ShotLabels(corpus.parts, target=corpus.target)),
        (19, one_move),
        (5, replace(one_move, speed=rng.choice(FACETS["speed"][1:]))),
        (7, both),
        (13, both if facet == "speed" else one_facet),
        (4, ShotLabels(carry="track", view=rng.choice((OPEN, "back", "back", "front", "side")))),
        (2, ShotLabels(carry="locked")),
        (3, resize),
        (1, replace(resize, size=OPEN)),
        (1, ShotLabels((rng.choice((("dolly_in", "zoom_out"), ("dolly_out", "zoom_in"))),))),
        (1, rng.choice((ShotLabels((("tilt_up",),), target="face"), ShotLabels((("tilt_down",),), target="feet")))),
        (2, ShotLabels(tuple((each,) for each in rng.sample(rng.choice(list(AXES.values())), 2)))),
        (4, ShotLabels(((move,), (other,)))),
        (
            2,
            ShotLabels(
                tuple(rng.sample(((), (move,), (other,)), rng.choice((2, 3)))), rng.choice((OPEN, OPEN, "track"))
            ),
        ),
        (2, ShotLabels()),
    )
    return rng.choices([brief for _, brief in lessons], [weight for weight, _ in lessons])[0]


def _tag(pieces: Sequence[Phrase], features: Array, encoder: Encoder) -> _Example:
    claims, parts = np.zeros((len(features), len(CLAIMS)), bool), np.full(len(features), _NO_PART)
    start = 1  # after the opening token
    for piece in pieces:
        end = start + encoder.count(piece.text)
        claims[start:end, [CLAIMS.index(claim) for claim in piece.claims]] = True
        if any(claim in PART_CLAIMS for claim in piece.claims):
            parts[start:end] = piece.part
        start = end
    return _Example(features, claims, parts)


def _padded(arrays: Sequence[Array], reader: PromptReader, fill: int = 0) -> Tensor:
    rows = [torch.tensor(array) for array in arrays]
    return pad_sequence(rows, batch_first=True, padding_value=fill).to(reader.claims.weight.device)


def _run(reader: PromptReader, features: Sequence[Array]) -> tuple[Tensor, Tensor, Tensor]:
    """The logits of claims and of parts, and the (B, L, 1) mask of real tokens."""
    mask = _padded([np.ones(len(each), bool) for each in features], reader)
    claims, parts = reader(_padded(features, reader).float(), mask)
    return claims, parts, mask[..., None]


def _caption_loss(reader: PromptReader, examples: Sequence[_Example]) -> Tensor:
    """Some token of a phrase must make its claim, no token outside it may, and a move's tokens must know their part."""
    logits, part_logits, mask = _run(reader, [each.features for each in examples])
    claims = _padded([each.claims for each in examples], reader)
    parts = _padded([each.parts for each in examples], reader, _NO_PART)
    in_part = parts.clamp(min=0)[:, None] == torch.arange(MAX_PARTS, device=parts.device)[:, None]
    inside = claims[:, None] & in_part[..., None]
    missed = softplus(-pool(logits[:, None], inside))[inside.any(2)].sum()
    invented = softplus(pool(logits, mask & ~claims)).sum()
    misplaced = cross_entropy(part_logits.transpose(1, 2), parts, ignore_index=_NO_PART, reduction="sum")
    return (missed + invented + _PART_WEIGHT * misplaced) / len(examples)


def _described_loss(reader: PromptReader, rows: Sequence[dict], features: Sequence[Array]) -> Tensor:
    """The expected count of wrong labels: bounded, since the labels describe a video and the text may omit one."""
    logits, _, mask = _run(reader, features)
    signs = [[(claim in row["not_moves"]) - (claim in row["moves"]) for claim in CLAIMS] for row in rows]
    sign = logits.new_tensor(signs)
    return (sign * pool(logits, mask)).sigmoid()[sign != 0].sum() / len(rows)
