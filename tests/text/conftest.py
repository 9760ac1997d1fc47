import pytest

from aesop.text.encoder import TextEncoder


@pytest.fixture(scope="session")
def encoder():
    return TextEncoder()
