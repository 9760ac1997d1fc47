from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from aesop.generation.config import AutoencoderConfig, FlowConfig, SamplerConfig
from aesop.generation.sampler import noise_level, sample
from aesop.research.networks.autoencoder import Autoencoder
from aesop.research.networks.flow import Flow
from aesop.research.networks.torch_networks import TorchGraph, TorchNetworks
from aesop.research.networks.whitening import Whitening
from aesop.research.training.flow_matching import flow_loss

CONFIG = FlowConfig(layers=2, width=32, heads=2, dropout=0, attends_human=True, cued=True)


def scrambled(network):
    """Untrained layers start at zero, which would hide what reaches what."""
    torch.manual_seed(0)
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    return network.eval()


def conditions(batch=1, tokens=6):
    generator = torch.Generator().manual_seed(1)
    cues, text, human = (torch.randn(1, *shape, generator=generator) for shape in ((tokens, 3), (4, 5), (tokens, 7)))
    rows = (torch.ones(1, tokens, dtype=bool), torch.ones(1, tokens), cues, text, torch.ones(1, 4, dtype=bool), human)
    names = ("valid", "intensity", "cues", "text", "text_valid", "human")
    return {name: each.repeat_interleave(batch, dim=0) for name, each in zip(names, rows, strict=True)}


def velocity(flow, noisy, given):
    return flow(noisy, torch.full((1, 1), 0.7), **flow.prepare(**given))


@pytest.mark.parametrize("strength", [1.0, 0.4, 0.0])
def test_whitening_is_invertible_and_gives_unit_variance(strength):
    torch.manual_seed(0)
    latents, whitening = torch.randn(4000, 6) @ (torch.eye(6) + 0.3 * torch.randn(6, 6)) * 3 + 2, Whitening(6)
    whitening.fit(latents, strength)
    white = whitening(latents)
    torch.testing.assert_close(whitening.undo(white), latents, atol=1e-3, rtol=0)
    assert white.var(dim=0).mean() == pytest.approx(1, abs=0.02)
    assert torch.allclose(torch.cov(white.T), torch.eye(6), atol=0.02) == (strength == 1)


@given(st.integers(1, 40), st.sampled_from([4, 8]))
def test_autoencoders_take_any_length(frames, stride):
    network = Autoencoder(AutoencoderConfig(3, 8, stride, linear_path=True), 5)
    latents = network.encode(torch.zeros(2, frames, 5))
    assert latents.shape == (2, -(-frames // stride), 3)
    assert network.decode(latents).shape == (2, latents.shape[1] * stride, 5)


def test_the_linear_path_alone_reconstructs_slow_signals():
    torch.manual_seed(0)
    clips = [torch.sin(torch.arange(64.0)[:, None] / 20 + 6 * torch.rand(2)) for _ in range(50)]
    network = Autoencoder(AutoencoderConfig(4, 8, 8, linear_path=True), 2)
    network.fit_linear_path(clips[1:])
    assert (network.decode(network.encode(clips[0][None]))[0] - clips[0]).abs().mean() < 0.02


def test_the_camera_decoder_reads_the_human_latent_but_never_trains_it():
    network, human = (
        scrambled(Autoencoder(AutoencoderConfig(3, 8), 5, context=2)),
        torch.ones(1, 2, 2, requires_grad=True),
    )
    decoded = network.decode(torch.zeros(1, 2, 3), human)
    decoded.sum().backward()
    assert human.grad is None
    assert not torch.allclose(decoded, network.decode(torch.zeros(1, 2, 3), 2 * human))


def test_padding_hides_later_tokens():
    flow, noisy, given = scrambled(Flow(CONFIG, 4, 5, 7, 3)), torch.randn(1, 6, 4), conditions()
    other = torch.cat([noisy[:, :4], torch.randn(1, 2, 4)], dim=1)
    assert not torch.allclose(velocity(flow, noisy, given)[:, :4], velocity(flow, other, given)[:, :4])
    padded = given | {"valid": torch.arange(6)[None] < 4}
    torch.testing.assert_close(velocity(flow, noisy, padded)[:, :4], velocity(flow, other, padded)[:, :4])


def test_the_intensity_mlp_starts_silent_and_stays_silent_at_one():
    def condition(intensity):
        return flow.prepare(**conditions() | {"intensity": intensity and torch.full((1, 1), intensity)})["condition"]

    flow = Flow(CONFIG, 4, 5, 7, 3)
    assert all(name.endswith("weight") for name, _ in flow.intensity.named_parameters())
    assert torch.equal(condition(2.0), condition(1.0))
    scrambled(flow)
    assert not torch.equal(condition(2.0), condition(1.0))
    assert torch.equal(condition(None), condition(1.0))


def test_one_guided_step_is_the_papers_formula():
    flow, noise, tensors = scrambled(Flow(CONFIG, 4, 5, 7, 3)), torch.randn(1, 6, 4), TorchNetworks().tensors
    both = conditions(2) | {"text_valid": torch.tensor([[True] * 4, [False] * 4])}
    told, untold = flow(noise.repeat(2, 1, 1), torch.ones(1, 1), **flow.prepare(**both)).detach()
    networks = SimpleNamespace(graph=lambda _name, method="forward": TorchGraph(getattr(flow, method), tensors))
    arrays = {name: each.numpy() for name, each in both.items()}
    stepped = sample(networks, "camera_flow", noise.numpy(), arrays, SamplerConfig(1, 1.5))
    np.testing.assert_allclose(stepped, noise - (untold + 1.5 * (told - untold)), atol=1e-5)
    assert noise_level(np.array([0, 0.5, 1])) == pytest.approx([0, 2.5 / 3, 1])


@given(st.integers(0, 1000), st.sampled_from([0, 2]))
def test_an_autoencoder_starts_as_a_linear_map_that_ignores_the_human(seed, context):
    torch.manual_seed(seed)
    network, (one, other) = Autoencoder(AutoencoderConfig(4, 16), 3, context), torch.randn(2, 1, 12, 3)
    network.decoder[-1].weight.data = torch.kron(torch.tensor([[1.0], [-1]]), torch.randn(3, 8, 1))  # it starts at zero

    def through(features):
        return network.decode(network.encode(features), torch.randn(1, 3, context))

    assert through(one).std() > 0.1
    torch.testing.assert_close(through(one - 3 * other), through(one) - 3 * through(other), atol=1e-3, rtol=0)


def test_attention_in_bfloat16_is_near_the_exact_and_keeps_its_masks():
    flow, given, noisy = scrambled(Flow(CONFIG, 4, 5, 7, 3)), conditions(), torch.randn(1, 6, 4)
    given["valid"][:, 4:], given["text_valid"][:, 2:] = False, False
    exact = velocity(flow, noisy, given)[:, :4]
    given["human"][:, 4:], given["text"][:, 2:] = 50, 50
    with torch.autocast("cpu", torch.bfloat16):
        assert 0 < (velocity(flow, noisy, given)[:, :4] - exact).norm() < 0.05 * exact.norm()


def test_the_loss_is_not_changed_by_the_padding_that_it_adds_to_texts():
    flow, given, (latents, noise) = scrambled(Flow(CONFIG, 4, 5, 7, 3)), conditions(), torch.randn(2, 1, 6, 4)
    expected = (velocity(flow, latents.lerp(noise, 0.7), given) - (noise - latents)).square().mean()
    torch.testing.assert_close(flow_loss(flow, latents, noise, torch.full((1, 1), 0.7), given, False), expected)
