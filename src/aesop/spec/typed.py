"""Frozen dataclasses that check their fields against their annotations, and go to and from JSON values."""

import math
from collections.abc import Callable
from dataclasses import fields
from functools import cache, partial
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Self, Union, get_args, get_origin, get_type_hints

from aesop.errors import AesopError


class Typed:
    """A field takes a value of its type, a dict for a `Typed` and a list for a tuple. `Annotated` gives a range."""

    def __post_init__(self) -> None:
        for name, kind in _hints(type(self)).items():
            value = getattr(self, name)
            if value is getattr(type(self), name, _UNFIT):  # its default
                continue
            checked = _as(kind, value)
            if checked is _UNFIT:
                raise AesopError(f"{type(self).__name__}.{name} must be {_in_words(kind)}, not {value!r:.60}")
            object.__setattr__(self, name, checked)

    def to_dict(self) -> dict[str, Any]:
        """JSON values, without the fields that have their default."""
        given = {each.name: (getattr(self, each.name), each.default) for each in fields(self)}  # type: ignore[arg-type]
        return {name: _plain(value) for name, (value, default) in given.items() if value != default}

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> Self:
        if unknown := values.keys() - _hints(cls).keys():
            raise AesopError(f"{cls.__name__} has no {min(unknown)!r}; it has {', '.join(_hints(cls))}")
        try:
            return cls(**values)
        except TypeError:
            raise AesopError(f"{cls.__name__} needs its {next(iter(_hints(cls)))!r}") from None


_UNFIT = object()


_hints: Callable[[type], dict[str, Any]] = cache(partial(get_type_hints, include_extras=True))


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return value.to_dict() if isinstance(value, Typed) else value


def _as(kind: Any, value: Any) -> Any:
    """`value` as a `kind`, or `_UNFIT`."""
    origin, args = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        if value is None and NoneType in args:
            return None
        return next((found for each in args if (found := _as(each, value)) is not _UNFIT), _UNFIT)
    if origin is Literal:
        return value if isinstance(value, str) and value in args else _UNFIT
    if origin is Annotated:
        number = _as(args[0], value)
        return number if number is not _UNFIT and args[1] <= number <= args[2] else _UNFIT
    if origin is tuple:
        items = tuple(_as(args[0], each) for each in value) if isinstance(value, list | tuple) else (_UNFIT,)
        return _UNFIT if any(item is _UNFIT for item in items) else items
    if kind in (int, float):
        numeric = isinstance(value, Integral if kind is int else Real) and not isinstance(value, bool)
        return kind(value) if numeric and -math.inf < value < 1e300 else _UNFIT
    if issubclass(kind, Typed) and isinstance(value, dict):
        return kind.from_dict(value)
    return value if isinstance(value, kind) else _UNFIT


def _in_words(kind: Any) -> str:
    origin, args = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return " or ".join(_in_words(each) for each in args if each is not NoneType)
    if origin is Literal:
        return f"one of {', '.join(args)}"
    if origin is Annotated:
        return f"{_in_words(args[0])} from {args[1]:g} to {args[2]:g}"
    if origin is tuple:
        return f"a list, each {_in_words(args[0])}"
    return {str: "text", bool: "true or false", int: "a whole number", float: "a number"}.get(
        kind, f"a {kind.__name__}"
    )
