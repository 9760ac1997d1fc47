"""The camera–text and motion–text evaluators of a data set: trained once on its train split, and kept."""

import os
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.progress import with_progress
from aesop.research.corpus.dataset import Dataset
from aesop.research.evaluation.evaluator_inputs import BINS, camera_input, joined_texts, motion_input, text_input
from aesop.research.evaluation.references import whole_shots
from aesop.research.networks.evaluator import Evaluator, contrastive_loss
from aesop.research.training.loop import fit
from aesop.research.training.processes import accelerator
from aesop.research.training.schedule import Schedule
from aesop.storage.atomic import replacing

_RECIPE = 1  # raise it with any change to what an evaluator sees or how it learns; older files are then passed over
_MOST_EXAMPLES = 40_000
_MOST_STEPS, _EPOCHS, _BATCH = 1500, 16, 192
_FEWEST_BATCHES = 4  # in an epoch
_AT_ONCE = 2048  # texts embedded

# What an evaluator sees of a camera or motion, and the captions that are true of it.
Example = tuple[Array, Sequence[str]]


class Embedder:
    """A trained evaluator, with NumPy in and out."""

    def __init__(self, path: Path) -> None:
        try:
            weights = load_file(path)
            self.network = Evaluator(BINS, len(weights["mean"])).eval()
            self.network.load_state_dict(weights)
        except (SafetensorError, RuntimeError, KeyError) as error:
            raise AesopError(f"{path} is damaged; delete it, and it will be trained again") from error

    @torch.inference_mode()
    def texts(self, texts: Sequence[str]) -> Array:
        batches = (list(map(text_input, texts[at : at + _AT_ONCE])) for at in range(0, len(texts), _AT_ONCE))
        return torch.cat([_embed_texts(self.network, batch) for batch in batches]).double().numpy()

    @torch.inference_mode()
    def series(self, inputs: Sequence[Array]) -> Array:
        return self.network.embed_series(torch.from_numpy(np.array(inputs))).double().numpy()


class Evaluators:
    """`kind` is "camera" or "motion"."""

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.fingerprint = _RECIPE
        for content in (data.cameras.rows[::997].tobytes(), *map(self._read, ("motions", "shots", "actions"))):
            self.fingerprint = zlib.crc32(content, self.fingerprint)

    def path(self, kind: str) -> Path:
        """In the data set's folder, or in the user's cache if that is read-only."""
        name = f"{kind}-{self.fingerprint:08x}.safetensors"
        beside = self.data.folder / "evaluators" / name
        if beside.exists() or os.access(self.data.folder, os.W_OK):
            return beside
        return Path.home() / ".cache" / "aesop" / "evaluators" / name

    def load(self, kind: str) -> Embedder | None:
        """None if the train split had nothing to train it on."""
        return Embedder(self.path(kind)) if self.path(kind).exists() else None

    def train(self, kind: str) -> None:
        """Train the evaluator unless it is kept already."""
        if self.path(kind).exists():
            return
        data = self.data
        if kind == "camera":
            indices, example = whole_shots(data, "train"), self._camera_example
        else:
            indices, example = data.actions_in("train"), self._motion_example
        if indices:
            _train(f"{kind} evaluator", indices, example, self.path(kind))

    def _read(self, name: str) -> bytes:
        return (self.data.folder / f"{name}.jsonl").read_bytes()

    def _camera_example(self, index: int) -> Example:
        setup = self.data.shots[index]
        positions = self.data.track(setup.window).positions
        return camera_input(self.data.camera(index), positions, setup.aspect), [setup.caption]

    def _motion_example(self, index: int) -> Example:
        action = self.data.actions[index]
        return motion_input(self.data.track(action.window).positions), action.captions


def _train(name: str, indices: list[int], example: Callable[[int], Example], path: Path) -> None:
    chosen = np.sort(np.random.default_rng(0).permutation(indices)[:_MOST_EXAMPLES]).tolist()
    inputs, captions = zip(*(example(index) for index in with_progress(f"{name} examples", chosen)), strict=True)
    series = torch.from_numpy(np.array(inputs))
    numbers = {text: number for number, text in enumerate(dict.fromkeys(text for each in captions for text in each))}
    texts = list(map(text_input, numbers))
    torch.manual_seed(0)
    network = Evaluator(*series.shape[1:])
    network.mean.copy_(series.mean(dim=(0, 1)))
    network.scale.copy_(series.std(dim=(0, 1)).clamp(min=1e-3))
    device = accelerator().device
    batch = min(_BATCH, -(-len(series) // _FEWEST_BATCHES))
    steps = min(_MOST_STEPS, _EPOCHS * len(series) // batch)

    def loss(_step: int, rng: np.random.Generator) -> Tensor:
        rows = rng.choice(len(series), batch, replace=False)
        said = np.array(
            [
                numbers[captions[row][int(at * len(captions[row]))]]
                for row, at in zip(rows, rng.random(batch), strict=True)
            ]
        )
        embedded = _embed_texts(network, [texts[number] for number in said])
        same = torch.from_numpy(said[:, None] == said).to(device)
        return contrastive_loss(embedded, network.embed_series(series[rows].to(device)), same)

    path.parent.mkdir(parents=True, exist_ok=True)
    checkpoint = path.with_name(f"{path.stem}-checkpoint.safetensors")
    fit(network.to(device), loss, Schedule(steps, batch, 5e-3, steps // 20, "linear", weight_decay=0.1), checkpoint)
    with replacing(path) as scratch:
        save_file({key: value.cpu().contiguous() for key, value in network.state_dict().items()}, scratch)
    checkpoint.unlink(missing_ok=True)


def _embed_texts(network: Evaluator, inputs: Sequence[Array]) -> Tensor:
    return network.embed_texts(*(torch.from_numpy(each).to(network.mean.device) for each in joined_texts(inputs)))
