"""Two learned rivals, made of the same networks and trained by the same loop as a run's own, for as many steps.

After DIRECTOR: a camera flow that is told the text and the root's path, over an autoencoder that sees no human.
After PulpMotion: one autoencoder of human and camera together, and one coupled flow that makes both.
"""

from collections import ChainMap
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from torch import Tensor

from aesop.generation import camera_features, human_features
from aesop.generation.architecture import Architecture
from aesop.generation.conditions import CameraRow, camera_conditions, guided
from aesop.generation.noise import CAMERA, seeded_noise
from aesop.generation.sampler import batches, sample
from aesop.geometry.arrays import GROUND, Array, pad_rows
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.grounding import ground
from aesop.geometry.body.motion import FPS, Motion
from aesop.research.claims.method import shot_of
from aesop.research.corpus.dataset import Window
from aesop.research.evaluation.references import Reference, action_captions, whole_shots
from aesop.research.training import autoencoders
from aesop.research.training.batches import Batches
from aesop.research.training.flow_matching import unpaired_loss
from aesop.research.training.processes import batch_mean, own_rows
from aesop.research.training.run import Run
from aesop.shot import Shot

_SUMMED = ("latent", "width")  # of the two autoencoders, for one that does the work of both


class Rival:
    """Its weights lie in the run's folder, beside those of the method."""

    def __init__(self, run: Run, coupled: bool) -> None:
        self.run, self.networks, self.coupled = run, run.networks, coupled
        model, name = run.preset.model, "coupled" if coupled else "root_only"
        self.autoencoder, self.flow = f"rivals/{name}_autoencoder", f"rivals/{name}_flow"
        self.human_width = human_features.WIDTH * coupled
        codec = model.camera_autoencoder
        if coupled:
            codec = replace(codec, **{n: getattr(codec, n) + getattr(model.human_autoencoder, n) for n in _SUMMED})
        self.latent, self.config = codec.latent, replace(model.camera_flow, attends_human=not coupled)
        sizes = {
            self.autoencoder: (codec, (self.human_width + camera_features.WIDTH,)),
            self.flow: (self.config, (codec.latent, model.text_width, 3 * model.stride)),
        }
        self.networks.architectures |= {name: Architecture(name, *each) for name, each in sizes.items()}

    def train(self) -> None:
        """Each of its two networks that is not finished."""
        for name, stage in ((self.autoencoder, self._train_autoencoder), (self.flow, self._train_flow)):
            if not self.networks.path(name).exists():
                stage()

    def reconstructed(self, reference: Reference) -> Shot:
        """At the reference's aspect, as the method's reconstruction is."""
        shot = reference.shot
        return replace(self._decoded(self._encoded(reference.setup.window, shot), shot, False), aspect=shot.aspect)

    def film(self, references: Sequence[Reference], seeds: Sequence[int]) -> list[Shot]:
        """From each reference's captions: a camera for its actor or, if coupled, an actor as well."""
        sampler, shots = self.run.preset.model.camera_sampler, {}
        for batch in batches(range(len(references)), lambda i: len(references[i].shot.camera)):
            rows = [self._asked(references[i]) for i in batch]
            noise = [
                seeded_noise(seeds[i], CAMERA, len(row.human), self.latent) for i, row in zip(batch, rows, strict=True)
            ]
            given = camera_conditions(self.config, *guided(rows, sampler.guidance))
            latents = sample(self.networks, self.flow, pad_rows(noise)[0], given, sampler)
            for i, row, own in zip(batch, rows, latents, strict=True):
                shots[i] = self._decoded(own[: len(row.human)], references[i].shot)
        return [shots[i] for i in range(len(references))]

    @cached_property
    def _shots(self) -> list[int]:
        return whole_shots(self.run.data, "train")

    def _shot(self, number: int) -> tuple[Window, Shot]:
        data, index = self.run.data, self._shots[number]
        setup = data.shots[index]
        return setup.window, Shot(data.camera(index), Motion(data.track(setup.window).positions, FPS), setup.aspect)

    def _features(self, window: Window, shot: Shot) -> Array:
        camera = camera_features.camera_to_features(shot.camera, shot.actor.positions, shot.aspect)
        return np.hstack([self.run.data.human(window, self.networks.codec), camera]) if self.coupled else camera

    def _encoded(self, window: Window, shot: Shot) -> Array:
        return self.networks.graph(self.autoencoder, "encode")(features=self._features(window, shot)[None])[0]

    def _decoded(self, latents: Array, like: Shot, grounds: bool = True) -> Shot:
        rows = self.networks.graph(self.autoencoder, "decode")(latents=latents[None])[0, : len(like.camera)]
        human, camera = np.split(rows.astype(float), [self.human_width], axis=1)
        positions = like.actor.positions
        if self.coupled:
            positions = self.networks.codec.human_positions(human) + positions[0, sk.PELVIS] * GROUND
            positions = ground(positions, FPS) if grounds else positions  # as the method's own actors are
        return shot_of(camera, positions)

    def _texts(self, action: str, caption: str) -> list[str]:
        return [action, caption] if self.coupled and action else [caption]

    def _asked(self, reference: Reference) -> CameraRow:
        texts = self.networks.text_features(self._texts(reference.action, reference.setup.caption))
        return self._row(reference.shot.actor.positions, texts)

    def _row(self, positions: Array, texts: Sequence[Array]) -> CameraRow:
        """The root's path takes the place of the human latent. A coupled flow does not attend to it."""
        stride, root = self.run.preset.model.stride, positions[:, sk.PELVIS] - positions[0, sk.PELVIS] * GROUND
        tokens = np.pad(root, ((0, -len(root) % stride), (0, 0)), "edge").reshape(-1, 3 * stride)
        return CameraRow(tokens, np.empty((0, 0)), np.ones(1), np.concatenate(texts))

    def _train_autoencoder(self) -> None:
        preset, network, split = self.run.preset, self.run.untrained(self.autoencoder), self.human_width

        def loss(features: Tensor, valid: Tensor) -> Tensor:
            decoded = network.decode(network.encode(features))[:, : features.shape[1]]
            errors = autoencoders.feature_loss(network, decoded, features, slice(split, None))
            if self.coupled:
                errors = errors + autoencoders.feature_loss(network, decoded, features, slice(split))
                errors = errors + autoencoders.root_loss(self.run, decoded, features)
            return batch_mean(errors, valid)

        autoencoders.fit_autoencoder(
            self.run,
            self.autoencoder,
            preset.human_autoencoder if self.coupled else preset.camera_autoencoder,
            network,
            self.run.data.cameras.lengths[self._shots],
            lambda number: self._features(*self._shot(number)),
            lambda rows: autoencoders.scale_as_the_paper(network, rows, split),
            loss,
        )

    def _train_flow(self) -> None:
        run, data, networks, preset = self.run, self.run.data, self.networks, self.run.preset
        steps = sum(phase.schedule.steps for phase in (preset.base, preset.dpa, preset.ipa))
        schedule = preset.base.schedule.lasting(steps + self.coupled * preset.human_flow.steps)
        setups = [data.shots[shot] for shot in self._shots]
        texts = [self._texts(a, s.caption) for a, s in zip(action_captions(data, setups), setups, strict=True)]
        # In two sets, so that the camera captions are those that the method has already encoded.
        sets = [each[-1] for each in texts], [text for each in texts for text in each[:-1]]
        features = ChainMap[str, Array](*map(run.text_features, sets))  # type: ignore[arg-type]
        name = self.flow.removeprefix("rivals/")
        latents = run.cached(name, len(setups), lambda number: self._encoded(*self._shot(number)), np.float16)
        draws, flow = Batches(latents.lengths, preset.buckets), run.untrained(self.flow)

        def row(number: int) -> CameraRow:
            window = setups[number].window
            return self._row(data.positions[window.motion][window.span], [features[text] for text in texts[number]])

        def loss(step: int, rng: np.random.Generator) -> Tensor:
            drawn, own = draws.draw(rng, schedule.batch, step), own_rows(schedule.batch)
            given = partial(camera_conditions, self.config, list(map(row, drawn[own])))
            return unpaired_loss(flow, networks, latents, drawn, given, rng)

        run.fit(name, flow, loss, schedule)
        run.save(self.flow, flow)
