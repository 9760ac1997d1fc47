"""The paper's claims, each with the figures that test it."""

from aesop.research.claims.verdicts import Claim, Comparison

INTENSITIES = (0.5, 0.75, 1.0, 1.25, 1.5)
ACTOR_MOVED = "actor moved by the camera prompt (m)"
_SAME_QUALITY = 1.25

_FRAMING = {"r-FPD": ("r-FPD", ".2f"), "out": ("Out", ".1%")}
_CAMERA = _FRAMING | {"FDC": ("FDC", ".1f"), "CLaTr score": ("CLaTr", ".1f"), "caption F1": ("Caption F1", ".2f")}
_ACCURACY = "direction accuracy"
_DIRECTION = {_ACCURACY: ("Direction", ".1%")}
_ERRORS = {
    "ADE (m)": ("ADE (m)", ".3f"),
    "rotation error (°)": ("Rotation (°)", ".2f"),
    "r-FPD": ("r-FPD", ".3f"),
    "FDC": ("FDC", ".1f"),
    "human MPJPE (m)": ("MPJPE (m)", ".3f"),
}
_PHASES = {"base": "No continuation", "matched": "Matched control", "dpa": "Direction pairs"}
_ARMS = ("original", "reversed")
_JOINT, _AT_1 = "method, joint", "method at 1"

COMPARISONS = {
    "reconstruction": Comparison(
        "Reconstruction",
        {"asymmetric": "Asymmetric (the method)", "symmetric": "Symmetric (coupled)"},
        _ERRORS,
        [Claim("Asymmetric autoencoders reconstruct better", each, "asymmetric", "symmetric") for each in _ERRORS],
    ),
    "given": Comparison(
        "A camera for a given human",
        {
            "references": "The references",
            _AT_1: "The method",
            "method, wrong caption": "– told another caption",
            "method, wrong actor": "– shown another actor",
            "root only": "Root only",
        },
        _CAMERA | _DIRECTION,
        [
            Claim("The method follows its caption", "CLaTr score", _AT_1, "method, wrong caption", higher=True),
            Claim("The method watches its actor", "out", _AT_1, "method, wrong actor"),
            *(Claim("It beats the root-only rival", each, _AT_1, "root only") for each in ("r-FPD", "FDC")),
        ],
    ),
    "joint": Comparison(
        "Both from text",
        {_JOINT: "The method", "root only, joint": "Root only", "coupled, joint": "Coupled"},
        _CAMERA | {"FD-TMR": ("FD-TMR", ".1f"), ACTOR_MOVED: ("Actor moved (m)", ".3f")},
        [
            *(
                Claim(f"It beats the {rival} rival", each, _JOINT, f"{name}, joint")
                for rival, name in (("root-only", "root only"), ("coupled", "coupled"))
                for each in ("r-FPD", "FDC")
            ),
            Claim("Its actors are better than the coupled rival's", "FD-TMR", _JOINT, "coupled, joint"),
            Claim("The camera prompt leaves the actor alone", ACTOR_MOVED, _JOINT, "coupled, joint"),
        ],
    ),
    "direction": Comparison(
        "Direction pairs",
        {f"{phase}, {arm}": f"{label}, {arm} caption" for arm in _ARMS for phase, label in _PHASES.items()},
        _DIRECTION | {"out": _FRAMING["out"]},
        [
            Claim(f"Pairs beat the matched control, {arm} caption", _ACCURACY, f"dpa, {arm}", f"matched, {arm}", True)
            for arm in _ARMS
        ],
    ),
    "intensity": Comparison(
        "Intensity",
        {f"method at {a:g}": f"At {a:g}" for a in INTENSITIES},
        {
            "path length (m)": ("Path (m)", ".2f"),
            "net displacement (m)": ("Displacement (m)", ".2f"),
            "path length has not fallen": ("Path has not fallen", ".0%"),
            "FDC": _CAMERA["FDC"],
        }
        | _FRAMING,
        [
            Claim("Travel rises from 0.5 to 1", "path length (m)", _AT_1, "method at 0.5", higher=True),
            Claim("Travel rises from 1 to 1.5", "path length (m)", "method at 1.5", _AT_1, higher=True),
            *(
                Claim(f"Quality holds at {a:g}", each, f"method at {a:g}", _AT_1, slack=_SAME_QUALITY)
                for a in (0.5, 1.5)
                for each in _FRAMING
            ),
        ],
    ),
}
