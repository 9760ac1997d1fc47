"""Shots as the camera flow learns from them: encoded once, and kept in the run's cache."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from aesop.generation.conditions import CameraRow, token_frames
from aesop.generation.label_cues import label_cues
from aesop.generation.rig import rig_to_camera
from aesop.generation.spec_cues import spec_cues
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import Dataset, ShotSetup, Window
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.research.training.run import Run


@dataclass(frozen=True, eq=False)
class Example(CameraRow):
    latents: Array  # (N, C), what the flow must learn to make


class ShotEncoder:
    def __init__(self, networks: TorchNetworks, data: Dataset) -> None:
        self.networks, self.data = networks, data
        self.human = lru_cache(maxsize=1)(self._human)

    def rows(self, setup: ShotSetup, camera: Camera) -> Array:
        """(N, ...) camera latents, human latents, intensity and cues, side by side."""
        config, track = self.networks.config, self.data.track(setup.window)
        at = token_frames(len(track), config.stride)
        latents = self._encode("camera_autoencoder", self._features(setup, camera))
        columns = [latents, self.human(setup.window), setup.intensity_at(at)[:, None]]
        times = at, setup.progress(at), setup.take_frames / track.fps
        if config.camera_flow.reads_spec:
            partner = None if setup.partner is None else np.array(setup.partner)
            columns.append(spec_cues(setup.cued_phases, track, partner, setup.aspect, *times))
        elif config.camera_flow.cued:
            fov_y = camera.fov_y[0] if np.ptp(camera.fov_y) < 1e-4 else None
            columns.append(label_cues(setup.labels, track, setup.aspect, *times, fov_y))
        return np.hstack(columns)

    def reconstruct(self, setup: ShotSetup, camera: Camera) -> tuple[Camera, float]:
        """The camera after autoencoding, and the mean square error of its normalised features."""
        networks, track, features = self.networks, self.data.track(setup.window), self._features(setup, camera)
        latents, decode = self._encode("camera_autoencoder", features), networks.graph("camera_autoencoder", "decode")
        decoded = decode(latents=latents[None], context=self.human(setup.window)[None])[0, : len(camera)]
        after, before = networks.module("camera_autoencoder").normalise(networks.tensor(np.stack([decoded, features])))
        rig = networks.codec.decode(decoded.astype(float), track, setup.aspect, setup.take_frames)
        return rig_to_camera(rig, track), (after - before).square().mean().item()

    def _features(self, setup: ShotSetup, camera: Camera) -> Array:
        track = self.data.track(setup.window)
        return self.networks.codec.encode(camera, setup.traits, track, setup.aspect, setup.take_frames)

    def _human(self, window: Window) -> Array:
        return self._encode("human_autoencoder", self.data.human(window, self.networks.codec))

    def _encode(self, autoencoder: str, features: Array) -> Array:
        return self.networks.graph(autoencoder, "encode")(features=features[None])[0]


class Examples:
    def __init__(self, run: Run, name: str, setups: Sequence[ShotSetup], camera: Callable[[int], Camera]) -> None:
        config, encoder = run.networks.config, ShotEncoder(run.networks, run.data)
        self.rows = run.cached(name, len(setups), lambda i: encoder.rows(setups[i], camera(i)), np.float16)
        self.captions = [setup.caption for setup in setups]
        self.text = run.text_features(self.captions) if config.camera_flow.attends_text else {}
        self.camera_end = config.camera_autoencoder.latent
        self.human_end = self.camera_end + config.human_autoencoder.latent

    def __getitem__(self, index: int) -> Example:
        rows, camera, human = self.rows[index].astype(np.float32), self.camera_end, self.human_end
        text = self.text.get(self.captions[index], rows[:0])
        return Example(rows[:, camera:human], rows[:, human + 1 :], rows[:, human], text, rows[:, :camera])
