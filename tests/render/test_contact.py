from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from aesop import write_contact_sheet
from aesop.geometry.lens import field_of_view
from aesop.render import contact
from aesop.render.lettering import PAPER

from ..exports.samples import standing_shot, wandering_shot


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


def test_lenses_are_labelled_on_the_given_sensor(tmp_path, monkeypatch):
    labels = []
    monkeypatch.setattr(contact, "labelled", lambda picture, _, lens: labels.append(lens) or picture)
    shot = standing_shot((0, 1, 3), fov_y=field_of_view(50, 36, 16 / 9))
    for sensor in (36, 18):
        write_contact_sheet([shot], tmp_path / "takes.png", sensor=sensor)
    assert labels == ["50 mm", "25 mm"]
