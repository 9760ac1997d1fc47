import json

import numpy as np
import pytest

import aesop
from aesop.cli import main


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Four clips and a broken one in `source`, their set in `data`, and a finished `tiny` run in `run`."""
    folder = tmp_path_factory.mktemp("pipeline")
    (folder / "source").mkdir()
    clips = [{"file": "broken.bvh"}]
    (folder / "source" / "broken.bvh").write_text("HIERARCHY\nROOT")
    for number, walking in enumerate((1, 0.5, 0, 0.8)):
        np.save(folder / "source" / f"{number}.npy", aesop.example_motion(4, 20, walking).positions)
        clips.append({"file": f"{number}.npy", "label": "walk", "split": "test" if number == 3 else "train"})
    (folder / "source" / "clips.jsonl").write_text("\n".join(map(json.dumps, clips)))
    assert main(["data", "build", str(folder / "source"), "-o", str(folder / "data")]) == 0
    assert main(["train", str(folder / "data"), "--preset", "tiny", "-o", str(folder / "run")]) == 0
    return folder


@pytest.fixture(scope="session")
def tiny(folder):
    """The words that train `tiny` on that set into a folder."""
    return lambda run, *more: ["train", str(folder / "data"), "--preset", "tiny", "-o", str(run), *more]
