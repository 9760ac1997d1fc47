import runpy
import shutil
from pathlib import Path

import pytest

from aesop.research.claims.comparisons import COMPARISONS
from aesop.research.claims.verdicts import Claim

ROOT = Path(__file__).parents[2]


def figures(ours, theirs, spread=0.0):
    return {name: {"FDC": {"value": value, "spread": spread}} for name, value in (("a", ours), ("b", theirs))}


@pytest.mark.parametrize(
    ("options", "found", "verdict"),
    [
        ({}, figures(1, 2), "held"),
        ({}, figures(2, 1), "not held: the reverse"),
        ({}, figures(1, 2, spread=0.6), "not held: no difference"),
        ({}, figures(2, 1, spread=0.6), "not held: no difference"),
        ({"higher": True}, figures(2, 1), "held"),
        ({"slack": 1.25}, figures(1.2, 1), "held"),
        ({"slack": 1.25}, figures(1.3, 1), "not held"),
        ({}, {}, "not measured"),
    ],
)
def test_a_claim_holds_only_beyond_the_spread(options, found, verdict):
    assert Claim("It is better", "FDC", "a", "b", **options).verdict(found) == verdict


def test_a_comparison_shows_the_figures_that_its_claims_rest_on():
    for comparison in COMPARISONS.values():
        assert all({claim.ours, claim.theirs} <= comparison.contestants.keys() for claim in comparison.claims)
    found = {name: {"r-FPD": {"value": value}} for name, value in (("asymmetric", 0.1), ("symmetric", 0.3))}
    text = COMPARISONS["reconstruction"].render(found)
    (row,) = [line for line in text.splitlines() if " held " in line]
    assert "r-FPD" in row and text.index("0.100") < text.index("0.300") and text.count("not measured") == 4


def test_the_page_shows_the_stored_report(tmp_path):
    page = Path(shutil.copy(ROOT / "docs" / "claims.md", tmp_path))
    runpy.run_path(ROOT / "scripts" / "results.py")["write_claims"](page)
    assert page.read_bytes() == (ROOT / "docs" / "claims.md").read_bytes() and "not measured" not in page.read_text()
