import pytest

from aesop.research.evaluation.figures import Measure, Table, meets


@pytest.mark.parametrize(
    ("target", "met", "missed"),
    [
        ("≥99.5%", [0.995, 1], [0.9949]),
        ("≤8", [0, 8], [8.01]),
        ("2 to 5", [2, 5], [1.9, 5.1]),
        ("0%", [0], [0.0001]),
        ("100%", [1], [0.9999]),
    ],
)
def test_a_target_is_met_up_to_its_bound(target, met, missed):
    assert all(meets(value, target) for value in met) and not any(meets(value, target) for value in missed)


def test_the_first_maker_and_the_raw_flow_are_each_held_to_their_own_target():
    table = Table("Framing", [Measure("Size", "framing", "size", ".0%", "≥90%", "≥80%")])

    def makers(*values):
        figures = ({"framing": {"size": {"value": value, "n": 20}}} for value in values)
        return {"Ground truth": {}} | dict(zip(("Solved", "Raw", "Rules"), figures, strict=True))

    assert list(table.missed(makers(0.85, 0.85, 0.1))) == ["Size"]
    assert list(table.missed(makers(0.9, 0.75, 0.1))) == ["Size (raw)"]
    assert table.render(makers(0.9, 0.75, 0.1)).endswith(
        "| Size | 90%    | 75%, **missed** | 10%   | ≥90%; raw ≥80% | 20    |"
    )
