"""Reads the data out of a pickle without running it.

A pickle is a program. This walks its instructions and builds plain values, but only notes each import and call that
it asks for. Arrays are then made from the noted shape, type and bytes; every other object stays a note.
"""

import pickletools
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array

_MOST_INSTRUCTIONS = 2_000_000
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}
_LITERALS = (
    "INT",
    "LONG",
    "FLOAT",
    "STRING",
    "UNICODE",
    "BYTE",
)  # parts of the names of those that push their argument


@dataclass(eq=False)
class _Note:
    """An import (`name`), or a call of one with `arguments` whose result was then given `state`."""

    name: str
    arguments: Any = None
    state: Any = None


def load_dictionary(content: bytes) -> dict[str, Any]:
    """The dictionary that `numpy.save` pickled, with its numeric arrays, numbers, strings and lists."""
    with _damage_named():
        held = _walk(content).state[-1]
        if len(held) == 1 and isinstance(held[0], dict):
            return {key: _revive(value) for key, value in held[0].items() if isinstance(key, str)}
    raise AesopError("it holds pickled objects, which are never run, and no dictionary of arrays")


def load_objects(content: bytes) -> Array:
    """The object array that `numpy.save` pickled, with None for whatever is not plain data."""
    with _damage_named():
        _, shape, _, _, held = _walk(content).state
        return np.fromiter(map(_revive, held), object, len(held)).reshape(shape)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except AesopError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise AesopError(f"its pickled content is cut or damaged ({error!s:.80})") from error


def _walk(content: bytes) -> Any:
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[Any, Any] = {}
    for count, (opcode, argument, _) in enumerate(pickletools.genops(content)):
        name = opcode.name
        if count > _MOST_INSTRUCTIONS:
            raise AesopError(f"its pickle has more than {_MOST_INSTRUCTIONS:,} instructions")
        if name == "MARK":
            marks.append(len(stack))
        elif name == "MEMOIZE" or name.endswith("PUT"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name.endswith("GET"):
            stack.append(memo[argument])
        elif name not in ("PROTO", "FRAME"):
            first = marks.pop() if pickletools.markobject in opcode.stack_before else len(stack)
            # The operands that lie below the mark, or all of them where the instruction uses none.
            before = [*opcode.stack_before, pickletools.markobject]
            first -= before.index(pickletools.markobject)
            if first < 0:
                raise ValueError(f"{name} lacks its operands")
            stack[first:] = [_result(name, argument, stack[first:])]
    return stack.pop()


def _result(name: str, argument: Any, operands: list[Any]) -> Any:
    """What an instruction leaves on the stack."""
    if name in _CONSTANTS or any(part in name for part in _LITERALS):
        return _CONSTANTS.get(name, argument)
    if "TUPLE" in name or "LIST" in name or name in ("EMPTY_SET", "FROZENSET"):
        return operands
    if name == "EMPTY_DICT":
        return {}
    if name in ("GLOBAL", "STACK_GLOBAL"):
        return _Note(argument.rpartition(" ")[2] if argument else operands[1])
    if name in ("REDUCE", "NEWOBJ", "NEWOBJ_EX"):
        return _Note(operands[0].name, operands[1])
    if name not in ("STOP", "BUILD", "SETITEM", "SETITEMS", "APPEND", "APPENDS", "ADDITEMS"):
        raise AesopError(f"its pickle uses {name}, which saved arrays never do, and pickles are never run")
    target, *rest = operands
    if name == "BUILD":
        target.state = rest[0]
    elif isinstance(target, dict):
        target.update((key, value) for key, value in zip(rest[::2], rest[1::2], strict=True) if isinstance(key, str))
    elif isinstance(target, list):
        target.extend(rest)
    return target


def _revive(value: Any) -> Any:
    if not isinstance(value, _Note):
        return value
    if value.name == "_reconstruct":
        _, shape, kind, is_fortran, content = value.state
    elif value.name == "scalar":
        shape, is_fortran, (kind, content) = (), False, value.arguments
    else:
        return None
    if not isinstance(content, bytes) or kind.arguments[0][0] not in "fiu":
        return None
    return np.frombuffer(content, kind.state[1] + kind.arguments[0]).reshape(shape, order="F" if is_fortran else "C")
