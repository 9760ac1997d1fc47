import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

import aesop


@pytest.fixture(scope="session")
def model():
    return aesop.load()


@pytest.fixture(scope="session")
def s():
    """What shots.py defines."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("shots.py"))))
