import pytest

import aesop


@pytest.fixture(scope="session")
def model():
    return aesop.load()
