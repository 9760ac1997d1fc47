import pytest

from aesop.research.claims.verdicts import CLAIMS, Claim, claims_table


def figures(ours, theirs, spread=0.0):
    return {name: {"FDC": {"value": value, "spread": spread}} for name, value in (("a", ours), ("b", theirs))}


@pytest.mark.parametrize(
    ("options", "found", "verdict"),
    [
        ({}, figures(1, 2), "held"),
        ({}, figures(2, 1), "not held"),
        ({}, figures(1, 2, spread=0.6), "not held"),
        ({"higher": True}, figures(2, 1), "held"),
        ({"slack": 1.25}, figures(1.2, 1), "held"),
        ({"slack": 1.25}, figures(1.3, 1), "not held"),
        ({}, {}, "not measured"),
    ],
)
def test_a_claim_holds_only_beyond_the_spread(options, found, verdict):
    assert Claim("It is better", "FDC", "a", "b", **options).verdict(found) == verdict


def test_the_table_gives_every_claim_its_figures():
    table = claims_table(
        {name: {"r-FPD": {"value": value}} for name, value in (("asymmetric", 0.1), ("symmetric", 0.3))}
    )
    (row,) = [line for line in table.splitlines() if " held " in line]
    assert "asymmetric: 0.1" in row and "symmetric: 0.3" in row and len(table.splitlines()) == len(CLAIMS) + 2
