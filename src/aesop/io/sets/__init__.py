"""Static glTF and OBJ geometry, read into a `Set`."""

from os import PathLike
from pathlib import Path

from aesop.errors import AesopError
from aesop.geometry.body.motion import Source
from aesop.geometry.set import Set
from aesop.io.sets.gltf import read_gltf
from aesop.io.sets.obj import read_obj

MOST_SET_BYTES = 1 << 30
_READERS = {".glb": read_gltf, ".gltf": read_gltf, ".obj": read_obj}
SET_ENDINGS = tuple(_READERS)


def read_set(path: str | PathLike[str], source: Source | None = None) -> Set:
    """The surfaces in a file, whose numbers are metres with Y up, or else in the space of a motion's `source`."""
    path = Path(path)
    try:
        if not path.is_file():
            raise AesopError("it is not a file" if path.exists() else "there is no such file")
        if path.suffix.lower() not in _READERS:
            raise AesopError(f"the name of a set must end in one of {', '.join(SET_ENDINGS)}")
        if not 0 < (size := path.stat().st_size) <= MOST_SET_BYTES:
            raise AesopError(f"a set's file may have {MOST_SET_BYTES >> 20:,} MB" if size else "the file is empty")
        vertices, triangles = _READERS[path.suffix.lower()](path)
        return Set(vertices if source is None else source.unit * vertices @ source.axes.T, triangles, path.name)
    except AesopError as error:
        raise AesopError(f"{path}: {error}") from None
    except OSError as error:
        raise AesopError(f"{path}: {error.strerror}") from None
