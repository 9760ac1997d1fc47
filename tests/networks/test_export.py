"""ONNX graphs against the modules that they were exported from."""

import shutil

import numpy as np
import onnx
import pytest
import torch
from safetensors.torch import load_file, save_file

from aesop.errors import AesopError
from aesop.generation.architecture import SHIPPED
from aesop.generation.config import AutoencoderConfig, FlowConfig
from aesop.generation.networks import Networks
from aesop.research.networks.autoencoder import Autoencoder
from aesop.research.networks.export import export_module
from aesop.research.networks.flow import Flow
from aesop.research.networks.tagger import Tagger
from aesop.research.networks.torch_networks import TorchNetworks
from aesop.spec.reading.reader import SHIPPED_READER, TAGGER
from aesop.storage.graphs import open_graph


@torch.no_grad()
def assert_alike(module, graph_of):
    """At sizes other than those that were traced."""
    torch.manual_seed(0)
    for sizes in ((1, 1), (1, 16), (4, 37)):
        for method, inputs in module.examples(*sizes).items():
            got = graph_of(method)(**{name: each.numpy() for name, each in inputs.items()})
            got = {k: torch.tensor(v) for k, v in got.items()} if isinstance(got, dict) else torch.tensor(got)
            torch.testing.assert_close(got, getattr(module, method)(**inputs), atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("name", Networks().architectures)
def test_the_shipped_graphs_match_their_modules(name):
    """If not, run `python -m aesop.research.networks.export`."""
    assert_alike(TorchNetworks().module(name), lambda method: Networks().graph(name, method))


def test_the_shipped_readers_graph_matches_its_module():
    (tagger := Tagger().eval()).load_state_dict(load_file(SHIPPED_READER / TAGGER))
    assert_alike(tagger, lambda method: open_graph(SHIPPED_READER / f"{method}.onnx", SHIPPED_READER / TAGGER))


def test_the_shipped_graphs_hold_no_weights():
    graphs = [onnx.load(path, load_external_data=False).graph for path in SHIPPED.rglob("*.onnx")]
    assert graphs and not any(weight.raw_data for graph in graphs for weight in graph.initializer)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Flow(FlowConfig(2, 16, 2, attends_human=True), 4, 5, 7),
        lambda: Autoencoder(AutoencoderConfig(3, 8), 5, context=2),
    ],
)
def test_the_papers_networks_export(make, tmp_path):
    export_module(module := make(), tmp_path)
    for weight in module.parameters():  # after the export, which must not depend on them
        torch.nn.init.normal_(weight, std=0.2)
    save_file(module.state_dict(), weights := tmp_path / "weights.safetensors")
    assert_alike(module, lambda method: open_graph(tmp_path / f"{method}.onnx", weights))


@pytest.mark.parametrize("kind", [Networks, TorchNetworks])
@pytest.mark.parametrize(
    "content", [b"cut", (SHIPPED / "camera_autoencoder.safetensors").read_bytes()], ids=["cut", "foreign"]
)
def test_damaged_or_foreign_weights_are_refused(kind, content, tmp_path):
    shutil.copy(SHIPPED / "config.json", tmp_path)
    (tmp_path / "human_autoencoder.safetensors").write_bytes(content)
    with pytest.raises(AesopError, match="is damaged, or does not match"):
        kind(tmp_path).graph("human_autoencoder", "encode")(features=np.zeros((1, 8, 199)))
