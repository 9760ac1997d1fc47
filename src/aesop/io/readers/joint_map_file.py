"""The user's own choice of joints, from a JSON file or a dictionary."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

from aesop.errors import AesopError
from aesop.geometry.body import skeleton as sk

JointMapLike = str | os.PathLike[str] | Mapping[str, str | int]

_MAX_BYTES = 1 << 20
_EXAMPLE = '{"left_wrist": "LeftHand", "head": 15}'


def load_joint_map(joint_map: JointMapLike) -> dict[int, str | int]:
    """From the number of each of the 22 joints that is mentioned to a source joint's name or number."""
    pairs = tuple(joint_map.items()) if isinstance(joint_map, Mapping) else _read_pairs(Path(joint_map))
    roles = {_plain(name): role for role, name in enumerate(sk.JOINT_NAMES)}
    chosen: dict[int, str | int] = {}
    for name, joint in pairs:
        role = roles.get(_plain(str(name)))
        if role is None:
            raise AesopError(
                f"the joint map's key {name!r:.60} is none of the 22 joints{_suggestion(str(name), sk.JOINT_NAMES)}; "
                f"a map looks like {_EXAMPLE}"
            )
        if isinstance(joint, bool) or not isinstance(joint, str | int):
            raise AesopError(f"the joint map gives {name} as {joint!r:.60}, which is not a joint's name or number")
        if chosen.setdefault(role, joint) != joint:
            raise AesopError(f"the joint map gives {name} twice")
    return chosen


def resolve_joint_map(chosen: Mapping[int, str | int], names: Sequence[str]) -> dict[int, int]:
    joints = {role: _find(joint, names) for role, joint in chosen.items()}
    for role, joint in joints.items():
        if (first := next(other for other in joints if joints[other] == joint)) != role:
            raise AesopError(f"the joint map gives one joint to {sk.JOINT_NAMES[first]} and {sk.JOINT_NAMES[role]}")
    return joints


def _read_pairs(path: Path) -> tuple[tuple[str, object], ...]:
    try:
        if not path.is_file() or path.stat().st_size > _MAX_BYTES:
            raise ValueError("there is no such file" if not path.exists() else "it is not a file of under 1 MB")
        pairs = json.loads(path.read_bytes(), object_pairs_hook=tuple)
    except (OSError, ValueError, RecursionError) as error:
        raise AesopError(f"{path}: cannot be read as a JSON joint map: {error}") from error
    if not isinstance(pairs, tuple):
        raise AesopError(f"{path}: a joint map is a JSON object such as {_EXAMPLE}")
    return pairs


def _find(joint: str | int, names: Sequence[str]) -> int:
    if isinstance(joint, str):
        matches = [index for index, name in enumerate(names) if name and name == joint]
        matches = matches or [index for index, name in enumerate(names) if name and _plain(name) == _plain(joint)]
        if len(matches) > 1:
            raise AesopError(f"joints {matches[0]} and {matches[1]} are both called {joint!r}: give the map a number")
        if matches:
            return matches[0]
        if not re.fullmatch(r"\s*[0-9]{1,9}\s*", joint):
            raise AesopError(f"it has no joint called {joint!r:.60}{_suggestion(joint, names)}")
    if not 0 <= int(joint) < len(names):
        raise AesopError(f"it has no joint {joint}: they are numbered from 0 to {len(names) - 1}")
    return int(joint)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def _suggestion(name: str, names: Iterable[str]) -> str:
    return "".join(f" (did you mean {match!r}?)" for match in get_close_matches(name[:200], list(names), n=1))
