"""Gives actors their names."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase

from aesop.errors import AesopError
from aesop.geometry.body.motion import Motion


def named(actors: Sequence[Motion], names: Sequence[str]) -> list[Motion]:
    """The first actors with these names. A file's name for one is dropped if it is ambiguous."""
    given = [name.strip() for name in ([names] if isinstance(names, str) else names)]
    if len(given) > len(actors):
        raise AesopError(f"{len(given)} names are given for {len(actors)} actor(s)")
    wanted = [*given, *(actor.name for actor in actors[len(given) :])]
    callings = [{name.casefold(), letter} for name, letter in zip(wanted, ascii_lowercase, strict=False)]
    for index in reversed(range(len(actors))):
        if wanted[index] and sum(wanted[index].casefold() in each for each in callings) > 1:
            if index < len(given):
                raise AesopError(f"the name {wanted[index]!r} would mean two actors, who also answer to A, B, C…")
            if wanted[index].casefold() in map(str.casefold, given):
                callings[index] = {ascii_lowercase[index]}
            wanted[index] = ""
    return [replace(actor, name=name) for actor, name in zip(actors, wanted, strict=True)]
