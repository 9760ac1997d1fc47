import csv
import random
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop.errors import AesopError
from aesop.research.reading.__main__ import LISTS
from aesop.research.reading.scoring import NAMES, facts, reads_as, score_list
from aesop.spec.describing import describe
from aesop.spec.reading.tags import AXES, GROUPS
from aesop.spec.shot_spec import Framing, Moment, Move, Phase, ShotSpec

# The right reading of each row of the faults' prompts.tsv, in order.
FAULTS = """
arc_ccw arc_ccw:360
dolly_in dolly_in:0.2
size=wide angle=low lens=24
size=close_up lens=135
zoom_out lens=85 to.lens=24
distance=10
dolly_in during=kick
size=wide seconds=3 | size=close_up
dolly_in dolly_in:slow | dolly_out dolly_out:fast
angle=high size=wide to.angle=low to.size=close_up
pedestal_up target=feet to.angle=overhead
dolly_in | pan_left | pedestal_up | arc_ccw
truck_left | dolly_out | tilt_up
pan_right pan_right:whip
zoom_in zoom_in:whip
drone pedestal_down arc_ccw
drone fly_by fly_by:fast roll_cw roll_cw:360
angle=overhead roll_cw
exit
size=medium_close_up
size=extreme_wide
dolly_in easing=out
size=extreme_close_up
placement=lead_room
view=side facing=left
height=shoulder size=medium
dutch=left
end=sit?
carry=locked no:zoom_*
no:pan_*
no:arc_*
no:close_up
arc_cw
carry=track
size=medium_close_up dolly_in dolly_in:slow
dolly_in dolly_in:slow

refused
refused
refused
size=medium_close_up lens=50 unsupported
dolly_in subject=the_door
""".splitlines()[1:]


def test_the_prompts_that_were_once_misread(reader, shared_data):
    with (shared_data / "faults" / "prompts.tsv").open(encoding="utf-8") as file:
        prompts = [row["prompt"] for row in csv.DictReader(file, delimiter="\t")]
    for prompt, right in zip(prompts, FAULTS, strict=True):
        if right == "refused":
            with pytest.raises(AesopError, match="write in English"):
                reader.read(prompt)
        else:
            assert reads_as(spec := reader.read(prompt), right), (prompt, facts(spec))


def test_the_development_prompts(reader):
    results = score_list(reader, LISTS / "development.tsv")["all"]
    assert sum(results) >= 0.95 * len(results)


def test_the_manuals_wordings_are_read_and_its_synonyms_agree(reader):
    """In the tables of single moves and facets, commas part synonyms and semicolons part different readings."""
    page = (Path(__file__).parents[2] / "docs" / "prompts.md").read_text(encoding="utf-8")
    for row in re.findall(r"^\| ([^`|]+) \| (`.*?) \|", page, re.MULTILINE):
        specs = [[reader.read(each, NAMES) for each in re.findall("`(.*?)`", part)] for part in row[1].split(";")]
        assert all(spec != ShotSpec() and not spec.unsupported for part in specs for spec in part), row
        if re.match("Dolly|Truck|Pedestal|Pan|Tilt|Roll|Zoom|Arc|Size|View|Stands|Travels|Target|Shake", row[0]):
            assert all(len(set(part)) == 1 for part in specs), row
            assert len({part[0] for part in specs}) == len(specs), row


def random_phase(rng):
    def maybe(*values):
        return rng.choice(values) if rng.random() < 0.3 else None

    moves = []
    for axis in rng.sample(list(AXES), rng.randrange(3)):
        amount = rng.randint(20, 50) / 10 if axis in ("dolly", "truck", "pedestal", "zoom") else rng.randint(5, 360)
        moves.append(Move(rng.choice(AXES[axis]), rng.choice((None, amount)), maybe("slow", "fast")))
    framing = Framing(
        **{facet: maybe(*GROUPS[facet]) for facet in ("size", "facing", "angle", "height", "placement")},
        view=maybe("front", "three_quarter", "side", "back"),
        lens=maybe(*GROUPS["lens"], rng.randint(12, 300)),
        subject=tuple(rng.sample("ABC", rng.randrange(3))),
        over=maybe("A", "B"),
    )
    event = Moment(event=rng.choice(GROUPS["event"][:-1]), number=rng.randint(-1, 3))
    carry, shake = maybe("locked", "swivel", "track"), maybe(*GROUPS["shake"])
    return Phase(tuple(moves), framing, during=maybe(event) if moves else None, carry=carry, shake=shake)


def test_a_described_spec_is_nearly_always_read_back(reader):
    rng = random.Random(0)
    specs = [ShotSpec((random_phase(rng),)) for _ in range(300)]
    misread = [describe(spec) for spec in specs if reader.read(describe(spec)) != spec]
    assert len(misread) <= 0.05 * len(specs), misread


@pytest.mark.parametrize("name", ["Ben", "Dolly", "the Red Knight", "actor_2", "Zoë", "李", "O'Neil (left)", "Pan"])
def test_any_words_can_be_a_name(reader, name):
    names = ("Ann", name + "明" * (len(name) == 1))
    assert reader.read(f"close-up on {names[1]}", names).phases[0].framing == Framing("close_up", subject=names[1:])
    phase = reader.read(f"over {names[1]}'s shoulder, dolly in as Ann kicks", names).phases[0]
    assert phase == Phase((Move("dolly_in"),), Framing(over=names[1]), during=Moment(event="kick", actor="Ann"))


def test_moments(reader):
    right = {
        "when she kicks": Moment(event="kick"),
        "second jump": Moment(event="jump", number=2),
        "Ben falls": Moment(event="fall", actor="Ben"),
        "half a second before the last punch": Moment(-0.5, "punch", number=-1),
        "0:04": Moment(4),
        "when the phone rings": Moment(event="other"),
    }
    assert {words: reader.read_moment(words, NAMES) for words in right} == right
    assert reader.read_moment(" second jump").words == "second jump"


def test_spans_and_quotes(reader):
    spec = reader.read("Misty forest. Dolly in 20 cm as she kicks, 1.5m high, slow motion")
    used = {spec.text[span.start : span.end]: span.meaning for span in spec.spans}
    assert (used["Dolly in"], used["20 cm"], used["1.5m"], used["high"]) == ("dolly in", "0.2 m", "1.5 m", "height")
    assert not any(word in words for words in used for word in ("forest", "motion"))
    assert (spec.unsupported, spec.phases[0].during.words) == (("slow motion",), "as she kicks")


@pytest.mark.parametrize("prompt", ["dolly in 30 degrees", "orbit 99999999 degrees", "0mm lens", "hold for 5000 s"])
def test_a_number_that_cannot_be_met_is_quoted(reader, prompt):
    assert re.search(r"\d", reader.read(prompt).unsupported[0])


def test_a_long_prompt_keeps_its_one_order(reader):
    scenery = "Rain streams down the neon signs while a tram rolls past and steam rises from the vents. " * 20
    assert reads_as(reader.read(f"{scenery}The camera cranes up 3 m. {scenery}"), "pedestal_up pedestal_up:3")
    with pytest.raises(AesopError, match="the limit is 6,000"):
        reader.read(scenery * 4)


JUMBLE = "pan then 2 m no A to as she kicks , CU 0 s cut"


@given(st.text() | st.lists(st.sampled_from(JUMBLE.split())).map(" ".join))
def test_any_text_is_read_or_refused(reader, text):
    try:
        spec = reader.read(text)
    except AesopError as error:
        assert re.search("English|empty", str(error))
    else:
        assert ShotSpec.from_json(spec.to_json()) == spec
        assert all(0 <= span.start < span.end <= len(text) for span in spec.spans)
