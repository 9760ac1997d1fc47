"""Which part of the body a keypoint's or a marker's name stands for."""

import re
from collections.abc import Sequence

from aesop.geometry.body import skeleton as sk

# For each part, ever rougher sets of points whose mean will do. Joint centres come before markers on the skin.
_SIDED = {
    "hip": ("hip|hjc|hipjc|hipjoint", "gtr?o?|troch?|ftc|(greater)?trochanter", "[ap]sis?|[fb]wt|i[ap]s"),
    "knee": ("knee|kjc|kneejc", "[lm]?knee?(lat|med|in|out)?|(lat|med)knee|f[lm]e|[lm]fc", "(thigh|shank).*"),
    "ankle": ("ankle|ajc|anklejc", "[lm]?ank(le)?(lat|med|in|out)?|(lat|med)ankle|[lm]mal|fal|tam", "heel?|calc"),
    "foot": ("(big)?toes?(tip)?|footindex", "smalltoe|toe(lat|med)|mt|fm|meta"),
    "shoulder": ("shoulder|sjc", "shou?|sh?ae|acr(om(ion|ium))?|shoulder(top|back)"),
    "elbow": ("elbow|ejc", "[lm]?elb(ow)?(lat|med|in|out)?|(lat|med)elbow|h[lm]e"),
    "wrist": ("wrist|wjc", "[lm]?wrist(lat|med|in|out)?|(lat|med)wrist|wr[abi]|[io]wr|radius|ulna|[ru]sp", "hand|fin"),
    "ear": ("ear",),
    "eye": ("eye",),
    "brow": ("fhd|headfront|ah",),
    "nape": ("bhd|headback|ph",),
}
_CENTRAL: dict[str, tuple[str, ...]] = {
    "pelvis": ("(mid|c)?hips?|pelvis",),
    "nose": ("nose",),
    "crown": ("head|tophead|headtop|top|vertex",),
}
WAIST_TIER = 2  # of the hip's: these markers are above the joint


def tiers_of(names: Sequence[str]) -> dict[str, list[list[int]]]:
    """For each part, such as "left_knee" or "nose", the numbers of the points in each of its sets."""
    if set(sk.JOINT_NAMES) <= set(names):
        return {name: [[names.index(name)]] for name in sk.JOINT_NAMES}
    plain = [re.sub("[^a-z]", "", name.rpartition(":")[2].lower()) for name in names]
    patterns = dict(_CENTRAL)
    for side in ("left", "right"):
        either = f"({side}|{side[0]})"
        for part, (first, *rough) in _SIDED.items():
            # OpenCap and Pose2Sim add "study" to the markers that they put on the skin, such as "r_knee_study".
            tiers = [first, *(f"({first}|{tier})(study)?" for tier in rough)]
            patterns[f"{side}_{part}"] = tuple(f"{either}({tier})|({tier}){either}" for tier in tiers)
    return {
        part: [[point for point, name in enumerate(plain) if name and re.fullmatch(tier, name)] for tier in tiers]
        for part, tiers in patterns.items()
    }
