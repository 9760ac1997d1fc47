"""Training the prompt reader, on the grammar's tagged prompts and on descriptions of real footage."""

import random
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from aesop.geometry.arrays import Array
from aesop.research.networks.export import export_module
from aesop.research.networks.tagger import VECTOR_WIDTH, Tagger
from aesop.research.reading.described import Description, descriptions, sentences
from aesop.research.reading.grammar import Token
from aesop.research.reading.lessons import Lessons, english_words
from aesop.research.text.cache import cached_features
from aesop.research.training.loop import fit
from aesop.research.training.schedule import Schedule
from aesop.spec.reading import lexicon as columns
from aesop.spec.reading.lexicon import COMMON, VECTOR_STEP, Lexicon
from aesop.spec.reading.reader import LEXICON, TAGGER
from aesop.spec.reading.tags import GROUPS, TAGS
from aesop.spec.reading.words import split_words
from aesop.spec.text.encoder import load_minilm
from aesop.storage.atomic import replacing, replacing_folder

STEPS = 4400
_WORDS_A_STEP = 3600
_BANDS = 3  # a step's prompts come in this many batches, each of one length, so that none needs much padding
_STEPS_A_DRAW = 30
_COUNTED_PROMPTS = 30_000
_FORGOTTEN = 0.1  # of the common words are shown as rare ones are, by their frozen vectors alone
_VECTOR_NOISE = 0.25
_DESCRIBED_EVERY, _DESCRIBED_BATCH, _DESCRIBED_FROM, _DESCRIBED_WEIGHT = 2, 12, 0.12, 0.02
_FOREIGN = TAGS.index(("language", "foreign"))


def train_reader(
    data: Path, run: Path, steps: int = STEPS, seed: int = 0, *, start: Path | None = None, bf16: bool = False
) -> Path:
    """Train in `run`, or go on from where that stopped, and return the folder that a `PromptReader` opens.

    `start` is a reader whose lexicon is kept and whose weights are trained further.
    """
    lessons, described = Lessons(data), list(descriptions(data / "camera", "train"))
    run.mkdir(parents=True, exist_ok=True)
    if not (run / LEXICON).exists():
        lexicon = Lexicon.load(start / LEXICON) if start else _build_lexicon(lessons, described, run / "cache")
        with replacing(run / LEXICON) as scratch:
            lexicon.save(scratch)
    lexicon = Lexicon.load(run / LEXICON)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # saturated gates leave tiny gradients, which are slow to multiply
    tagger = Tagger()
    if start:
        tagger.load_state_dict(load_file(start / TAGGER))
    real = sorted((each for text in described if (each := _labelled(text, lexicon))), key=lambda each: len(each[0]))

    @lru_cache(1)
    def batches(draw: int) -> list[list[list[Token]]]:
        return _batches(lessons, random.Random(f"{seed}/{draw}"))

    def loss(step: int, rng: np.random.Generator) -> Tensor:
        own = batches(step // _STEPS_A_DRAW)[step % _STEPS_A_DRAW :: _STEPS_A_DRAW]
        total = torch.stack([_tagging_loss(tagger, lexicon, batch, rng) for batch in own]).sum() / _WORDS_A_STEP
        if step % _DESCRIBED_EVERY == 0 and (start or step >= _DESCRIBED_FROM * steps):
            first = rng.integers(len(real) - _DESCRIBED_BATCH)
            total = total + _DESCRIBED_WEIGHT * _described_loss(tagger, lexicon, real[first : first + _DESCRIBED_BATCH])
        return total

    schedule = Schedule(
        steps, _WORDS_A_STEP, 3e-3, warmup=60, decay="linear", decay_from=steps // 3, weight_decay=0.05, muon=True
    )
    fit(tagger, loss, schedule, run / "checkpoint.safetensors", seed, bf16=bf16)
    shutil.rmtree(run / "reader", ignore_errors=True)  # a finished run may be given more steps
    with replacing_folder(run / "reader") as folder:
        lexicon.save(folder / LEXICON)
        save_file(tagger.state_dict(), folder / TAGGER)
        export_module(tagger, folder)
    return run / "reader"


def _build_lexicon(lessons: Lessons, described: Sequence[Description], cache: Path) -> Lexicon:
    """The words that the grammar uses most, above all in orders, then the rest of English.

    A word's vector is what MiniLM makes of it alone, reduced to its principal components.
    """
    counts, rng = Counter[str](), random.Random(0)
    for tokens in (lessons.clean(rng) for _ in range(_COUNTED_PROMPTS)):
        for token in tokens:
            if _FOREIGN not in token.tags:
                counts[token.text.lower()] += 5 if token.tags else 1
    real = Counter(word for each in described for word in re.findall("[a-z]+", each.text.lower()))
    general = dict.fromkeys([*english_words(), *(word for word, count in real.items() if count > 1)])
    shapes = ["00", "000", "0000", "0.0", "0.00", "00.0", "00.00", "000.0", "000.00"]
    words = list(dict.fromkeys(["", *shapes, *(word for word, _ in counts.most_common()), *general]))
    vectors = np.zeros((len(words), load_minilm().width), np.float32)
    for is_general in (True, False):  # apart, so that a change to the grammar keeps most of the cache
        places = [at for at, word in enumerate(words) if word.isalpha() and (word in general) == is_general]
        features = cached_features(load_minilm(), [words[at] for at in places], cache)
        vectors[places] = [features[words[at]][1:-1].mean(0) for at in places]
    known = vectors.any(1)
    vectors[known] -= vectors[known].mean(0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = vectors @ (axes / variances.clip(1e-6) ** 0.25)[:, -VECTOR_WIDTH:]  # half whitened
    assert len(words) > COMMON
    return Lexicon(words, (reduced / reduced[known].std() / VECTOR_STEP).round().clip(-127, 127).astype(np.int8))


def _batches(lessons: Lessons, rng: random.Random) -> list[list[list[Token]]]:
    """`_BANDS` batches for each of `_STEPS_A_DRAW` steps. Each step has one from every band of length."""
    prompts, words = [], 0
    while words < _WORDS_A_STEP * _STEPS_A_DRAW:
        prompts.append(lessons.typed(rng))
        words += len(prompts[-1])
    batches: list[list[list[Token]]] = [[] for _ in range(_BANDS * _STEPS_A_DRAW)]
    done = 0
    for prompt in sorted(prompts, key=len):
        batches[done * len(batches) // words].append(prompt)
        done += len(prompt)
    bands = (batches[at : at + _STEPS_A_DRAW] for at in range(0, len(batches), _STEPS_A_DRAW))
    return [batch for band in bands for batch in rng.sample(band, len(band))]


def _padded(rows: Sequence[Sequence[Sequence[int]]]) -> tuple[Array, Tensor]:
    """Words' rows as one array, and the (B, L) mask of real words."""
    padded = np.zeros((len(rows), max(map(len, rows)), columns.ROW_WIDTH), np.int64)
    for each, row in zip(padded, rows, strict=True):
        each[: len(row)] = row
    return padded, torch.from_numpy(padded[..., columns.CASE] > 0)


def _tagging_loss(tagger: Tagger, lexicon: Lexicon, batch: Sequence[list[Token]], rng: np.random.Generator) -> Tensor:
    """The cross-entropy of every group of tags, summed over the words."""
    rows, mask = _padded([[lexicon.row(token.text, token.is_name) for token in prompt] for prompt in batch])
    is_common = (rows[..., columns.STANDING] == columns.IS_COMMON) & lexicon.vectors[rows[..., columns.VECTOR]].any(-1)
    forgotten = is_common & (rng.random(mask.shape) < _FORGOTTEN * (rows[..., columns.LETTERS + 3] > 0))
    rows[forgotten, columns.OWN], rows[forgotten, columns.STANDING] = 0, columns.IS_KNOWN
    rows[forgotten, columns.LETTERS :] *= rng.random(rows[forgotten, columns.LETTERS :].shape) < 0.3
    inputs = {name: torch.from_numpy(array) for name, array in lexicon.inputs(rows).items()}
    inputs["vectors"] += _VECTOR_NOISE * torch.randn_like(inputs["vectors"]) * (torch.rand(*mask.shape, 1) < 0.5)
    logits, normalisers = tagger(**inputs)
    true = [(b, at, tag) for b, prompt in enumerate(batch) for at, token in enumerate(prompt) for tag in token.tags]
    return normalisers[mask].log().sum() - logits[tuple(torch.tensor(true, dtype=torch.int64).view(-1, 3).T)].sum()


def _labelled(described: Description, lexicon: Lexicon) -> tuple[Array, Array] | None:
    """A text's rows, and for each tag 1 if some word should have it, −1 if none should, and 0 if that is unknown."""
    text, signs = described.text, {("language", "foreign"): -1}
    if described.kind == "framing":
        text, facet, values = " ".join(sentences(text, of_the_camera=True)[:3]), "size", described.sizes
    else:
        facet, values = "angle", described.angles if described.kind == "camera" else ()
        if not described.is_tracking:
            signs |= {("move", move): -1 for move in described.not_moves} | {("move", m): 1 for m in described.moves}
    if len(values) == 1:  # "eye level" is a height there, and may stand beside any angle
        signs |= {(facet, value): -1 for value in GROUPS[facet] if value != "eye"} | {(facet, values[0]): 1}
    if not text or len(signs) == 1:
        return None
    return lexicon.rows(split_words(text)), np.array([signs.get(tag, 0) for tag in TAGS], np.float32)


def _described_loss(tagger: Tagger, lexicon: Lexicon, batch: Sequence[tuple[Array, Array]]) -> Tensor:
    """Bounded, since labels are of the clip and a text may leave one out: a hopeless label has no gradient."""
    rows, mask = _padded([rows.tolist() for rows, _ in batch])
    chances = tagger.chances(**{name: torch.from_numpy(array) for name, array in lexicon.inputs(rows).items()})
    best, signs = (chances * mask[..., None]).amax(1), torch.from_numpy(np.stack([signs for _, signs in batch]))
    right = torch.where(signs > 0, best, 1 - best)[signs != 0]
    return (1 - right.clamp(min=1e-8) ** 0.7).sum() / len(batch)
