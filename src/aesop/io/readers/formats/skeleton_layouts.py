"""The joint orders of skeletons that are stored as bare arrays, by their number of joints."""

from aesop.geometry.body import skeleton as sk

Layout = list[tuple[str, int]]  # each joint's name and parent

_SMPL_BODY = list(zip(sk.JOINT_NAMES, sk.PARENTS, strict=True))
_FINGERS = ("index", "middle", "pinky", "ring", "thumb")
_WRISTS = {"left": sk.LEFT_WRIST, "right": sk.RIGHT_WRIST}


def _chain(layout: Layout, parent: int, *names: str) -> int:
    """Append joints that each hang from the one before, and return the last."""
    for name in names:
        layout.append((name, parent))
        parent = len(layout) - 1
    return parent


def _smpl_with_fingers(*face: str) -> Layout:
    layout = _SMPL_BODY + [(name, sk.HEAD) for name in face]
    for side, wrist in _WRISTS.items():
        for finger in _FINGERS:
            _chain(layout, wrist, *(f"{side}_{finger}{number}" for number in (1, 2, 3)))
    return layout


def _soma(is_full: bool) -> Layout:
    """Kimodo's skeleton, in full or with only two tips to each hand."""
    layout: Layout = []
    chest = _chain(layout, -1, "Hips", "Spine1", "Spine2", "Chest")
    head = _chain(layout, chest, "Neck1", "Neck2", "Head")
    layout += [(name, head) for name in ["HeadEnd"] * is_full + ["Jaw", "LeftEye", "RightEye"]]
    fingers = {"Thumb": 3, "Index": 4, "Middle": 4, "Ring": 4, "Pinky": 4} if is_full else {"Thumb": 0, "Middle": 0}
    for side in ("Left", "Right"):
        hand = _chain(layout, chest, *(side + name for name in ("Shoulder", "Arm", "ForeArm", "Hand")))
        for finger, knuckles in fingers.items():
            _chain(layout, hand, *(f"{side}Hand{finger}{part}" for part in [*range(1, knuckles + 1), "End"]))
    for side in ("Left", "Right"):
        _chain(layout, 0, *(side + name for name in ["Leg", "Shin", "Foot", "ToeBase"] + ["ToeEnd"] * is_full))
    return layout


SKELETON_LAYOUTS = {
    len(layout): layout
    for layout in (
        _SMPL_BODY,
        _SMPL_BODY + [(f"{side}_palm", wrist) for side, wrist in _WRISTS.items()],
        _smpl_with_fingers(),
        _smpl_with_fingers("jaw", "left_eye", "right_eye"),
        _soma(is_full=False),
        _soma(is_full=True),
    )
}
