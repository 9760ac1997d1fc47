import numpy as np
import pytest

import aesop
from aesop.errors import AesopError
from aesop.generation import networks
from aesop.research.text.cache import cached_features
from aesop.spec.text.encoder import MAX_TOKENS


def test_features_do_not_depend_on_the_batch(encoder):
    texts = ["pan left", "a slow push in on her face", "pan right", "orbit"]
    for text, features in zip(texts, encoder.encode(texts), strict=True):
        assert features.shape == (encoder.count(text) + 2, encoder.width)
        assert features.dtype == np.float32
        np.testing.assert_allclose(features, encoder.encode([text])[0], atol=1e-3)


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b"])
def test_an_empty_prompt_is_refused(encoder, text):
    with pytest.raises(AesopError, match="empty"):
        encoder.encode([text])


def test_a_long_prompt_is_read_whole_or_refused(encoder):
    assert len(encoder.encode(["pan " * (MAX_TOKENS - 2)])[0]) == MAX_TOKENS
    with pytest.raises(AesopError, match=f"limit is {MAX_TOKENS}"):
        encoder.encode(["pan " * (MAX_TOKENS - 1)])


def test_odd_characters_are_read(encoder):
    assert all(np.isfinite(features).all() for features in encoder.encode(["pan \udcff left", "🎥 推近"]))


def test_the_cache_encodes_each_text_once(encoder, tmp_path, monkeypatch):
    first = cached_features(encoder, ["pan left", "tilt up slowly", "pan left"], tmp_path)
    np.testing.assert_allclose(first["pan left"], encoder.encode(["pan left"])[0], atol=0.02)
    encode, asked = encoder.encode, []
    monkeypatch.setattr(encoder, "encode", lambda texts: asked.extend(texts) or encode(texts))
    second = cached_features(encoder, ["tilt up slowly", "pan left"], tmp_path)
    assert not asked and set(second) == {"pan left", "tilt up slowly"}
    np.testing.assert_array_equal(second["tilt up slowly"], first["tilt up slowly"])
    assert set(cached_features(encoder, ["zoom in"], tmp_path)) == set(asked) == {"zoom in"}


def test_a_model_remembers_recent_prompts_up_to_a_limit(encoder, monkeypatch):
    monkeypatch.setattr(networks, "_REMEMBERED_TEXTS", 2)
    encode, asked = encoder.encode, []
    monkeypatch.setattr(encoder, "encode", lambda texts: asked.extend(texts) or encode(texts))
    shipped = aesop.load().networks
    shipped.known_text = {"known": np.ones((3, 384))}
    for texts in (["pan", "known", "pan"], ["tilt"], ["pan"], ["zoom"], ["pan", "tilt"]):
        assert len(shipped.text_features(texts)) == len(texts)
    assert asked == ["pan", "tilt", "zoom", "tilt"]
