"""Which measures each table shows, and the project's target for each."""

from aesop.research.evaluation.cases import PROMPTS
from aesop.research.evaluation.figures import Measure, Table
from aesop.research.evaluation.statistics import PRDC


def _in(section: str, *rows: tuple[str, ...]) -> list[Measure]:
    """Each row is a label, a measure's name, a style and any targets."""
    return [Measure(label, section, *rest) for label, *rest in rows]


def _embedded(section: str) -> list[Measure]:
    prdc = ((name.capitalize(), name, ".2f") for name in PRDC)
    return _in(section, ("FDC", "FDC", ".2f"), ("CLaTr", "CLaTr score", ".1f"), *prdc)


def _geometric(section: str) -> list[Measure]:
    return _in(
        section,
        ("Caption F1", "caption F1", ".3f"),
        ("Steady F1", "caption F1, no follow or shake", ".3f"),
        ("Move F1", "move F1", ".3f"),
        ("Direction", "direction accuracy", ".1%"),
        ("r-FPD", "r-FPD", ".3f"),
        ("Out", "out", ".2%"),
        ("ADE (m)", "ADE (m)", ".2f"),
        ("FDE (m)", "FDE (m)", ".2f"),
        ("Rotation (°)", "rotation error (°)", ".1f"),
        ("Aligned rotation (°)", "rotation error, actors aligned (°)", ".1f"),
    )


_OUT = ("Out", "out", ".2%", "≤0.5%", "≤3%")
_HEAD_LOST = ("Head lost", "head lost", ".1%", "≤2%")
_JERK = ("Jerk (m/s³)", "jerk (m/s³)", ".2f", "≤8")
_JITTER = ("Aim jitter (°/s²)", "aim jitter (°/s²)", ".1f", "≤30")
_COLLISION = ("Shots with a collision", "collision", ".1%", "0%")
_HIDDEN = ("Eyes hidden", "eyes hidden", ".2%", "≤2%")
_EYES = ("Eyes in frame", "eyes in frame", ".2%", "≥99.5%", "≥98%")
_EYE_LINE = ("Eyes on the eye line", "eye line", ".1%", "≥90%", "≥85%")
_WHOLE = ("Full shots whole", "whole", ".1%", "≥99%")
_SIZE = ("Size as asked", "granted: size", ".1%")

TABLES = {
    "exact": Table("Exact directions", _in(
        "exact",
        *((f"{kind.capitalize()} met", f"met: {kind}", ".1%", "≥95%")
          for kind in ("amounts", "times", "events", "named moves")),
        ("Misleading wording met", "met: other wording", ".1%"),
        ("No move at intensity 0", "met: intensity 0", ".1%", "100%"),
        ("Silently wrong", "silently wrong", ".1%", "≤3%"),
        ("Good English refused", "refused", ".1%", "≤1%"),
        ("A note, though all was met", "a note, though all was met", ".1%"),
        ("Gibberish and other languages refused", "gibberish and other languages refused", ".1%", "100%"),
    )),
    "real-shots": Table("Descriptions of real shots", _in(
        "real-shots",
        ("Labelled moves made", "granted: move", ".1%", "≥94%"),
        ("Labelled size", "granted: size", ".1%", "≥85%"),
        ("Labelled angle", "granted: angle", ".1%", "≥90%"),
        ("Refused", "refused", ".1%"),
    )),
    "framing": Table("Framing lively motions", _in(
        "framing",
        _EYES, _EYE_LINE, (*_SIZE, "≥90%", "≥80%"), _WHOLE,
        ("Following from behind", "follow", ".1%", "≥90%"),
        ("Leading from ahead", "lead", ".1%", "≥90%"),
        ("Tracking alongside", "alongside", ".1%"),
        ("A static shot is still", "static stays still", ".0%", "100%"),
        _OUT, _JERK, _JITTER,
    )),
    "two-actors": Table("Two actors", _in(
        "two-actors",
        *((f"{kind.capitalize()} met", f"met: {kind}", ".1%", "≥95%")
          for kind in ("two-shot", "over the shoulder", "single", "point of view")),
        ("Pans, orbits and reverses met", "met: other", ".1%"),
        ("Silently wrong", "silently wrong", ".1%"),
        _HIDDEN, _COLLISION, _JERK,
    )),
    "sets": Table("In a set", _in(
        "sets",
        _COLLISION, _HIDDEN,
        ("Move as asked", "granted: move", ".1%", "≥85%"), (*_SIZE, "≥85%"),
        ("No shot was possible", "refused", ".1%"),
        ("Silently wrong", "silently wrong", ".1%"),
        _JERK,
    )),
    "coverage": Table("Coverage", _in(
        "coverage",
        ("Jump cuts", "jump cuts", ".1%", "0%"),
        ("Cuts that cross the line", "line crossed", ".1%", "0%"),
        ("Cuts within a frame of the beat", "on the beat", ".1%", "100%"),
        ("Median shot (s)", "median shot (s)", ".1f", "2 to 5"),
        ("Shots under 0.7 s", "too short", ".1%", "0%"),
        ("Three sizes or more in 30 s", "three sizes in 30 s", ".1%", "100%"),
        ("Kicks, jumps and falls seen whole", "events whole", ".1%", "≥95%"),
        _EYES, _EYE_LINE,
        ("Size as chosen", "size as asked", ".1%", "≥90%"),
        ("Full shots whole", "full shots whole", ".1%", "≥99%"),
        _HIDDEN,
        ("Shots with a collision", "collisions", ".1%", "0%"),
        ("Jerk (m/s³)", "jerk", ".2f", "≤8"),
        ("Its shot list makes the same edit", "same from its shot list", ".0%", "100%"),
        ("Scenes refused", "refused", ".1%"),
    )),
    "directing": Table("Directing", _in(
        "directing",
        ("A long take makes its move", "long take: move made", ".0%"),
        ("A beat with a move is obeyed", "beats of moves: beat obeyed", ".1%", "≥90%"),
        ("A beat of any kind is obeyed", "beats of any kind: beat obeyed", ".1%", "≥90%"),
        ("A beat's dial: factor of its travel", "beat dial: median factor of its own travel", ".2f", "≥1.9"),
        ("The other beats stay within 10%", "beat dial: another's travel stays within 10%", ".1%", "100%"),
        ("Pins met within 1 cm and 0.5°", "pins: met within 1 cm and 0.5°", ".0%", "100%"),
        ("A pin's lens met", "pins: lens met", ".0%", "100%"),
        ("Kept frames unchanged", "kept part: unchanged", ".0%", "100%"),
        ("The other frames make their move", "kept part: the rest makes its move", ".1%"),
        ("A fixed lens is held", "fixed lens: held", ".0%", "100%"),
        ("A stream makes its move", "stream of moves: move made", ".1%"),
        ("Two takes are over 0.25 m apart", "takes: two of eight are over 0.25 m apart", ".1%"),
        ("Out, in a long take", "long take: out", ".2%", "≤0.5%"),
        ("Out, in a stream", "stream of any kind: out", ".2%", "≤2%"),
        ("Acceleration stays under 20 m/s²", "acceleration stays under 20 m/s²", ".1%", "100%"),
        ("Acceleration at joins (m/s²)", "mean acceleration at joins (m/s²)", ".2f"),
        ("Acceleration between them (m/s²)", "mean acceleration elsewhere (m/s²)", ".2f"),
    )),
    "choosing": Table("What the flow chooses", _in(
        "choosing",
        ("Cost", "cost", ".3f"),
        ("Cheaper than the rule's best of two", "cheaper than rule, best of two", ".1%", "≥70%"),
        ("Cheaper than the rule's first", "cheaper than rule, once", ".1%"),
        ("Gap closed to the slow search", "gap closed", ".0%", "≥50%"),
    ), True),
    "takes": Table("Variety and composition", _in(
        "choosing",
        ("Sizes among eight takes", "median sizes of eight takes", ".1f", "≥3"),
        ("Their longest lens over their shortest", "median lens factor of eight takes", ".1f", "≥2"),
        ("Their range of heights (m)", "median heights (m) of eight takes", ".2f", "≥0.6"),
        ("Sets of eight that reach all three", "eight takes span enough", ".0%"),
        ("Headroom: distance from AVA's", "headroom from AVA's", ".3f"),
        ("Placement: distance from AVA's", "placement from AVA's", ".3f"),
    )),
    "prompts": Table("Moves and the dial", [
        *_in(
            "prompts",
            ("Move made", "move made", ".1%", "≥90%"),
            ("Unasked move", "unasked move", ".1%", "≤10%"),
            ("Sizes, views, angles and the like", "vocabulary", ".1%", "≥85%"),
            _OUT, _HEAD_LOST, _JERK, _JITTER,
        ),
        *_in(
            "described",
            ("Descriptions: labelled moves made", "labelled moves made", ".1%"),
            ("Descriptions: ruled-out moves made", "ruled-out moves made", ".1%"),
        ),
        *_in("variety", ("Median spread of eight seeds (°)", "median spread of eight seeds (°)", ".0f")),
        *_in("direction", ("The right way, also reversed", "direction accuracy, shots", ".1%", "≥95%", "≥95%")),
        *_in(
            "intensity",
            ("The move's path never falls", "path never falls", ".1%", "≥97%", "≥97%"),
            *((f"Dial error at {a}", f"median dial error at {a}", ".3f", "≤0.1", "≤0.1") for a in (0.5, 1.5)),
            ("A static shot is still at any intensity", "static stays still", ".0%", "100%"),
            ("Out, tracking at any intensity", "out, tracking at any intensity", ".1%", "≤0.5%"),
        ),
    ]),
    "actors": Table("Generated actors", _in(
        "joint",
        *((f"Performed: {action}", f"action performed: {action}", ".0%", "≥90%") for action in PROMPTS["actions"]),
        *((f"Foot slide: {action}", f"supporting foot's slide over real: {action}", ".2f", "≤1.5")
          for action in ("walk", "run", "dance")),
        ("The camera's move made", "move made", ".1%", "≥90%"),
        _OUT,
    )),
    "evaluators": Table("Retrieval of the true caption among 32", [
        *_in("given-task", *((f"Camera, top {top}", f"camera retrieval, top {top}", ".1%") for top in (1, 3))),
        *_in("joint-task", *((f"Motion, top {top}", f"motion retrieval, top {top}", ".1%") for top in (1, 3))),
    ], True),
    "reconstruction": Table("Errors of the autoencoders", _in(
        "reconstruction",
        ("Camera position (m)", "camera position error (m)", ".3f"),
        ("Camera rotation (°)", "camera rotation error (°)", ".2f"),
        ("Camera velocity (m/s)", "camera velocity error (m/s)", ".3f"),
        ("Camera jerk (m/s³)", "camera jerk error (m/s³)", ".2f"),
        ("Human MPJPE (m)", "human MPJPE (m)", ".3f"),
        ("Human MPJPE, root-aligned (m)", "human MPJPE, root-aligned (m)", ".3f"),
        ("Human root (m)", "human root error (m)", ".3f"),
        ("Human velocity (m/s)", "human velocity error (m/s)", ".3f"),
    )),
    "given-embedded": Table("Given human: by the evaluator", _embedded("given-task"), True),
    "given-geometric": Table("Given human: by geometry", _geometric("given-task"), True),
    "joint-embedded": Table("Joint: the camera, by the evaluator", _embedded("joint-task"), True),
    "joint-human": Table("Joint: the human, by the evaluator", _in(
        "joint-task",
        ("FD-TMR", "FD-TMR", ".2f"),
        ("TMR", "TMR score", ".1f"),
        *((name.capitalize(), f"human {name}", ".2f") for name in PRDC),
    ), True),
    "joint-geometric": Table("Joint: by geometry", _geometric("joint-task"), True),
    "sweep": Table("Intensity sweep", _in(
        "sweep",
        *((f"{name.capitalize()} at {a} (m)", f"{name} at {a} (m)", ".2f")
          for name in ("path length", "net displacement") for a in (0.5, 1, 1.5)),
        *((f"{name.capitalize()} never falls{subset}", f"{name} never falls{subset}", ".1%")
          for name in ("path", "net displacement") for subset in ("", ", moving references")),
        ("The move's path, without the follow, never falls", "path of the move never falls", ".1%"),
    )),
}  # fmt: skip
