"""Training the two autoencoders."""

from collections.abc import Callable

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from aesop.generation import camera_features as camera
from aesop.generation import human_features as human
from aesop.generation import rig_features
from aesop.generation.codecs import Codec
from aesop.generation.networks import Networks
from aesop.geometry.arrays import Array, pad_rows
from aesop.research.corpus.dataset import Dataset
from aesop.research.networks.autoencoder import Autoencoder
from aesop.research.training.batches import Batches
from aesop.research.training.processes import batch_mean, own_rows
from aesop.research.training.run import Run
from aesop.research.training.schedule import Schedule

_FITTED_CLIPS = 2500  # for the statistics and the linear path


def train_human_autoencoder(run: Run) -> None:
    data = run.data
    windows = list(dict.fromkeys(data.shots[shot].window for shot in data.shots_in("train")))
    network: Autoencoder = run.untrained("human_autoencoder")

    def set_scale(rows: Array) -> None:
        network.scale.copy_(run.networks.tensor(human.physical_units() if network.config.linear_path else _std(rows)))

    def loss(features: Tensor, valid: Tensor) -> Tensor:
        decoded = network.decode(network.encode(features))[:, : features.shape[1]]
        return batch_mean(feature_loss(network, decoded, features) + root_loss(run, decoded, features), valid)

    def example(index: int) -> Array:
        return data.human(windows[index], run.networks.codec)

    lengths = np.array([window.frames for window in windows])
    fit_autoencoder(run, "human_autoencoder", run.preset.human_autoencoder, network, lengths, example, set_scale, loss)


def train_camera_autoencoder(run: Run) -> None:
    data, networks = run.data, run.networks
    shots = data.shots_in("train")[:: run.preset.autoencoder_thinning]
    network: Autoencoder = run.untrained("camera_autoencoder")
    width = networks.codec.width
    own_features = run.cached("camera-features", len(shots), lambda i: camera_features(networks, data, shots[i]))

    def set_scale(rows: Array) -> None:
        if networks.codec.is_rig:
            network.scale.copy_(networks.tensor(rig_features.physical_units()))
        else:
            scale_as_the_paper(network, rows)

    def loss(both: Tensor, valid: Tensor) -> Tensor:
        features = both[..., :width]
        with torch.no_grad():
            context = networks.module("human_autoencoder").encode(both[..., width:])
        decoded = network.decode(network.encode(features), context)[:, : features.shape[1]]
        return batch_mean(feature_loss(network, decoded, features), valid)

    def example(index: int) -> Array:
        return np.hstack([own_features[index], data.human(data.shots[shots[index]].window, networks.codec)])

    schedule, lengths = run.preset.camera_autoencoder, data.cameras.lengths[shots]
    fit_autoencoder(run, "camera_autoencoder", schedule, network, lengths, example, set_scale, loss)


def camera_features(networks: Networks, data: Dataset, shot: int) -> Array:
    setup = data.shots[shot]
    return networks.codec.encode(
        data.camera(shot), setup.traits, data.track(setup.window), setup.aspect, setup.take_frames
    )


def scale_as_the_paper(network: Autoencoder, rows: Array, human_width: int = 0) -> None:
    """For rows of the paper's camera features, after so many human ones. Angles and rotations are not z-scored."""
    own = human_width + np.arange(camera.WIDTH)
    plain = np.delete(own, np.r_[camera.RELATIVE, camera.STEP])
    network.scale.copy_(torch.from_numpy(_std(rows)))
    network.scale[plain], network.mean[plain], network.first_frame[own[camera.STEP]] = 1, 0, 0


def fit_autoencoder(
    run: Run,
    name: str,
    schedule: Schedule,
    network: Autoencoder,
    lengths: Array,
    example: Callable[[int], Array],
    set_scale: Callable[[Array], None],
    loss: Callable[[Tensor, Tensor], Tensor],
) -> None:
    """`example` gives (T, F) rows that begin with the network's own features."""
    networks = run.networks
    chosen = np.sort(np.random.default_rng(run.seed).permutation(len(lengths))[:_FITTED_CLIPS])
    clips = [example(index)[:, : len(network.mean)] for index in chosen.tolist()]
    rows = np.concatenate(clips)
    network.mean.copy_(networks.tensor(rows.mean(axis=0, dtype=float)))
    set_scale(rows)
    del rows
    if network.config.linear_path:
        network.fit_linear_path([networks.tensor(clip) for clip in clips])
    batches = Batches(lengths, run.preset.buckets)

    def batch_loss(step: int, rng: np.random.Generator) -> Tensor:
        drawn = batches.draw(rng, schedule.batch, step)
        features, valid = pad_rows([example(index) for index in drawn[own_rows(len(drawn))].tolist()])
        # The convolutions see the padding, so it is as long as in the whole batch.
        more = (0, int(lengths[drawn].max()) - valid.shape[1])
        return loss(F.pad(networks.tensor(features), (0, 0, *more), "replicate"), F.pad(networks.tensor(valid), more))

    run.fit(name, network, batch_loss, schedule)
    with torch.no_grad():
        latents = torch.cat([network.encode(networks.tensor(clip[None]))[0] for clip in clips])
        network.whitening.fit(latents, network.config.whitening)
    run.save(name, network)


def feature_loss(network: Autoencoder, decoded: Tensor, features: Tensor, columns: slice = slice(None)) -> Tensor:
    """(B, T) SmoothL1 of the normalised features, plus the square error of their change from the frame before."""
    error = (decoded - network.mean) / network.scale - network.normalise(features)[:, : features.shape[1]]
    error = error[..., columns]
    values = F.smooth_l1_loss(error, torch.zeros_like(error), reduction="none").mean(dim=-1)
    return values + F.pad(error.diff(dim=1).square().mean(dim=-1), (1, 0))


def root_loss(run: Run, decoded: Tensor, features: Tensor) -> Tensor:
    """(B, T) for the errors that add up in the heading and the ground path, of rows that begin with human features."""
    codec, (yaw_weight, path_weight) = run.networks.codec, run.preset.root_weights
    (yaw, path), (true_yaw, true_path) = _root(decoded, codec), _root(features, codec)
    path_error = F.smooth_l1_loss(path, true_path, reduction="none").mean(dim=-1)
    return yaw_weight * (1 - torch.cos(yaw - true_yaw)) + path_weight * path_error


def _root(features: Tensor, codec: Codec) -> tuple[Tensor, Tensor]:
    """(B, T) yaw and (B, T, 2) ground path of human features."""
    turns = features[..., human.YAW_STEP.start].float()
    yaw = turns.cumsum(dim=1) - (0 if codec.in_world else turns)  # in the world's axes, a turn leads to its frame
    steps = torch.view_as_complex(features[..., human.STEP].float().contiguous()) * torch.exp(1j * yaw)
    return yaw, torch.view_as_real(steps.cumsum(dim=1) - steps)


def _std(rows: Array) -> Array:
    return np.maximum(rows.std(axis=0, dtype=float), 1e-3)
