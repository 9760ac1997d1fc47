"""Picks one of a file's clips."""

from collections.abc import Sequence

from aesop.errors import AesopError

_LISTED = 12


def find_clip(names: Sequence[str], wanted: str) -> int:
    """The clip with this name, or else this number, or else the only one whose name contains it."""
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
    listing = ", ".join(f"{index} {name[:40]!r}" if name else str(index) for index, name in enumerate(names[:_LISTED]))
    raise AesopError(
        f"--clip {wanted!r} matches {'several' if matches else 'none'} of its clips: {listing}"
        + (", …" if len(names) > _LISTED else "")
    )
