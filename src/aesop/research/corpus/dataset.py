"""A built data set. Its motions are at 25 fps over a floor at zero, and but for PulpMotion's of one stature."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from aesop.errors import AesopError
from aesop.generation.codecs import Codec
from aesop.generation.labels import ShotLabels, spec_of
from aesop.generation.rig import Traits
from aesop.generation.spec_cues import CuedPhase
from aesop.geometry.actor_track import ActorTrack
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.geometry.camera import Camera
from aesop.research.ragged import Ragged
from aesop.research.text.store import TextStore
from aesop.storage.versions import StoredFormat

FORMAT = StoredFormat("aesop-data", [lambda about: about])  # version 2 added optional keys to the rows of shots
_LABELS_KEY = "brief"  # of a shot's row


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of one motion."""

    motion: int
    start: int
    frames: int

    @property
    def span(self) -> slice:
        return slice(self.start, self.start + self.frames)


@dataclass(frozen=True, slots=True)
class Action:
    """A window with captions of what the actor does, drawn in proportion to `weight`."""

    window: Window
    captions: list[str]
    weight: float

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Self:
        return cls(Window(**row["window"]), row["captions"], row["weight"])


@dataclass(frozen=True, slots=True)
class ShotSetup:
    """All of a shot but its camera poses. The window begins `take_start` frames into a take of `take_frames`."""

    window: Window
    aspect: float
    caption: str
    labels: ShotLabels
    traits: Traits
    take_frames: int
    take_start: int = 0
    intensity: float | list[float] = 1.0  # or one for each part of the labels
    phases: list[dict[str, Any]] | None = None  # as `CuedPhase.to_dict`, where more is known than the labels
    partner: list[list[float]] | None = None  # the ground path of a second actor, at even times

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Self:
        row = dict(row)
        stored = row.pop(_LABELS_KEY)
        labels = _one(ShotLabels(**stored | {"parts": tuple(map(tuple, stored["parts"]))}))
        typed: dict[str, Any] = {"window": Window(**row["window"]), "traits": Traits(**row["traits"])}
        return cls(**row | typed, labels=labels)

    @property
    def cued_phases(self) -> list[CuedPhase]:
        if self.phases is not None:
            return [CuedPhase.from_dict(row) for row in self.phases]
        phases = spec_of(self.labels).phases
        edges, is_open = np.linspace(0, 1, len(phases) + 1).tolist(), len(phases) == 1 and bool(phases[0].moves)
        return [
            CuedPhase(replace(phase, framing=phases[0].framing), start, (start, end), is_open)
            for phase, start, end in zip(phases, edges, edges[1:], strict=False)
        ]

    def progress(self, frames: Array) -> Array:
        """How far through the take the window's `frames` lie, 0 to 1."""
        return (self.take_start + frames) / max(self.take_frames - 1, 1)

    def intensity_at(self, frames: Array) -> Array:
        each = np.atleast_1d(self.intensity)
        return each[np.minimum((self.progress(frames) * len(each)).astype(int), len(each) - 1)]


@cache
def _one(labels: ShotLabels) -> ShotLabels:
    """Equal labels share one object, which in a large set saves much memory."""
    return labels


class Dataset:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        if not (folder / "dataset.json").is_file():
            raise AesopError(f"{folder} is not a data set; make one with `aesop data build`")
        self.about = FORMAT.read(folder / "dataset.json")
        self.motions = read_rows(folder / "motions.jsonl")  # file, split, and "filmed" where the camera came with it
        self.positions, self.features = Ragged(folder / "positions"), Ragged(folder / "features")
        self.cameras = Ragged(folder / "cameras")
        self._keeps: Callable[[int], bool] = lambda _shot: True
        self._last_track: tuple[Window, ActorTrack] | None = None

    @cached_property
    def shots(self) -> list[ShotSetup]:
        return [ShotSetup.from_row(row) for row in each_row(self.folder / "shots.jsonl")]

    @cached_property
    def actions(self) -> list[Action]:
        return [Action.from_row(row) for row in each_row(self.folder / "actions.jsonl")]

    @cached_property
    def stored_text(self) -> Mapping[str, Array]:
        """The (L, W) features that came with the captions, memory-mapped; empty in most sets."""
        return TextStore(self.folder / "text") if Ragged.exists(self.folder / "text") else {}

    def stored_text_for(self, encoder: str) -> Mapping[str, Array]:
        """`stored_text` if it was made by the text encoder of this name, and otherwise nothing."""
        return self.stored_text if self.about.get("text_encoder") == encoder else {}

    def stored_tags(self, shot: int) -> Array | None:
        """The (T − 1,) movement classes that came with a shot, if any did."""
        return None if self._tags is None else self._tags[shot].astype(int)

    @cached_property
    def _tags(self) -> Ragged | None:
        return Ragged(self.folder / "tags") if Ragged.exists(self.folder / "tags") else None

    def is_filmed(self, shot: int) -> bool:
        """Whether a shot's camera came with the source, and was not synthesised."""
        return bool(self.motions[self.shots[shot].window.motion].get("filmed"))

    def shots_in(self, split: str) -> list[int]:
        return [shot for shot in self._in(self.shots, split) if self._keeps(shot)]

    def actions_in(self, split: str) -> list[int]:
        return self._in(self.actions, split)

    def _in(self, items: Sequence[ShotSetup | Action], split: str) -> list[int]:
        return [index for index, item in enumerate(items) if self.motions[item.window.motion]["split"] == split]

    def keeping(self, test: Callable[[Array, Array], bool]) -> Self:
        """The same set, whose splits hold only the shots that pass a test of the camera's path and the pelvis's."""

        def keeps(shot: int) -> bool:
            window = self.shots[shot].window
            return test(self.cameras[shot][:, :3], self.positions[window.motion][window.span, sk.PELVIS])

        kept = copy(self)
        kept.shots, kept._keeps = self.shots, cache(keeps)
        return kept

    def camera(self, shot: int) -> Camera:
        return unpack_camera(self.cameras[shot])

    def human(self, window: Window, codec: Codec) -> Array:
        """(T, 199) features."""
        features = self.features[window.motion][window.span].astype(np.float32)
        return codec.human_features(features, self.positions[window.motion][window.span])

    def track(self, window: Window) -> ActorTrack:
        """Neighbouring shots share a window, so the last track is kept."""
        if self._last_track is None or self._last_track[0] != window:
            self._last_track = window, ActorTrack(self.positions[window.motion][window.span])
        return self._last_track[1]


def files_of(folder: Path) -> list[Path]:
    """The files that a data set is read from."""
    return [
        path for pattern in ("dataset.json", "text.json", "*.jsonl", "*.bin", "*.npz") for path in folder.glob(pattern)
    ]


def pack_camera(camera: Camera) -> Array:
    """(T, 7) position, yaw, pitch, roll and vertical field of view."""
    return np.column_stack([camera.position, *camera.angles, camera.fov_y])


def unpack_camera(rows: Array) -> Camera:
    rows = rows.astype(float)
    return Camera.from_angles(rows[:, :3], *rows[:, 3:].T)


def read_rows(path: Path) -> list[Any]:
    return list(each_row(path))


def each_row(path: Path) -> Iterator[Any]:
    """The JSON value on each line of a file."""
    for number, line in enumerate(each_line(path), 1):
        try:
            if line:
                yield json.loads(line)
        except (ValueError, RecursionError) as error:
            raise AesopError(f"{path}, line {number}: not JSON ({error})") from error


def each_line(path: Path) -> Iterator[str]:
    """The stripped lines of a UTF-8 or UTF-16 file."""
    with path.open("rb") as file, io.TextIOWrapper(file, json.detect_encoding(file.peek(4)[:4])) as text:
        try:
            yield from map(str.strip, text)
        except UnicodeError as error:
            raise AesopError(f"{path} is not UTF-8 text ({error})") from error


def read_described(path: Path, split: str) -> list[dict[str, Any]]:
    """One split of a file of descriptions of real footage; a row without a split is for training."""
    rows = read_rows(path)
    for number, row in enumerate(rows, 1):
        kinds = {"text": str, "moves": list, "not_moves": list}
        if not isinstance(row, dict) or not all(isinstance(row.get(key), kind) for key, kind in kinds.items()):
            raise AesopError(f'{path}, row {number}: it needs a "text", and lists of "moves" and "not_moves"')
    return [row for row in rows if row.get("split", "train") == split]


def write_rows(path: Path, rows: Iterable[Any]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(map(row_line, rows))


def row_line(row: Any) -> str:
    return json.dumps(row, default=_stored) + "\n"


def _stored(row: Any) -> dict[str, Any]:
    return {
        _LABELS_KEY if name == "labels" else name: value for name, value in asdict(row).items() if value is not None
    }
