from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from aesop.errors import AesopError
from aesop.geometry.footage import Title
from aesop.io.exports.options import Options
from aesop.render import storyboard
from aesop.render.captions import Captions
from aesop.render.lettering import ACCENT
from aesop.render.observer import observer
from aesop.render.preview import Preview

from ..exports.samples import standing_shot


def edit(count, each=2, **options):
    starts = range(0, count * each, each)
    titles = tuple(Title(start, f"{number}A", f"words for {number}") for number, start in enumerate(starts, 1))
    return replace(standing_shot((0, 1, 6), frames=count * each, **options), cuts=tuple(starts[1:]), titles=titles)


def test_a_caption_has_the_shots_name_and_the_beats_words():
    titles = (Title(0, "Door", "wide"), Title(2, "", "push in"), Title(6, "", "close-up"))
    shot = replace(standing_shot((0, 1, 3), frames=8), titles=titles, cuts=(4, 6), request={"prompt": "all of them"})
    captions = [Captions(shot).at(frame) for frame in (1, 3, 4, 7)]
    wanted = [("Door", "wide"), ("Door", "push in"), ("Shot 2", ""), ("Shot 3", "close-up")]
    assert [(caption.name, caption.words) for caption in captions] == wanted
    assert Captions(replace(shot, titles=(), cuts=())).at(5) == Title(0, "", "all of them")


def test_the_previews_caption_changes_at_the_cut():
    preview = Preview(edit(2), Options(height=360))
    first, same, second = (preview.picture(frame)[-16:, :400] for frame in range(3))
    assert (first == same).all()
    assert (same != second).any()


def test_one_far_shot_does_not_shrink_the_outside_view_of_the_others():
    shot = edit(3)
    usual = observer(shot, 1, True)[1]
    shot.camera.position[2:4] *= 10
    distances = observer(shot, 1, True)[1]
    np.testing.assert_allclose(distances[[0, 5]], usual[[0, 5]], rtol=0.1)
    assert distances[2] > 5 * distances[0]


@pytest.mark.parametrize(("count", "aspect"), [(3, 16 / 9), (2, 0.1), (2, 10), (45, 9 / 16)])
def test_a_storyboard_has_a_named_panel_for_each_shot(tmp_path, count, aspect):
    edit(count, aspect=aspect).save(tmp_path / "edit.png")
    page = np.array(Image.open(tmp_path / "edit.png"))
    patches = ndimage.find_objects(ndimage.label((page == ACCENT).all(axis=-1))[0])
    assert sum(rows.stop - rows.start > 18 for rows, _ in patches) == count
    assert page.shape[1] <= 2016


def test_a_storyboard_too_large_to_open_is_refused(tmp_path):
    with pytest.raises(AesopError, match="1501"):
        edit(storyboard.MOST_SHOTS + 1, each=1).save(tmp_path / "edit.png")
