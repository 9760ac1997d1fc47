import os
import shutil

import numpy as np
import pytest

from aesop.cli import main
from aesop.errors import AesopError
from aesop.geometry.measures import out_share
from aesop.research.corpus.build import build
from aesop.research.corpus.dataset import read_rows
from aesop.research.corpus.pulpmotion import Listed, PulpMotion
from aesop.research.pairs.rules import PairRules
from aesop.research.pairs.selection import Selection
from aesop.research.tags import movement_tags
from aesop.spec.text import CLIP, MINILM

FIRST = "2011_film_00000_00000"


@pytest.fixture(scope="module")
def built(tmp_path_factory, write_pulpmotion):
    folder = tmp_path_factory.mktemp("pulp")
    truth = write_pulpmotion(folder / "source")
    with (folder / "source" / "ae_train_split.txt").open("a") as listing:
        listing.write(f"absent\n{list(truth)[-1]}\n")
    return folder, truth, build(folder / "source", folder / "data", workers=1)


@pytest.fixture
def source(built, tmp_path):
    return shutil.copytree(built[0] / "source", tmp_path / "source")


def first_piece(source):
    return PulpMotion(source).piece(Listed(FIRST, "train"))


def test_actors_and_cameras_come_back_and_meet_on_the_same_pixels(built):
    _, truth, data = built
    for shot, clip in enumerate(truth[motion["file"]] for motion in data.motions):
        setup, camera, positions = data.shots[shot], data.camera(shot), data.positions[shot]
        np.testing.assert_allclose(positions, clip.joints[..., [0, 2, 1]] * [1, 1, -1], atol=1e-4)
        np.testing.assert_allclose(camera.position, clip.poses[:, [0, 2, 1], 3] * [1, 1, -1], atol=1e-5)
        seen = (clip.joints - clip.poses[:, None, :, 3]) @ clip.poses[:, :, :3]
        focal, centre = clip.intrinsics[0, :2], clip.intrinsics[0, 2:]
        screen = camera.project(positions, setup.aspect)[0]
        np.testing.assert_allclose(
            centre * (1 + screen * [1, -1]), centre + focal * seen[..., :2] / seen[..., 2:], atol=0.1
        )
        assert out_share(camera, positions, setup.aspect) == 0
        assert (setup.caption, data.actions[shot].captions) == (clip.caption, [clip.action])
        np.testing.assert_array_equal(data.stored_tags(shot), clip.tags)
        np.testing.assert_array_equal(movement_tags(camera, 25), clip.tags)
    moves = [setup.labels.parts[0] for setup in data.shots[:4]]
    assert moves[:3] == [("truck_right",), ("dolly_in",), ()] and "pedestal_up" in moves[3]


def test_the_papers_splits_keep_complete_clips_and_never_train_on_a_test_clip(built):
    folder, _, data = built
    assert [motion["split"] for motion in data.motions] == ["train"] * 4 + ["test"] * 2
    assert read_rows(data.folder / "skipped.jsonl") == [{"file": "absent", "cause": "it has no smpl_rifke/absent.npy"}]
    assert [clip.split for clip in PulpMotion(folder / "source").clips("mixed")] == ["train", "train", "test"]


def test_stored_features_serve_only_their_own_encoder(built):
    data, caption = built[2], "The camera trucks right."
    expected = np.random.default_rng(len(caption)).normal(size=(6, 512))
    np.testing.assert_allclose(data.stored_text_for(CLIP)[caption], expected, atol=3e-3)
    assert len(data.stored_text) == 4 + 6 and not data.stored_text_for(MINILM)


def test_the_papers_pairs_are_found_from_the_tags(built):
    found = list(Selection(built[2], PairRules(), None))
    captions = {tuple(each.setup.caption for each in members) for kind, members in found if kind == "direction"}
    assert captions == {
        ("The camera trucks right.", "The camera trucks left."),
        ("The camera pushes in.", "The camera pulls out."),
    }
    assert sorted(kind for kind, _ in found) == ["active", "direction", "direction", "null"]


@pytest.mark.parametrize(("file", "frames"), [("smpl_rifke", 50), ("intrinsics", 50), ("cam_segments", 51)])
def test_a_clip_is_cropped_to_its_shortest_file(source, file, frames):
    np.save(path := source / file / f"{FIRST}.npy", np.load(path)[:50])
    piece = first_piece(source)
    assert len(piece.positions) == len(piece.shots[0][1]) == len(piece.tags[0]) + 1 == frames


@pytest.mark.parametrize(
    "stored",
    [
        lambda tokens: tokens,
        lambda tokens: tokens.astype(object),
        lambda tokens: np.stack([tokens, -tokens]).astype(object),
        lambda tokens: np.pad(tokens, ((0, 74), (0, 0)))[None].astype(np.float16),
    ],
)
def test_token_features_are_read_in_any_layout(source, stored):
    tokens = np.random.default_rng(0).normal(size=(3, 512))
    np.save(source / "caption_cam_clip" / "seq" / f"{FIRST}.npy", stored(tokens))
    np.testing.assert_allclose(first_piece(source).text["The camera trucks right."], tokens, atol=3e-3)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_saved_on_windows_reads_the_same(source, encoding):
    clean = first_piece(source)
    for path in source.rglob("*.txt"):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert first_piece(source).shots[0][0] == clean.shots[0][0] and len(PulpMotion(source).clips("paper")) == 7


def test_a_pickle_is_never_run(source, tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(source / "caption_cam_clip" / "seq" / f"{FIRST}.npy", np.array([Marker()]))
    with pytest.raises(AesopError, match="caption_cam_clip"):
        first_piece(source)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("smpl_rifke/{}.npy", np.full((60, 199), np.nan), "finite"),
        ("smpl_rifke/{}.npy", np.zeros((60, 205)), "rows of 199"),
        ("smpl_rifke/{}.npy", np.zeros((1, 199)), "fewer than 2 frames"),
        ("smpl_rifke/{}.npy", "cut", "not a NumPy file"),
        ("traj/{}.txt", "1 2 three", "not a table"),
        ("traj/{}.txt", "", "rows of 12"),
        ("traj/{}.txt", "0 0 0 0 0 0 0 0 0 0 0 0\n" * 60, "scale"),
        ("intrinsics/{}.npy", np.zeros((60, 4)), "above zero"),
        ("cam_segments/{}.npy", np.full(59, 40), "tag"),
        ("caption_cam/{}.txt", "\n", "empty"),
    ],
)
def test_a_bad_clip_is_refused_with_the_cause(source, file, content, cause):
    path = source / file.format(FIRST)
    path.write_text(content) if isinstance(content, str) else np.save(path, content)
    with pytest.raises(AesopError, match=cause):
        first_piece(source)


@pytest.mark.parametrize(
    ("lost", "options", "cause"),
    [("traj", [], "no traj/"), ("ae_train_split.txt", [], "--splits"), ("cam_segments", ["--shots", "3"], "--shots")],
)
def test_a_bad_folder_gets_one_line_and_leaves_nothing(source, tmp_path, capsys, lost, options, cause):
    (source / lost).rename(source / "elsewhere")
    assert main(["data", "build", str(source), "-o", str(tmp_path / "data"), *options]) == 1
    message = capsys.readouterr().err
    assert cause in message and message.count("\n") == 1 and list(tmp_path.iterdir()) == [source]
