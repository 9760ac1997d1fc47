"""Teaching the action reader, from model-written prompts."""

import random
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from aesop.generation.action_reading import ATTRIBUTES, ROLES, word_features
from aesop.generation.repertoire import Repertoire
from aesop.geometry.arrays import Array, pad_rows
from aesop.research.corpus.action_prompts import TaggedActions, write_prompt
from aesop.research.networks.action_reader import ActionReader
from aesop.research.training.batches import Batches
from aesop.research.training.run import Run
from aesop.research.training.schedule import Schedule

_SHOWINGS = 3  # of each prompt, on average
_BUCKETS = 6
_UNTAGGED = -1
_HIDDEN_WORDS = 0.03  # the share of the words outside any action that are blanked, as if they were unknown
_SMOOTHING = 0.02


def train_action_reader(run: Run, repertoire: Repertoire, schedule: Schedule) -> ActionReader:
    networks, names = run.networks, list(repertoire)
    count, tokens = schedule.steps * schedule.batch // _SHOWINGS + 1, cache(networks.text_encoder.count)
    # A generator for each: a change to the wording then leaves most prompts as they were.
    prompts = [write_prompt(repertoire, random.Random(f"{run.seed}/{number}")) for number in range(count)]
    text = run.text_features(" ".join(prompt.words) for prompt in prompts)
    tags = [_tags(prompt, names) for prompt in prompts]
    batches, reader = Batches(np.array([len(each) for each in tags]), _BUCKETS), run.untrained("action_reader")

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        # It is too small to gain from sharing a batch out, so every process takes the whole.
        drawn = batches.draw(rng, schedule.batch, step)
        words, valid = pad_rows(
            [word_features(text[" ".join(prompts[i].words)], list(map(tokens, prompts[i].words))) for i in drawn]
        )
        true = np.where(valid[..., None], pad_rows([tags[i] for i in drawn])[0], _UNTAGGED).astype(np.int64)
        words[(true[..., 1] == _UNTAGGED) & (rng.random(valid.shape) < _HIDDEN_WORDS)] = 0
        logits = reader(networks.tensor(words), networks.tensor(valid))
        losses = [
            cross_entropy(each.mT, wanted, ignore_index=_UNTAGGED, reduction="sum", label_smoothing=_SMOOTHING)
            for each, wanted in zip(logits.values(), torch.tensor(true, device=networks.device).unbind(-1), strict=True)
        ]
        return torch.stack(losses).sum() / schedule.batch

    run.fit("action_reader", reader, loss, schedule)
    return reader


def _tags(prompt: TaggedActions, names: list[str]) -> Array:
    """(L, tags) classes, in the order of the reader's outputs."""
    tags = np.full((len(prompt.words), 2 + len(ATTRIBUTES)), _UNTAGGED)
    for row, role, meaning in zip(tags, prompt.roles, prompt.meanings, strict=True):
        row[0] = ROLES.index(role)
        if meaning and role in (meaning.role, "more"):
            row[1] = names.index(meaning.action)
        if meaning and role == meaning.role:
            row[2:] = [values.index(getattr(meaning, name)) for name, values in ATTRIBUTES.items()]
    return tags
