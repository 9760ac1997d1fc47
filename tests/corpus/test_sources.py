import tarfile

import pytest

from aesop.errors import AesopError
from aesop.research.corpus.sources import Clip, read_clips, unpacked


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_index_saved_on_windows_reads_as_a_clean_one(tmp_path, encoding):
    lines = ['{"file": "é.bvh", "label": null, "seconds": 3}', "", '{"file": "b.bvh", "captions": [{"text": " "}]}']
    (tmp_path / "clips.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    assert read_clips(tmp_path) == [Clip("é.bvh"), Clip("b.bvh")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no clips"),
        ("{", "line 1"),
        ('{"split": "train"}', '"file"'),
        ('{"file": "a.bvh", "prompt": "push in"}', "shot file"),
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


def test_a_folder_without_an_index_is_searched(tmp_path):
    for file in ("b.BVH", "day 2/a.json", "read me.txt", "._b.bvh", ".git/c.glb", "data/dataset.json", "data/c.npz"):
        (tmp_path / file).parent.mkdir(exist_ok=True)
        (tmp_path / file).touch()
    assert read_clips(tmp_path) == [Clip("b.BVH"), Clip("day 2/a.json")]
