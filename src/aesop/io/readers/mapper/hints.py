"""What a joint's name suggests. Names mislead, so these only tip a choice that the geometry leaves close."""

import re
import unicodedata

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[左右]")
_SIDES = {
    **dict.fromkeys(("l", "lf", "lt", "left", "links", "gauche", "izq", "izquierda", "izquierdo", "左"), 1),
    **dict.fromkeys(("r", "rt", "right", "rechts", "droit", "droite", "der", "derecha", "derecho", "右"), -1),
}
_ROLES = {
    "pelvis": r"hips?|pelvis",
    "hip": r"hip|thigh|up(per)?leg|femur",
    "knee": r"knee|shin|calf|(low(er)?)?leg|tibia",
    "ankle": r"ankle|foot",
    "foot": r"toes?(base|joint)?|ball",
    "shoulder": r"(up(per)?)?arm|shldr|shoulder|humerus",
    "elbow": r"elbow|(fore|low(er)?)arm|radius",
    "wrist": r"wrist|hand",
    "neck": r"neck",
    "head": r"head",
}
_HELPERS = {"ik", "pole", "target", "twist", "roll", "mch", "ctrl", "fk"}


def side(name: str) -> int:
    """+1 for a name that says left, −1 for right, else 0."""
    return next((_SIDES[word] for word in _words(name) if word in _SIDES), 0) or _glued_side(name)


def roles(name: str) -> set[str]:
    """The parts of the body that the end of a name suggests."""
    if is_helper(name):
        return set()
    ending = "".join(word for word in _words(name) if word not in _SIDES and word not in ("bend", "jnt", "bone"))
    return {role for role, pattern in _ROLES.items() if re.search(f"({pattern})$", ending)}


def is_helper(name: str) -> bool:
    """Whether it names a piece of rigging, such as a twist joint or a control."""
    return not _HELPERS.isdisjoint(_words(name))


def stem(name: str) -> str:
    """What a name shares with its twin on the other side, or nothing if it has no side."""
    words = _words(name)
    return " ".join(word for word in words if word not in _SIDES) if _SIDES.keys() & words else ""


def _words(name: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return [word.lower() for word in _WORD.findall(plain)]


def _glued_side(name: str) -> int:
    return ("left" in name.lower()) - ("right" in name.lower())
