import pytest

from aesop.spec.text.encoder import TextEncoder


@pytest.fixture(scope="session")
def encoder():
    return TextEncoder()
