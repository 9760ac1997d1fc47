"""What the viewer keeps on disk, and the words of its errors."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import aesop
from aesop.viewer import store as storing
from aesop.viewer.direction import Direction
from aesop.viewer.fields import FieldError
from aesop.viewer.inputs import Inputs
from aesop.viewer.start import Start
from aesop.viewer.store import JOURNAL, Store, file_name
from aesop.viewer.work import Work


def uploaded(store, content):
    with store.receiving() as folder:
        (folder / "a.bvh").write_bytes(content)
        return store.keep(folder, "a.bvh")


def test_the_upload_that_was_unused_for_longest_makes_room(tmp_path, monkeypatch):
    monkeypatch.setattr(storing, "KEPT_UPLOAD_BYTES", 10)
    store = Store(tmp_path)
    used, unused = (uploaded(store, content) for content in (b"1111", b"2222"))
    for seconds, entry in enumerate((used, unused)):
        os.utime(store.path(entry).parent, (seconds, seconds))
    store.path(used)
    assert uploaded(store, b"3333") == uploaded(store, b"3333")
    assert Store(tmp_path).path(used).read_bytes() == b"1111"
    with pytest.raises(aesop.AesopError, match="choose it again"):
        store.path(unused)


def test_a_journal_is_versioned_and_a_damaged_one_is_passed_over(tmp_path):
    store = Store(tmp_path)
    store.keep_journal("mine", "key", JOURNAL.marked({"work": 1}))
    assert (store.journal("mine", "key"), store.journal("another's", "key")) == ({"work": 1}, None)
    with pytest.raises(aesop.AesopError, match="newer aesop"):
        store.keep_journal("mine", "key", {"format": "aesop-work", "version": 99})
    next(tmp_path.glob("journals/*")).write_text('{"format": "aesop-wo')
    assert store.journal("mine", "key") is None


def test_work_that_was_kept_in_the_first_version_is_found_and_filmed(tmp_path, model):
    shutil.copytree(Path(__file__).with_name("version-1"), tmp_path / "journals")
    inputs = Inputs(Store(tmp_path))
    journal = inputs.store.journal("browser", Start.of(inputs).key)
    shot = Direction.parse(Work.parse(journal["work"]), inputs).shoot(model)
    assert [title.words for title in shot.titles] == ["orbit left", "pull back"]
    assert shot.camera.position[30] == pytest.approx(journal["work"]["pins"][0]["position"], abs=1e-3)


def test_a_named_file_that_changes_is_read_again_and_keeps_its_work(tmp_path, walk, partner):
    inputs, path = Inputs(Store(tmp_path)), tmp_path / "take.bvh"
    path.write_bytes(walk.read_bytes())
    start = Start.of(inputs, [path])
    before = inputs.cast(start.work).actors[0].positions
    path.write_bytes(partner.read_bytes())
    assert (inputs.cast(start.work).actors[0].positions - before)[..., 0] == pytest.approx(1.5, abs=0.05)
    assert Start.of(inputs, [path]).key == start.key != Start.of(inputs, [walk]).key


@given(st.text() | st.text("./\\", max_size=4) | st.text("走.", min_size=80))
def test_any_name_is_one_short_part_of_a_path(name):
    plain = file_name(name)
    assert Path(plain).parts == (plain,) and plain != ".." and len(plain.encode()) <= 255


def test_an_error_names_fields_for_flags_and_leaves_the_users_words():
    error = FieldError.of(aesop.AesopError("the file's --unit or --source-fps is wrong, not '--end'"))
    assert str(error) == "the file's Unit or Rate is wrong, not '--end'"
    assert error.fields == ("options.unit", "options.source_fps")
