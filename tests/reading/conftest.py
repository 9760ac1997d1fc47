import pytest

from aesop.spec.reading import PromptReader


@pytest.fixture(scope="session")
def reader():
    return PromptReader()
