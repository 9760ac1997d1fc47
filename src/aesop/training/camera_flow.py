"""Training the camera flow: on ordinary shots, then continued on pairs."""

from functools import cached_property

import numpy as np
from torch import Tensor

from aesop.arrays import Array, pad_rows
from aesop.camera import cues
from aesop.conditioning import camera_conditions
from aesop.networks.flow import Flow
from aesop.networks.sampler import noise_level
from aesop.pairs.store import KINDS, PairStore
from aesop.training.batches import Batches
from aesop.training.examples import Example, Examples
from aesop.training.flow_matching import TEXT_DROPOUT, flow_loss
from aesop.training.pairing import pairs_of
from aesop.training.presets import Phase
from aesop.training.run import Run

# The share of a cued flow's training that goes to each of its further abilities.
_FIXED_LENS, _PINNED, _KNOWN_TOKENS, _STREAMING = 0.1, 0.07, 0.06, 0.04


class CameraTraining:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.train_shots = run.data.split(run.data.shots, "train")

    @cached_property
    def shots(self) -> Examples:
        data, chosen = self.run.data, self.train_shots
        return Examples(self.run, "shots", [data.shots[i] for i in chosen], lambda i: data.camera(chosen[i]))

    @cached_property
    def pairs(self) -> PairStore:
        return pairs_of(self.run)

    @cached_property
    def members(self) -> Examples:
        return Examples(self.run, "pair-members", self.pairs.setups, self.pairs.camera)

    def train(self, name: str, phase: Phase) -> None:
        """Train one phase, from the weights of the phase that it continues, into `phases/NAME`."""
        run, parts, buckets = self.run, self.run.parts, self.run.preset.buckets
        flow = run.untrained("camera_flow")
        if phase.continues:
            parts.load(f"phases/{phase.continues}", flow)
        singles = Batches(self.shots.rows.lengths, buckets)
        kinds = [kind for kind in KINDS if getattr(phase, kind)]
        paired = {} if phase.ordinary else {kind: self.pairs.of_kind(kind) for kind in kinds}
        draws = {kind: Batches(self.members.rows.lengths[both[:, 0]], buckets) for kind, both in paired.items()}

        def loss(step: int, rng: np.random.Generator) -> Tensor:
            examples: list[Example] = []
            for kind in kinds:
                count = phase.pairs(kind, step)
                if phase.ordinary:
                    examples += [self.shots[i] for i in singles.draw(rng, 2 * count, step)]
                else:
                    examples += [self.members[i] for i in paired[kind][draws[kind].draw(rng, count, step)].ravel()]
            # The two rows of a pair share their noise, σ and text dropout.
            draw_of = np.arange(phase.schedule.batch)
            draw_of[: len(examples)] &= ~1
            examples += [self.shots[i] for i in singles.draw(rng, len(draw_of) - len(examples), step)]
            return self._loss(flow, examples, draw_of, rng, per_token=phase.continues is not None)

        run.fit(f"camera_flow-{name}", flow, loss, phase.schedule)
        parts.save(f"phases/{name}", flow)

    def _loss(
        self, flow: Flow, examples: list[Example], draw_of: Array, rng: np.random.Generator, per_token: bool
    ) -> Tensor:
        parts = self.run.parts
        latents, valid = pad_rows([example.latents for example in examples])
        told = rng.random(len(examples))[draw_of] >= TEXT_DROPOUT
        u = rng.random((len(examples), 1))[draw_of]
        look_ahead = None
        if flow.config.cued:
            u = u * ~_known_tokens(valid, rng)[draw_of]
            _withhold_lens_and_pins(examples, draw_of, rng)
            look_ahead = 0 if rng.random() < _STREAMING else None
        given = camera_conditions(parts, examples, told, look_ahead)
        noise = parts.tensor(rng.standard_normal(latents.shape, dtype=np.float32)[draw_of])
        return flow_loss(flow, parts.tensor(latents), noise, noise_level(parts.tensor(u)), given, per_token)


def _known_tokens(valid: Array, rng: np.random.Generator) -> Array:
    """(B, N) tokens given as clean context: in a few rows, the start, the end or both."""
    place = (np.arange(valid.shape[1]) + 0.5) / valid.sum(axis=1, keepdims=True)
    start, end = rng.uniform(0, 0.5, (2, len(valid), 1)) * (rng.random((2, len(valid), 1)) < [[[0.85]], [[0.35]]])
    return (rng.random((len(valid), 1)) < _KNOWN_TOKENS) & ((place < start) | (place > 1 - end))


def _withhold_lens_and_pins(examples: list[Example], draw_of: Array, rng: np.random.Generator) -> None:
    """Examples come with their lens and a pin at every token; a user gives few or none."""
    chances = rng.random((len(examples), 2))[draw_of]
    for example, (lens, pins) in zip(examples, chances, strict=True):
        tokens = len(example.cues)
        example.cues[:, cues.LENS] *= lens < _FIXED_LENS
        kept = np.zeros((tokens, 1), dtype=bool)
        if pins < _PINNED:
            kept[rng.choice([0, tokens - 1, *rng.integers(tokens, size=2)], rng.integers(1, 4))] = True
        example.cues[:, cues.PINS] *= kept
