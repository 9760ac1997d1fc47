"""Reads a pickle without running it.

A pickle is a program. This walks its instructions and builds plain values, but only notes each import and call that
it asks for. `pickled_data` then makes arrays from the noted shapes, types and bytes.
"""

import math
import pickletools
import re
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.io.readers.recording import MAX_FILE_BYTES

_MOST_INSTRUCTIONS = 2_000_000
_DEEPEST_NESTING = 16
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_LITERALS = ("INT", "LONG", "FLOAT", "STRING", "UNICODE", "BYTE")  # in the names of those that push their argument
_CHANGES = ("STOP", "BUILD", "SETITEM", "SETITEMS", "APPEND", "APPENDS", "ADDITEMS", "READONLY_BUFFER")


@dataclass(eq=False)
class NotedCall:
    """An import (`name`), or a call of one with `arguments` whose result was then given `state` and `items`."""

    name: str
    arguments: Any = ()
    state: Any = None
    items: list[Any] = field(default_factory=list)  # keys and values in turn
    payload: Any = None  # what joblib wrote after it


class Allowance:
    """The work that one file may still cause. A pickle can refer to its own parts, and so unfold without end."""

    def __init__(self) -> None:
        self._instructions, self._bytes = _MOST_INSTRUCTIONS, 2 * MAX_FILE_BYTES

    def spend(self, instructions: int = 0, size: int = 0) -> None:
        self._instructions -= instructions
        self._bytes -= size
        if self._instructions < 0:
            raise AesopError(f"its pickle has more than {_MOST_INSTRUCTIONS:,} instructions")
        if self._bytes < 0:
            raise AesopError(f"it unpacks to more than the limit of {MAX_FILE_BYTES >> 20:,} MB")


class PickleWalker:
    """Walks the pickles that lie one after another in `content`."""

    def __init__(self, content: bytes, allowance: Allowance) -> None:
        self._content, self._file, self._allowance = memoryview(content), BytesIO(content), allowance
        self.stored: list[NotedCall] = []  # the references to data outside the pickles

    def take(self, size: int) -> memoryview:
        """The next bytes, which are no part of a pickle."""
        start = self._file.tell()
        if not 0 <= size <= len(self._content) - start:
            raise ValueError("an array runs past the end")
        self._file.seek(start + size)
        return self._content[start : start + size]

    def walk(self, nesting: int = 0) -> Any:
        """The next pickle's value. A dictionary is a `NotedCall` too, since its keys may be."""
        stack: list[Any] = []
        marks: list[int] = []
        memo: dict[Any, Any] = {}
        for opcode, argument, _ in pickletools.genops(self._file):
            name = opcode.name
            self._allowance.spend(instructions=1)
            if name == "MARK":
                marks.append(len(stack))
            elif name == "MEMOIZE" or name.endswith("PUT"):
                memo[len(memo) if argument is None else argument] = stack[-1]
            elif name.endswith("GET"):
                stack.append(memo[argument])
            elif name not in ("PROTO", "FRAME"):
                first = marks.pop() if pickletools.markobject in opcode.stack_before else len(stack)
                # The operands that lie below the mark, or all of them where the instruction uses none.
                first -= [*opcode.stack_before, pickletools.markobject].index(pickletools.markobject)
                if first < 0:
                    raise ValueError(f"{name} lacks its operands")
                stack[first:] = [] if name.startswith("POP") else [_result(name, argument, stack[first:])]
                if name == "BINPERSID":
                    self.stored.append(stack[-1])
                elif name == "BUILD" and stack[-1].name == "NumpyArrayWrapper":
                    stack[-1].payload = self._joblib_payload(stack[-1].state, nesting)
        return stack.pop()

    def _joblib_payload(self, state: NotedCall, nesting: int) -> Any:
        """joblib breaks off its pickle after each array's description, to write the array itself."""
        described = dict(zip(state.items[::2], state.items[1::2], strict=True))
        dtype, shape = noted_dtype(described["dtype"]), [int(size) for size in described["shape"]]
        if dtype.hasobject:
            if nesting > _DEEPEST_NESTING:
                raise ValueError("its arrays are nested too deeply")
            return self.walk(nesting + 1)
        if described.get("numpy_array_alignment_bytes"):
            self.take(self.take(1)[0])
        values = np.frombuffer(self.take(math.prod(shape) * dtype.itemsize), dtype)
        return values.reshape(shape, order=described["order"])


def noted_dtype(call: NotedCall) -> np.dtype[Any]:
    code, order = call.arguments[0], call.state[1]
    if not re.fullmatch(r"[<>|=][biufcmMOSUV]\d{1,8}", order + code):
        raise ValueError("an array has no known type")
    return np.dtype(object if code[0] == "O" else order + code)


def _result(name: str, argument: Any, operands: list[Any]) -> Any:
    """What an instruction leaves on the stack."""
    if name in _CONSTANTS or any(part in name for part in _LITERALS):
        return _CONSTANTS.get(name, argument)
    if "TUPLE" in name or "LIST" in name or name in ("EMPTY_SET", "FROZENSET"):
        return operands
    if name in ("EMPTY_DICT", "DICT"):
        return NotedCall("dict", items=operands)
    if name in ("GLOBAL", "STACK_GLOBAL"):
        return NotedCall(argument.rpartition(" ")[2] if argument else operands[1] + "")
    if name in ("REDUCE", "NEWOBJ", "NEWOBJ_EX"):
        return NotedCall(operands[0].name, operands[1])
    if name == "BINPERSID":
        return NotedCall("persistent_load", operands[0])
    if name not in _CHANGES:
        raise AesopError(f"its pickle uses {name}, which saved arrays never do, and pickles are never run")
    target, *rest = operands
    if name == "BUILD":
        target.state = rest[0]
    elif name.startswith("SETITEM"):
        target.items.extend(rest)
    elif isinstance(target, list):
        target.extend(rest)
    return target
