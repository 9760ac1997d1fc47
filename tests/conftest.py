import io
import os
import runpy
import subprocess
import tarfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

if "PYTEST_XDIST_WORKER" in os.environ:  # the workers share the cores
    os.environ.setdefault("OMP_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The third-party data beside the checkout, which is never committed."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the third-party data in ../shared/data is absent")
    return folder


@pytest.fixture(scope="session")
def write_pulpmotion():
    """A function that writes a small folder in PulpMotion's layout, and returns what each clip holds."""
    return runpy.run_path(str(Path(__file__).parent / "corpus" / "pulp_folder.py"))["write_folder"]


@pytest.fixture(scope="session")
def write_clip():
    """A function that writes a one-layer CLIP with random weights, as a Hugging Face repository holds it."""
    return runpy.run_path(str(Path(__file__).parent / "text" / "random_clip.py"))["write_clip"]


@pytest.fixture(scope="session")
def sets():
    """Builders of small sets: `sets.room(4, 5)`, `corridor`, `doorway`, `pillar`, `box`, `joined` and `write_obj`."""
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parent / "sets" / "builders.py")))


@pytest.fixture(scope="session")
def weights_0_2(tmp_path_factory):
    """The folder of the model that release 0.2.0 shipped."""
    words = ["git", "archive", "7864a2f:src/aesop/weights"]
    result = subprocess.run(words, cwd=Path(__file__).parents[1], capture_output=True)
    if result.returncode:
        pytest.skip("this copy has no git history to take release 0.2.0's weights from")
    with tarfile.open(fileobj=io.BytesIO(result.stdout)) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("weights"), filter="data")
    return folder
