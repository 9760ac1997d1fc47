import json

import numpy as np
import pytest

import aesop
from aesop.research.corpus.build import build


@pytest.fixture(scope="session")
def filmed_walks(tmp_path_factory):
    """A data set of a few walks, with many shots of each."""
    folder, clips = tmp_path_factory.mktemp("walks"), []
    for number, walking in enumerate((1, 0.4, 0, 0.7)):
        np.save(folder / f"{number}.npy", aesop.example_motion(3, 20, walking).positions)
        clips.append({"file": f"{number}.npy", "label": "walk", "split": "test" if number == 3 else "train"})
    (folder / "clips.jsonl").write_text("\n".join(map(json.dumps, clips)))
    return build(folder, folder / "data", shots=90, workers=1)
