"""The page's fields: numbers from their text, and errors that call them what the page does."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from aesop.errors import AesopError
from aesop.io.readers.mapper.sides import SIDES
from aesop.io.readers.up_axis import AXES
from aesop.io.readers.world import UNITS
from aesop.spec.limits import check_range


@dataclass(frozen=True)
class OptionField:
    """How the page offers an option of `read_motion`."""

    name: str
    label: str
    hint: str = "auto"
    values: Sequence[str] = ()
    is_open: bool = True  # takes more than `values` and the file's own alternatives
    is_number: bool = False
    is_rare: bool = False  # shown only for a file that has a use for it


OPTION_FIELDS = (
    OptionField("start", "Start", "seconds", is_number=True),
    OptionField("end", "End", "seconds", is_number=True),
    OptionField("clip", "Clip", is_rare=True),
    OptionField("source_fps", "Rate", is_number=True),
    OptionField("up", "Up", values=tuple(AXES), is_open=False),
    OptionField("unit", "Unit", values=tuple(UNITS)),
    OptionField("sides", "Sides", values=SIDES, is_open=False, is_rare=True),
    OptionField("layout", "Layout", is_rare=True),
    OptionField("actor", "Actor", "all", is_rare=True),
)
_FLAG_FIELDS = {f"--{each.name.replace('_', '-')}": (f"options.{each.name}", each.label) for each in OPTION_FIELDS} | {
    "--names": ("names", "Names"),
    "--lens": ("lens", "Lens"),
    "--seconds": ("seconds", "Seconds"),
    "--seed": ("seed", "Seed"),
    "--pace": ("pace", "Pace"),
    "--intensity": ("intensity", "Intensity"),
    "--aspect": ("aspect", "Aspect"),
    "--camera-only": ("", "Camera only"),
    "--space source": ("", "Source space"),
    "--joint-map": ("", "`aesop view FILE --joint-map MAP`"),  # the page has no field for it
}
# The first two branches pass over the user's own words, which a message quotes.
_FLAG = re.compile(rf"""(?<!\w)'[^']*'|"[^"]*"|(?<!\S)({"|".join(_FLAG_FIELDS)})(?![\w-])(=?)""")
_NEXT_KEYS = ("0", "00", "5", ".5")


class FieldError(AesopError):
    """`fields` are paths in the work. The text in one `is_unfinished` if more typing could put it right."""

    def __init__(self, message: str, *fields: str, is_unfinished: bool = False) -> None:
        super().__init__(message)
        self.fields, self.is_unfinished = fields, is_unfinished

    @classmethod
    def of(cls, error: Exception, options: Mapping[str, str] | None = None) -> "FieldError":
        """The error, about the fields of the flags that it names. `options` are the reading options as typed."""
        if isinstance(error, FieldError):
            return error
        named = [field for flag, _ in _FLAG.findall(str(error)) if flag and (field := _FLAG_FIELDS[flag][0])]
        is_unfinished = any(
            _may_grow(name, text) for name, text in (options or {}).items() if f"options.{name}" in named
        )
        return cls(without_flags(str(error)), *named, is_unfinished=is_unfinished)


def without_flags(message: str) -> str:
    """With the page's name for each flag."""
    return _FLAG.sub(lambda found: _FLAG_FIELDS[found[1]][1] + " " * len(found[2]) if found[1] else found[0], message)


@contextmanager
def about(field: str, prefix: str = "") -> Iterator[None]:
    """Lay the block's errors at one field."""
    try:
        yield
    except AesopError as error:
        raise FieldError(f"{prefix}{error}", field) from None


def number(text: str, field: str, label: str, limit: str | None = None) -> Any:
    """The number in a field, within the range that `limit` names."""
    try:
        return _checked(text, limit)
    except AesopError as error:
        cause = str(error).removeprefix(limit or "").rpartition(", not ")[0]
        is_unfinished = any(_is_valid(text + keys, limit) for keys in _NEXT_KEYS)
        wrong = f", not {text.strip()}" if text.strip() else ""
        raise FieldError(f"{label}{cause}{wrong}", field, is_unfinished=is_unfinished) from None


def as_text(value: object) -> str:
    """A value as a field holds it."""
    return "" if value is None else str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _may_grow(option: str, text: str) -> bool:
    """An End of "1" may be refused on the way to "12", and a Unit of "c" on the way to "cm"."""
    if option == "unit":
        return not text.strip("0.") or any(unit.startswith(text) for unit in UNITS)
    return option in ("end", "source_fps")


def _checked(text: str, limit: str | None) -> float:
    value: Any = text
    for kind in (float, int):
        with suppress(ValueError):
            value = kind(text.replace(",", "."))
    if limit:
        check_range(limit, value)
    elif isinstance(value, str):
        raise AesopError(f" must be a number, not {text}")
    return value


def _is_valid(text: str, limit: str | None) -> bool:
    try:
        _checked(text, limit)
    except AesopError:
        return False
    return True
