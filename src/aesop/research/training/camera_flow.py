"""Training the camera flow: on ordinary shots, then continued on pairs."""

from functools import cached_property

import numpy as np
from torch import Tensor

from aesop.generation import label_cues
from aesop.generation.conditions import camera_conditions
from aesop.generation.sampler import noise_level
from aesop.geometry.arrays import Array, pad_rows
from aesop.research.networks.flow import Flow
from aesop.research.pairs.store import KINDS, PairStore
from aesop.research.training.batches import Batches
from aesop.research.training.examples import Examples
from aesop.research.training.flow_matching import TEXT_DROPOUT, flow_loss, own_noise
from aesop.research.training.pairing import pairs_of
from aesop.research.training.presets import TrainingPhase
from aesop.research.training.processes import own_rows
from aesop.research.training.run import Run

_FIXED_LENS = 0.1  # the share of the examples that keep the cues of their lens, for a flow that reads labels


class CameraTraining:
    def __init__(self, run: Run) -> None:
        self.run = run
        shots, knows_partners = run.data.shots, run.preset.model.camera_flow.reads_spec
        self.train_shots = [i for i in run.data.shots_in("train") if knows_partners or shots[i].partner is None]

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

    def train(self, name: str, phase: TrainingPhase) -> None:
        """Train one phase, from the weights of the phase that it continues, into `phases/NAME`."""
        run, networks, buckets = self.run, self.run.networks, self.run.preset.buckets
        flow = run.untrained("camera_flow")
        if phase.continues:
            networks.load(f"phases/{phase.continues}", flow)
        singles = Batches(self.shots.rows.lengths, buckets, self._weights(phase.filmed))
        kinds = [kind for kind in KINDS if getattr(phase, kind)]
        paired = {} if phase.ordinary else {kind: self.pairs.of_kind(kind) for kind in kinds}
        draws = {kind: Batches(self.members.rows.lengths[both[:, 0]], buckets) for kind, both in paired.items()}

        def loss(step: int, rng: np.random.Generator) -> Tensor:
            drawn: list[tuple[Examples, int]] = []
            for kind in kinds:
                count = phase.pairs(kind, step)
                if phase.ordinary:
                    drawn += [(self.shots, i) for i in singles.draw(rng, 2 * count, step)]
                else:
                    drawn += [(self.members, i) for i in paired[kind][draws[kind].draw(rng, count, step)].ravel()]
            # The two rows of a pair share their noise, σ and text dropout.
            draw_of = np.arange(phase.schedule.batch)
            draw_of[: len(drawn)] &= ~1
            drawn += [(self.shots, i) for i in singles.draw(rng, len(draw_of) - len(drawn), step)]
            return self._loss(flow, drawn, draw_of, rng, per_token=phase.continues is not None)

        run.fit(f"camera_flow-{name}", flow, loss, phase.schedule)
        run.save(f"phases/{name}", flow)

    def _weights(self, filmed_share: float) -> Array | None:
        """Weights under which the source's own cameras get at least this share of the draws."""
        filmed = np.array([self.run.data.is_filmed(shot) for shot in self.train_shots])
        if not 0 < filmed.mean() < filmed_share:
            return None
        return np.where(filmed, filmed_share / filmed.mean(), (1 - filmed_share) / (1 - filmed.mean()))

    def _loss(
        self, flow: Flow, drawn: list[tuple[Examples, int]], draw_of: Array, rng: np.random.Generator, per_token: bool
    ) -> Tensor:
        """Chance is drawn for the whole batch, so that the number of processes does not change it."""
        networks, own = self.run.networks, own_rows(len(drawn))
        tokens = np.array([source.rows.lengths[index] for source, index in drawn])
        examples = [source[index] for source, index in drawn[own]]
        latents = pad_rows([example.latents for example in examples])[0]
        told = rng.random(len(drawn))[draw_of] >= TEXT_DROPOUT
        u = rng.random((len(drawn), 1))[draw_of]
        if flow.config.cued and not flow.config.reads_spec:
            for example, fixed in zip(examples, rng.random(len(drawn))[draw_of][own] < _FIXED_LENS, strict=True):
                example.cues[:, label_cues.LENS] *= fixed
                example.cues[:, label_cues.LENS.stop :] = 0  # the cache of a version 1 run has cues here
        given = networks.tensors(camera_conditions(flow.config, examples, told[own]))
        if not any(np.ptp(example.intensity) for example in examples):  # then the layers modulate rows, not tokens
            given["intensity"] = given["intensity"][:, :1]
        noise = networks.tensor(own_noise(rng, tokens, draw_of, flow.latent))
        return flow_loss(flow, networks.tensor(latents), noise, networks.tensor(noise_level(u[own])), given, per_token)
