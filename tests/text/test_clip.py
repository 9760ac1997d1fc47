import os

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from aesop.errors import AesopError
from aesop.research.text.loading import load_encoder


@pytest.fixture
def clip(tmp_path, write_clip):
    return write_clip(tmp_path / "clip")


def test_features_are_those_of_a_causal_transformer(clip):
    held = {
        key.split("0.")[-1].removeprefix("text_model."): w for key, w in load_file(clip / "model.safetensors").items()
    }
    layer = torch.nn.TransformerEncoderLayer(16, 2, 24, 0, lambda x: x * (1.702 * x).sigmoid(), norm_first=True)
    names = {"linear1": "mlp.fc1", "linear2": "mlp.fc2", "norm1": "layer_norm1", "norm2": "layer_norm2"}
    state = {}
    for kind in ("weight", "bias"):
        state |= {f"{ours}.{kind}": held[f"{theirs}.{kind}"] for ours, theirs in names.items()}
        state[f"self_attn.out_proj.{kind}"] = held[f"self_attn.out_proj.{kind}"]
        state[f"self_attn.in_proj_{kind}"] = torch.cat([held[f"self_attn.{each}_proj.{kind}"] for each in "qkv"])
    layer.load_state_dict(state)
    x = held["embeddings.token_embedding.weight"][[0, 3, 4, 5, 8, 1]] + held["embeddings.position_embedding.weight"][:6]
    x = layer(x, torch.nn.Transformer.generate_square_subsequent_mask(6))
    expected = torch.nn.functional.layer_norm(x, [16], held["final_layer_norm.weight"], held["final_layer_norm.bias"])
    features, long = load_encoder(str(clip)).encode(["The camera trucks left", "left " * 100])
    np.testing.assert_allclose(features, expected.detach(), atol=1e-5)
    assert long.shape == (77, 16)


def test_a_pytorch_checkpoint_loads_but_its_code_is_never_run(clip, tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    expected = load_encoder(str(clip)).encode(["pushes in"])
    torch.save(load_file(clip / "model.safetensors"), clip / "pytorch_model.bin")
    (clip / "model.safetensors").unlink()
    np.testing.assert_array_equal(load_encoder(str(clip)).encode(["pushes in"]), expected)
    torch.save(Marker(), clip / "pytorch_model.bin")
    with pytest.raises(AesopError, match="not a whole CLIP"):
        load_encoder(str(clip))
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_that_lacks_a_layer_is_refused_not_filled_at_random(clip):
    weights = {key: value.clone() for key, value in load_file(clip / "model.safetensors").items() if "fc2" not in key}
    save_file(weights, clip / "model.safetensors")
    with pytest.raises(AesopError, match=r"lacks .*fc2"):
        load_encoder(str(clip))


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", '{"model_type": "bert"}', "a bert model"),
        ("config.json", "{", "not a whole CLIP"),
        ("model.safetensors", "cut", "not a whole CLIP"),
        ("tokenizer.json", "{", "tokenizer"),
        ("tokenizer.json", None, "has no tokenizer.json"),
    ],
)
def test_a_bad_folder_is_refused_with_the_cause(clip, file, content, cause):
    (clip / file).unlink() if content is None else (clip / file).write_text(content)
    with pytest.raises(AesopError, match=cause):
        load_encoder(str(clip))
