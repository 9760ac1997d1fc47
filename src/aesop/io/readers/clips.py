"""Picks one of a file's clips or actors."""

from collections.abc import Sequence

from aesop.errors import AesopError

_LISTED = 12


def choose_clip(names: Sequence[str], wanted: str | None) -> int:
    return 0 if wanted is None else find_named(names, wanted, "clip")


def other_clips(names: Sequence[str], wanted: str | None) -> list[str]:
    """A note, if the first of several clips is read because none was asked for."""
    is_unasked = wanted is None and len(names) > 1
    return [f"it holds {len(names):,} clips, and the first is read; --clip picks another"] if is_unasked else []


def find_named(names: Sequence[str], wanted: str, what: str) -> int:
    """The one with this name, or else this number, or else the only one whose name contains it."""
    if wanted in names:
        return names.index(wanted)
    if wanted in (numbers := [str(number) for number in range(len(names))]):
        return numbers.index(wanted)
    plain, wanted_plain = [name.casefold() for name in names], wanted.strip().casefold()
    if wanted_plain in plain:
        return plain.index(wanted_plain)
    matches = [index for index, name in enumerate(plain) if wanted_plain in name and not wanted_plain.isdigit()]
    if len(matches) == 1:
        return matches[0]
    raise AesopError(f"--{what} {wanted!r} matches {'several' if matches else 'none'} of its {what}s: {listing(names)}")


def listing(names: Sequence[str]) -> str:
    listed = ", ".join(f"{index} {name[:40]!r}" if name else str(index) for index, name in enumerate(names[:_LISTED]))
    return listed + (", …" if len(names) > _LISTED else "")
