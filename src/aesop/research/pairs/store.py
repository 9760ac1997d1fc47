"""Pairs on disk."""

import json
from pathlib import Path

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.camera import Camera
from aesop.research.corpus.dataset import ShotSetup, pack_camera, read_rows, unpack_camera, write_rows
from aesop.research.pairs.selection import Selection
from aesop.research.ragged import Ragged, writing
from aesop.storage.atomic import replacing_folder

KINDS = ("direction", "active", "null")


class PairStore:
    def __init__(self, folder: Path) -> None:
        self.setups = [ShotSetup.from_row(row) for row in read_rows(folder / "members.jsonl")]
        self.cameras = Ragged(folder / "cameras")
        self.pairs = read_rows(folder / "pairs.jsonl")
        self.report = json.loads((folder / "kept.json").read_bytes())

    def camera(self, member: int) -> Camera:
        return unpack_camera(self.cameras[member])

    def of_kind(self, kind: str) -> Array:
        """(pairs, 2) members: the original, then its variant."""
        return np.array([members for name, *members in self.pairs if name == kind], dtype=int).reshape(-1, 2)


def write_pairs(output: Path, selection: Selection) -> None:
    setups: list[ShotSetup] = []
    pairs = []
    with replacing_folder(output) as folder:
        with writing(folder / "cameras") as cameras:
            for kind, members in selection:
                pairs += [(kind, len(setups), len(setups) + number) for number in range(1, len(members))]
                for member in members:
                    setups.append(member.setup)
                    cameras.append(pack_camera(member.camera))
        write_rows(folder / "members.jsonl", setups)
        write_rows(folder / "pairs.jsonl", pairs)
        (folder / "kept.json").write_text(json.dumps(selection.report(), indent=2) + "\n")
