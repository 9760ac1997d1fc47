"""The PulpMotion data set (Courant et al.): film shots, each with an actor, a camera and two captions.

Its world is Z-up, and its poses are camera-to-world with OpenCV's axes. Actors keep their own size and place.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from aesop.errors import AesopError
from aesop.generation import human_features as human
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.geometry.footage import ASPECT_RANGE, FOV_RANGE, MAX_REACH
from aesop.geometry.rotations import TO_OPENCV, Z_UP
from aesop.io.readers.formats.pickled_data import load_objects
from aesop.io.readers.formats.python_files import load_array
from aesop.research.corpus.dataset import Action, ShotSetup, Window, each_line, pack_camera
from aesop.research.corpus.describing import measured_labels, measured_traits
from aesop.research.corpus.writer import Piece
from aesop.research.tags import CLASSES
from aesop.spec.limits import has_words
from aesop.spec.text import CLIP_WIDTH

# The lists of the train and the test split.
SPLITS = {
    "paper": ("ae_train", "pure_test"),
    "mixed": ("mixed_train", "mixed_test"),
    "pure": ("pure_train", "pure_test"),
}
_NEEDED = ("smpl_rifke", "traj", "intrinsics", "caption_cam", "caption_char")
_CAPTIONS = ("caption_cam", "caption_char")
_FEWEST_FRAMES = 2
_LARGEST_FILE = 64 * 2**20
_LARGEST_FEATURE = 1000  # metres or radians; more would not fit half precision for long
_ROTATION_TOLERANCE = 0.05  # allows for numbers that were rounded or smoothed


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    split: str

    def __str__(self) -> str:
        return self.name


def is_pulpmotion(source: Path) -> bool:
    lists = (source / f"{name}_split.txt" for pair in SPLITS.values() for name in pair)
    return not (source / "clips.jsonl").exists() and ((source / _NEEDED[0]).is_dir() or any(map(Path.exists, lists)))


class PulpMotion:
    def __init__(self, root: Path) -> None:
        if missing := [name for name in _NEEDED if not (root / name).is_dir()]:
            raise AesopError(f"{root} looks like PulpMotion but has no {missing[0]}/ folder; unpack all its archives")
        self.root, self.has_tags = root, (root / "cam_segments").is_dir()
        # `token/` holds one feature for a whole caption, which the flows cannot attend to.
        self.with_text = [name for name in _CAPTIONS if (root / f"{name}_clip" / "seq").is_dir()]

    def clips(self, splits: str) -> list[Listed]:
        """The listed clips. One that is in both lists is for testing only."""
        listed: dict[str, str] = {}
        for split, name in zip(("train", "test"), SPLITS[splits], strict=True):
            path = self.root / f"{name}_split.txt"
            if not path.is_file():
                raise AesopError(f"{self.root} has no {path.name}; --splits chooses among {', '.join(SPLITS)}")
            listed |= dict.fromkeys(filter(None, each_line(path)), split)
        return [Listed(*each) for each in listed.items()]

    def piece(self, clip: Listed) -> Piece:
        name = clip.name
        features = self._table(f"smpl_rifke/{name}.npy", human.WIDTH, _LARGEST_FEATURE)
        poses = self._table(f"traj/{name}.txt", 12, MAX_REACH).reshape(-1, 3, 4)
        lens = self._table(f"intrinsics/{name}.npy", 4, np.inf)
        tags = [self._tags(f"cam_segments/{name}.npy")] if self.has_tags else []
        captions = {folder: self._caption(f"{folder}/{name}.txt") for folder in _CAPTIONS}
        text = {captions[folder]: self._tokens(f"{folder}_clip/seq/{name}.npy") for folder in self.with_text}

        lens = lens.repeat(len(poses), axis=0) if len(lens) == 1 else lens
        frames = min(len(features), len(poses), len(lens), human.LONGEST_CLIP, *(len(each) + 1 for each in tags))
        if frames < _FEWEST_FRAMES:
            raise AesopError(f"it has fewer than {_FEWEST_FRAMES} frames")
        track, (camera, aspect) = (
            ActorTrack(human.headed_features_to_positions(features[:frames])),
            _camera(poses[:frames], lens[:frames]),
        )
        traits = measured_traits(camera, track)
        labels, window = measured_labels(camera, track, traits), Window(0, 0, frames)
        return Piece(
            {"file": name, "split": clip.split, "start": 0.0, "mirrored": False, "stitched": False, "filmed": True},
            track.positions.astype(np.float32),
            # Worked out again from the joints, as they are for every motion that the model is later given.
            human.positions_to_features(track.positions).astype(np.float16),
            [(ShotSetup(window, aspect, captions["caption_cam"], labels, traits, frames), pack_camera(camera))],
            [Action(window, [captions["caption_char"]], 1.0)],
            [each[: frames - 1] for each in tags],
            text,
        )

    def _path(self, file: str) -> Path:
        path = self.root / file
        if not path.is_file():
            raise AesopError(f"it has no {file}")
        if path.stat().st_size > _LARGEST_FILE:
            raise AesopError(f"{file} has more than {_LARGEST_FILE >> 20} MB")
        return path

    def _numbers(self, file: str, first_of_several: bool = False) -> Array:
        path = self._path(file)
        try:
            if path.suffix == ".txt":
                held = np.array([line.split() for line in each_line(path) if line], float)
            else:
                held = load_array(path.read_bytes(), load_objects)
            if first_of_several and held.ndim != 2:
                held = held[0]
            numbers = np.array(held.tolist() if held.dtype == object else held, float)
        except AesopError as error:
            raise AesopError(f"{file}: {error}") from error
        except (ValueError, TypeError, IndexError, AttributeError) as error:
            raise AesopError(f"{file} is not a table of numbers") from error
        if not np.isfinite(numbers).all():
            raise AesopError(f"{file} holds something that is not a finite number")
        return numbers

    def _table(self, file: str, width: int, largest: float, first_of_several: bool = False) -> Array:
        rows = np.atleast_2d(self._numbers(file, first_of_several))
        if rows.ndim != 2 or rows.shape[1] != width or not len(rows):
            raise AesopError(f"{file} has the shape {rows.shape}, not rows of {width}")
        if np.abs(rows).max() > largest:
            raise AesopError(f"{file} holds a number past {largest:g}")
        return rows

    def _tags(self, file: str) -> Array:
        tags = self._numbers(file).ravel()
        tags = tags[: len(np.trim_zeros(tags != CLASSES, "b"))]  # 27 is padding
        if not np.isin(tags, np.arange(CLASSES)).all():
            raise AesopError(f"{file} holds a tag that is not a whole number from 0 to {CLASSES - 1}")
        return tags

    def _caption(self, file: str) -> str:
        for line in each_line(self._path(file)):
            if has_words(line):
                return line
        raise AesopError(f"{file} is empty")

    def _tokens(self, file: str) -> Array:
        """(L, 512) features of the first caption, without padding."""
        rows = self._table(file, CLIP_WIDTH, _LARGEST_FEATURE, first_of_several=True)
        if not rows.any():
            raise AesopError(f"{file} holds only zeros")
        return rows[rows.any(axis=1)].astype(np.float16)


def _camera(poses: Array, lens: Array) -> tuple[Camera, float]:
    """The camera and its aspect, from (T, 3, 4) poses and (T, 4) fx, fy, cx and cy."""
    left, stretch, right = np.linalg.svd(poses[:, :, :3])
    if np.abs(stretch - 1).max() > _ROTATION_TOLERANCE or np.linalg.det(poses[:, :, :3]).min() < 0:
        raise AesopError("its camera poses scale, shear or mirror")
    if lens.min() <= 0:
        raise AesopError("its intrinsics are not all above zero")
    half_width, half_height = (lens[:, 2:] / lens[:, :2]).T
    fov_y, aspect = 2 * np.arctan(half_height), float(np.median(half_width / half_height))
    if fov_y.min() < FOV_RANGE[0] or fov_y.max() > FOV_RANGE[1] or not ASPECT_RANGE[0] <= aspect <= ASPECT_RANGE[1]:
        raise AesopError("its intrinsics are those of no real lens")
    return Camera(poses[:, :, 3] @ Z_UP.T, Z_UP @ left @ right @ TO_OPENCV, fov_y), aspect
