"""Many arrays of different lengths, kept in one memory-mapped file."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import DTypeLike

from aesop.geometry.arrays import Array
from aesop.storage.atomic import replacing


class Ragged:
    """Reads `NAME.bin`, the rows of all the arrays end to end, and `NAME.npz`, their lengths and one row's type."""

    def __init__(self, path: Path) -> None:
        with np.load(path.with_suffix(".npz")) as index:
            self.lengths, row = index["lengths"], index["row"]
        self.starts = np.cumsum(self.lengths) - self.lengths
        shape = (int(self.lengths.sum()), *row.shape)
        mapped = np.memmap(path.with_suffix(".bin"), row.dtype, "r", shape=shape) if shape[0] else np.empty(shape)
        self.rows = np.asarray(mapped)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, index: int) -> Array:
        return self.rows[self.starts[index] : self.starts[index] + self.lengths[index]]

    @staticmethod
    def exists(path: Path) -> bool:
        return path.with_suffix(".npz").exists()


class RaggedWriter:
    def __init__(self, file: BinaryIO, dtype: DTypeLike) -> None:
        self.file, self.row = file, np.zeros((), dtype)
        self.lengths: list[int] = []

    def append(self, array: Array) -> None:
        self.file.write(array.astype(self.row.dtype).tobytes())
        self.lengths.append(len(array))
        self.row = np.zeros(array.shape[1:], self.row.dtype)


@contextmanager
def writing(path: Path, dtype: DTypeLike = np.float32) -> Iterator[RaggedWriter]:
    """The index is written last, so a store that exists is whole."""
    with path.with_suffix(".bin").open("wb") as file:
        writer = RaggedWriter(file, dtype)
        yield writer
    with replacing(path.with_suffix(".npz")) as scratch:
        np.savez(scratch, lengths=np.array(writer.lengths, dtype=int), row=writer.row)
