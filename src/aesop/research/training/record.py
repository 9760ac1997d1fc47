"""`run.json`: what a run was started with. A run resumes by its own record, whatever the presets have become since."""

import zlib
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from aesop.generation.config import model_to_version_2, settings_in
from aesop.research.corpus.dataset import Dataset
from aesop.research.training.presets import Preset
from aesop.research.training.recipe import Recipe
from aesop.storage.versions import Document, StoredFormat

_SAMPLED_POSES = 2000


def _to_version_2(record: Document) -> Document:
    preset = {name: value for name, value in record["preset"].items() if name not in ("reader", "reader_captions")}
    return record | {"preset": preset | {"model": model_to_version_2(record["preset"]["model"])}}


FORMAT = StoredFormat("aesop-run", [_to_version_2])


@dataclass(frozen=True)
class Record:
    seed: int
    data: int  # a checksum of the shots' lengths
    preset: Preset
    # The first release recorded neither of these.
    recipe: Recipe | None = None
    cameras: int | None = None  # a checksum of some poses

    @staticmethod
    def of(data: Dataset, preset: Preset, recipe: Recipe, seed: int) -> "Record":
        lengths, poses = data.cameras.lengths, data.cameras.rows
        sampled = poses[:: 1 + len(poses) // _SAMPLED_POSES]
        return Record(seed, zlib.crc32(lengths.tobytes()), preset, recipe, zlib.crc32(sampled.tobytes()))

    def describes(self, asked: "Record") -> bool:
        return self == (replace(asked, cameras=None) if self.cameras is None else asked)

    def write(self, folder: Path) -> None:
        FORMAT.write(folder / "run.json", asdict(self))


def read_record(folder: Path) -> Record | None:
    path = folder / "run.json"
    if not path.is_file():
        return None
    record = settings_in(path, Record, FORMAT.read(path))
    return replace(record, recipe=record.recipe or Recipe(record.preset.model.name))


def preset_for(recipe: Recipe, folder: Path) -> Preset:
    """The preset with which this recipe started a run in `folder`, or else the one that it makes today."""
    record = read_record(folder)
    return record.preset if record and record.recipe == recipe else recipe.make()
