import pytest

from aesop.spec.text.encoder import load_minilm


@pytest.fixture(scope="session")
def encoder():
    return load_minilm()
