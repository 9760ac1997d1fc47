"""The paper's claims as comparisons of figures, and the table that says which held."""

from dataclasses import dataclass

from aesop.research.evaluation.figures import Figures
from aesop.research.markdown import markdown
from aesop.storage.versions import StoredFormat

FORMAT = StoredFormat("aesop-claims")


@dataclass(frozen=True)
class Claim:
    """That `measure` is lower for `ours` than for `theirs`; or higher; or at most `slack` times as high."""

    words: str
    measure: str
    ours: str
    theirs: str
    higher: bool = False
    slack: float | None = None

    def verdict(self, figures: Figures) -> str:
        """A difference counts only if it is more than the two spreads over the seeds."""
        ours, theirs = (figures.get(name, {}).get(self.measure) for name in (self.ours, self.theirs))
        if not (ours and theirs):
            return "not measured"
        if self.slack:
            return "held" if ours["value"] <= self.slack * theirs["value"] else "not held"
        lead = (ours["value"] - theirs["value"]) * (1 if self.higher else -1)
        return "held" if lead > ours.get("spread", 0) + theirs.get("spread", 0) else "not held"


_RECONSTRUCTS, _GIVEN = "Asymmetric autoencoders reconstruct better", "Given a human, it beats the root-only rival"
_DIRECTION, _QUALITY = "Direction pairs beat the matched control", "Quality holds along the dial"
_SAME_QUALITY = 1.25
CLAIMS = (
    *(
        Claim(_RECONSTRUCTS, measure, "asymmetric", "symmetric")
        for measure in ("ADE (m)", "rotation error (°)", "r-FPD", "FDC", "human MPJPE (m)")
    ),
    *(Claim(_GIVEN, measure, "method at 1", "root only") for measure in ("r-FPD", "FDC")),
    *(
        Claim(f"From text alone, it beats the {rival} rival", measure, "method, joint", f"{name}, joint")
        for rival, name in (("coupled", "coupled"), ("root-only", "root only"))
        for measure in ("r-FPD", "FDC")
    ),
    Claim(
        "The camera prompt leaves the actor alone",
        "actor moved by the camera prompt (m)",
        "method, joint",
        "coupled, joint",
    ),
    *(
        Claim(_DIRECTION, "direction accuracy", f"dpa, {arm}", f"matched, {arm}", True)
        for arm in ("original", "reversed")
    ),
    Claim("Travel rises with intensity", "path length (m)", "method at 1", "method at 0.5", True),
    Claim("Travel rises with intensity", "path length (m)", "method at 1.5", "method at 1", True),
    *(
        Claim(_QUALITY, measure, f"method at {a:g}", "method at 1", slack=_SAME_QUALITY)
        for measure in ("r-FPD", "out")
        for a in (0.5, 1.5)
    ),
)


def claims_table(figures: Figures) -> str:
    def shown(name: str, measure: str) -> str:
        found = figures.get(name, {}).get(measure)
        spread = f" ± {found['spread']:.2g}" if found and "spread" in found else ""
        return f"{name}: {found['value']:.3g}{spread}" if found else ""

    rows = [
        [
            each.words,
            each.measure,
            *(shown(name, each.measure) for name in (each.ours, each.theirs)),
            each.verdict(figures),
        ]
        for each in CLAIMS
    ]
    return markdown([["Claim", "Measure", "For", "Against", "Verdict"], *rows])
