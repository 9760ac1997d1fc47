"""The arrays, dictionaries, lists, numbers and strings in a pickle from Python, NumPy, joblib or PyTorch.

Every other object becomes None, or a dictionary of its attributes.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.io.readers.formats.inert_pickle import Allowance, NotedCall, PickleWalker, noted_dtype

Storages = Callable[[str], Any]  # from the key of one of PyTorch's storages to its bytes

_TORCH_MAGIC = 0x1950A86A20F9469CFC6C  # the first of the pickles that `torch.save` writes when it writes no zip
_TORCH_TYPES = {
    "FloatStorage": "<f4", "DoubleStorage": "<f8", "HalfStorage": "<f2", "BFloat16Storage": "<u2",
    "LongStorage": "<i8", "IntStorage": "<i4", "ShortStorage": "<i2", "CharStorage": "i1", "ByteStorage": "u1",
    "BoolStorage": "?", "ComplexFloatStorage": "<c8", "ComplexDoubleStorage": "<c16",
}  # fmt: skip
_DEEPEST = 24


def load_pickle(content: bytes, storages: Storages | None = None) -> Any:
    with _damage_named():
        return _load(content, storages, Allowance(), 0)


def load_objects(content: bytes) -> Array:
    """The object array that `numpy.save` pickled."""
    with _damage_named():
        allowance = Allowance()
        _, shape, _, _, held = PickleWalker(content, allowance).walk().state
        return np.fromiter(_Reviver(None, allowance).revive(held, 0), object, len(held)).reshape(shape)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except AesopError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, MemoryError) as error:
        raise AesopError(f"its pickled content is cut or damaged ({error!s:.80})") from error


def _load(content: bytes, storages: Storages | None, allowance: Allowance, depth: int) -> Any:
    walker = PickleWalker(content, allowance)
    tree = walker.walk()
    if tree == _TORCH_MAGIC:
        _version, _system, tree, keys = (walker.walk() for _ in range(4))
        sizes = {call.arguments[2]: np.dtype(_TORCH_TYPES[call.arguments[1].name]).itemsize for call in walker.stored}
        storages = {key: walker.take(int.from_bytes(walker.take(8), "little") * sizes[key]) for key in keys}.get
    return _Reviver(storages, allowance).revive(tree, depth)


class _Reviver:
    def __init__(self, storages: Storages | None, allowance: Allowance) -> None:
        self._storages, self._allowance = storages, allowance
        self._revived: dict[int, Any] = {}

    def revive(self, value: Any, depth: int) -> Any:
        if not isinstance(value, list | NotedCall):
            return value
        if id(value) not in self._revived and depth < _DEEPEST:
            self._revived[id(value)] = None  # what a part finds that holds itself
            if isinstance(value, list):
                self._revived[id(value)] = [self.revive(part, depth + 1) for part in value]
            else:
                self._revived[id(value)] = self._call(value, depth + 1)
        return self._revived.get(id(value))

    def _call(self, call: Any, depth: int) -> Any:
        arguments = call.arguments
        match call.name:
            case "NumpyArrayWrapper":
                return self.revive(call.payload, depth)
            case "_reconstruct":
                _, shape, kind, is_fortran, content = call.state
                return self._array(content, kind, shape, "F" if is_fortran else "C", depth)
            case "_frombuffer":
                content, kind, shape, order, *axes = arguments
                array = self._array(content, kind, shape, "F" if order == "F" else "C", depth)
                return array.transpose(axes[0]) if order == "K" else array
            case "scalar":
                return self._array(arguments[1], arguments[0], (), "C", depth)
            case "encode":  # how protocol 2 spells bytes
                return arguments[0]
            case "_load_from_bytes":  # a tensor in a plain pickle holds a whole saved file
                return _load(self._bytes(arguments[0], depth), None, self._allowance, depth)
            case "persistent_load":
                return self._storage(arguments[1].name, arguments[2])
            case "_rebuild_tensor" | "_rebuild_tensor_v2":
                return self._tensor(self.revive(arguments[0], depth), *arguments[1:4])
            case "_rebuild_parameter" | "_rebuild_parameter_with_state":
                return self.revive(arguments[0], depth)
        items = call.items or (call.state.items if isinstance(call.state, NotedCall) else [])
        if not items and "dict" not in call.name.lower():
            return None
        self._allowance.spend(instructions=len(items) // 8)
        keys, values = ([self.revive(part, depth) for part in items[start::2]] for start in (0, 1))
        return {
            key.decode("latin-1") if isinstance(key, bytes) else str(key): value
            for key, value in zip(keys, values, strict=True)
            if isinstance(key, str | bytes | int) or getattr(key, "shape", None) == ()
        }

    def _bytes(self, content: Any, depth: int) -> bytes:
        content = self.revive(content, depth) or b""
        if isinstance(content, str):  # as Python 2 wrote them
            self._allowance.spend(size=len(content))
            return content.encode("latin-1")
        return content

    def _array(self, content: Any, kind: NotedCall, shape: Any, order: Any, depth: int) -> Any:
        """An array of objects becomes a list, or its one object."""
        dtype = noted_dtype(kind)
        if dtype.hasobject:
            objects = self.revive(content, depth)
            return objects if shape or objects is None else objects[0]
        if not dtype.itemsize:
            return None
        return np.frombuffer(self._bytes(content, depth), dtype).reshape(shape, order=order)

    def _storage(self, kind: str, key: str) -> Array | None:
        if self._storages is None or kind not in _TORCH_TYPES:
            return None
        values = np.frombuffer(self._storages(key), _TORCH_TYPES[kind])
        if kind != "BFloat16Storage":
            return values
        self._allowance.spend(size=2 * values.nbytes)
        return (values.astype(np.uint32) << 16).view(np.float32)  # it is the upper half of a float32

    def _tensor(self, storage: Array | None, offset: int, shape: list[int], strides: list[int]) -> Array | None:
        if storage is None or 0 in shape:
            return None
        # NumPy checks that the view lies within the storage. With a stride of 0 it can still be of any size.
        size = storage.itemsize
        view = np.ndarray(
            shape, storage.dtype, storage.data, int(offset) * size, [int(step) * size for step in strides]
        )
        self._allowance.spend(size=max(view.nbytes - storage.nbytes, 0))
        return view
