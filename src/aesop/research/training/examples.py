"""Shots as the camera flow learns from them: encoded once, and kept in the run's cache."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

from aesop.generation import cues
from aesop.generation.conditions import CameraRow
from aesop.generation.parts import Parts
from aesop.generation.rig import rig_to_camera
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import Dataset, Setup, Window
from aesop.research.training.run import Run


@dataclass(frozen=True, eq=False)
class Example(CameraRow):
    latents: Array  # (N, C), what the flow must learn to make


class ShotEncoder:
    def __init__(self, parts: Parts, data: Dataset) -> None:
        self.parts, self.data = parts, data
        self.human = lru_cache(maxsize=1)(self._human)

    @torch.no_grad()
    def rows(self, setup: Setup, camera: Camera, rng: np.random.Generator) -> Array:
        """(N, ...) camera latents, human latents, intensity and cues, side by side."""
        latents = self.parts.camera_autoencoder.encode(self._features(setup, camera))[0].cpu().numpy()
        stride, track = self.parts.config.stride, self.data.track(setup.window)
        at = cues.token_frames(len(track), stride)
        columns = [latents, self.human(setup.window)[0].cpu().numpy(), setup.intensity_at(at)[:, None]]
        if self.parts.config.camera_flow.cued:
            pinned = np.minimum(np.arange(0, len(track), stride) + rng.integers(stride, size=len(at)), len(track) - 1)
            columns += [
                cues.label_cues(setup.brief, setup.progress(at)),
                cues.track_cues(track, setup.aspect, at, setup.progress(at), setup.take_frames / track.fps),
                cues.lens_cues(camera.fov_y[0], len(at)) * (np.ptp(camera.fov_y) < 1e-4),
                cues.pin_cues(camera, track, setup.aspect, pinned, stride),
            ]
        return np.hstack(columns)

    @torch.no_grad()
    def reconstruct(self, setup: Setup, camera: Camera) -> tuple[Camera, float]:
        """The camera after autoencoding, and the mean square error of its normalised features."""
        autoencoder, track, features = (
            self.parts.camera_autoencoder,
            self.data.track(setup.window),
            self._features(setup, camera),
        )
        decoded = autoencoder.decode(autoencoder.encode(features), self.human(setup.window))[:, : len(camera)]
        error = (autoencoder.normalise(decoded) - autoencoder.normalise(features)).square().mean().item()
        rig = self.parts.codec.decode(decoded[0].double().cpu().numpy(), track, setup.aspect, setup.take_frames)
        return rig_to_camera(rig, track), error

    def _features(self, setup: Setup, camera: Camera) -> Tensor:
        track = self.data.track(setup.window)
        return self.parts.tensor(
            self.parts.codec.encode(camera, setup.traits, track, setup.aspect, setup.take_frames)[None]
        )

    @torch.no_grad()
    def _human(self, window: Window) -> Tensor:
        return self.parts.human_autoencoder.encode(self.parts.tensor(self.data.human(window)[None]))


class Examples:
    def __init__(self, run: Run, name: str, setups: Sequence[Setup], camera: Callable[[int], Camera]) -> None:
        config, encoder, rng = run.parts.config, ShotEncoder(run.parts, run.data), np.random.default_rng(run.seed)
        self.rows = run.cached(name, len(setups), lambda i: encoder.rows(setups[i], camera(i), rng), np.float16)
        self.captions = [setup.caption for setup in setups]
        self.text = run.text_features(self.captions) if config.camera_flow.attends_text else {}
        self.camera_end = config.camera_autoencoder.latent
        self.human_end = self.camera_end + config.human_autoencoder.latent

    def __getitem__(self, index: int) -> Example:
        rows, camera, human = self.rows[index].astype(np.float32), self.camera_end, self.human_end
        text = self.text.get(self.captions[index], rows[:0])
        return Example(rows[:, camera:human], rows[:, human + 1 :], rows[:, human], text, rows[:, :camera])
