from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from aesop.render.captions import PAPER
from aesop.render.contact import write_contact_sheet

from ..exports.samples import wandering_shot


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("count", "aspect", "frames"), [(3, 16 / 9, 8), (2, 0.1, 3), (1, 10, 1)])
def test_each_take_has_its_stills_and_a_plan_view(tmp_path, count, aspect, frames):
    shot = wandering_shot(frames=frames, aspect=aspect)
    write_contact_sheet([replace(shot, seed=seed) for seed in range(count)], tmp_path / "takes.png")
    sheet = np.array(Image.open(tmp_path / "takes.png")).astype(int)
    regions = ndimage.find_objects(ndimage.label((sheet != PAPER).any(axis=-1))[0])
    pictures = [sheet[box] for box in regions if sheet[box].size > 3 * 100**2]
    assert len(pictures) == count * (min(frames, 4) + 1)
    assert all((picture[..., 0] - picture[..., 2] > 40).any() for picture in pictures), "the actor"
    assert sum((picture[..., 2] - picture[..., 0] > 150).any() for picture in pictures) == count * (frames > 1), "path"
