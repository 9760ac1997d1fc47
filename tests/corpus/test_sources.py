import tarfile

import pytest

from aesop.corpus.sources import Clip, read_clips, unpacked
from aesop.errors import AesopError


def test_an_index_saved_on_windows_reads_as_a_clean_one(tmp_path):
    lines = ['{"file": "é.bvh", "label": null, "seconds": 3}', "", '{"file": "b.bvh", "captions": [{"text": " "}]}']
    (tmp_path / "clips.jsonl").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert read_clips(tmp_path) == [Clip("é.bvh"), Clip("b.bvh")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no clips"),
        ("{", "line 1"),
        ('{"split": "train"}', '"file"'),
        ('{"file": "a", "split": "dev"}', '"split"'),
        ('{"file": "a", "captions": [{"text": "walk", "start": NaN}]}', '"captions"'),
    ],
)
def test_a_bad_index_is_refused_with_the_cause(tmp_path, line, cause):
    (tmp_path / "clips.jsonl").write_text(line)
    with pytest.raises(AesopError, match=cause):
        read_clips(tmp_path)


def test_clips_are_found_inside_an_archive(tmp_path):
    (tmp_path / "loose").write_text("motion")
    with tarfile.open(tmp_path / "bvh.tar.xz", "w:xz") as archive:
        archive.add(tmp_path / "loose", "cmu/a.bvh")
    with unpacked(tmp_path, [Clip("cmu/a.bvh")]) as root:
        assert (root / "cmu/a.bvh").read_text() == "motion"
