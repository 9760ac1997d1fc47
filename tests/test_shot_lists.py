import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aesop import AesopError, Beat, Framing, Phase, ShotSpec, read_plan, write_plan
from aesop.cli import main


def shot(prompt, seconds=None, name="", start=None, **more):
    return Beat(prompt, seconds, name=name, start=start, **{"cut": True} | more)


@pytest.fixture
def read(tmp_path):
    def read(text, name="shots.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_plan(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("1A: WS, push in (3 s)", shot("WS, push in", 3, "1A")),
        ("1A WS push in 3s", shot("WS push in", 3, "1A")),
        ("2. CU [2,5 sec]  # her best side", shot("CU", 2.5, "2")),
        ("3) 1B – MCU, 50mm – 72f @ 24", shot("MCU, 50mm", 3, "1B")),
        ("Shot 4.2 - low angle, 1m30s", shot("low angle", 90, "4.2")),
        ("- **sh010**: orbit left 90° (slowly)", shot("orbit left 90° (slowly)", name="sh010")),
        ("7\t2.5 s\tWS\tpush in", shot("WS, push in", 2.5, "7")),
        ("1B (4 s): truck left", shot("truck left", 4, "1B")),
        ("Opening: wide shot", shot("wide shot", name="Opening")),
        ("2: Ann: CU", shot("Ann: CU", name="2")),
        ("Close-up: push in", shot("Close-up: push in")),
        ("24mm: WS", shot("24mm: WS")),
        ("360 orbit", shot("360 orbit")),
        ("2 shot, dolly in 2 m", shot("2 shot, dolly in 2 m")),
        ("2.5 m dolly in", shot("2.5 m dolly in")),
        ("push in for 3 seconds", shot("push in for 3 seconds")),
        ("pan left, then hold 2 s", shot("pan left, then hold 2 s")),
        ("push in as she kicks", shot("push in as she kicks")),
        ("0:04 CU", shot("CU", start=4)),
        ("[0:04-0:06.5] 2B: CU", shot("CU", 2.5, "2B", 4)),
        ("5: from 4 to 6 s: CU", shot("CU", 2, "5", 4)),
        ("5: CU, at 4 s", shot("CU", name="5", start=4)),
        ("CU @ 4s", shot("CU", start=4)),
        ("CU (at 4 s, 2 s, intensity 0.5, no cut)", shot("CU", 2, start=4, intensity=0.5, cut=False)),
        ("1C: when she kicks: full shot", shot("full shot", name="1C", start="when she kicks")),
        ("1C: full shot (after Ben lands)", shot("full shot", name="1C", start="after Ben lands")),
        ("full shot, cut on the kick", shot("full shot", start="on the kick")),
    ],
)
def test_a_line_gives_its_name_timing_and_words(read, line, expected):
    assert read(f"1: WS\n{line}\n") == [shot("WS", name="1"), expected]


def test_titles_comments_and_totals_are_no_shots(read):
    text = (
        "\ufeffThe dojo, 25 fps\r\n====\r\n\r\n```\r\n# a comment\r\nSCENE 4: DAWN\r\n"
        "1 WS, push in,\r\n    slowly (50f)\r\n"
        "\r\n2 CU (until she kicks)\r\nINT. YARD\r\n3 full shot\r\nTotal: 9 s\r\n```"
    )
    assert read(text) == [
        shot("WS, push in, slowly", 2, "1"),
        shot("CU", name="2"),
        shot("full shot", name="3", start="when she kicks"),
    ]


@pytest.mark.parametrize(("mark", "name"), [("1.", "1"), ("1A:", "1A"), ("sh010:", "sh010"), ("-", "")])
def test_what_stands_above_the_first_of_a_list_is_its_title(read, mark, name):
    assert read(f"Karate, take 1, 25 fps\nDirector: Kim\n{mark} WS (50f)") == [shot("WS", 2, name)]


def test_a_plain_first_line_is_a_shot(read):
    assert read("from behind\n2: CU") == [shot("from behind"), shot("CU", name="2")]
    assert read("from behind (2 s)\n- CU") == [shot("from behind", 2), shot("CU")]
    assert read("from behind\n\nlooking up at her") == [shot("from behind"), shot("looking up at her")]
    assert read("wide shot\n\n1B: CU") == [shot("wide shot"), shot("CU", name="1B")]


def test_bare_times_are_starts_only_if_they_begin_at_zero(read):
    assert read("0s: WS\n3s: CU") == [shot("WS", start=0), shot("CU", start=3)]
    assert read("2s: WS\n3s: CU") == [shot("WS", 2), shot("CU", 3)]
    assert read("24 fps\n01:00:00:00 WS\n01:00:03:12 CU") == [shot("WS", start=0), shot("CU", start=3.5)]


@pytest.mark.parametrize(
    "text",
    [
        'shot,seconds,description\n1A,2.5,"WS, 24mm, push in"\n1B,3,CU',
        "shot,seconds,description\n1A,2.5,WS, 24mm, push in\n1B,3,CU,,\n",
        "sep=;\nDojo, take 2;;\n;;\nDESCRIPTION ;Duration (s);Shot #\nWS, 24mm, push in;2,5;1A\n"
        ";;\nCU;3 s;1B\n;5,5;Total",
        "Scene\tShot\tShot Size\tLens\tCamera Movement\tCamera\tAudio\tTime\r4\t1A\tWS\t24.0\tpush in\tA\tMOS\t2.5\r"
        "4\t1B\tCU\t-\t\tB\t\t3",
        'Frame rate,24\nNo.,Shot,Length,Prompt\n,,frames,\n1A,WS,60,"24mm\npush in"\nScene 5\n1B,CU,72,n/a',
        "| Shot | Length | Description |\n|---|---|---|\n| 1A | 0:02.5 | WS, 24mm, push in |\n| 1B | 0:03 | CU |",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(read, text):
    expected = [shot("WS, 24mm, push in", 2.5, "1A"), shot("CU", 3, "1B")]
    assert read(text, "shots.CSV") == read(text, "shots.txt") == expected


def test_a_sheet_may_give_starts_ends_and_events(read):
    text = "In,Out,Shot,Angle\n0:00,0:02,wide,low\n,5,CU,\n,,MS,\nwhen she kicks,,full,high"
    assert read(text, "a.csv") == [
        shot("wide shot, low angle", 2, start=0),
        shot("CU", 3, start=2),
        shot("MS", start=5),
        shot("full shot, high angle", start="when she kicks"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "# nothing\n", "lists no shots"),
        ("a.txt", "WS\n\n1B: (3 s)", r"line 3 \(shot 1B\): it has no description"),
        ("a.txt", "WS\nCU (0 s)", "line 2: a beat's seconds"),
        ("a.txt", "WS\nCU (-2 s)", "line 2: a beat's seconds"),
        ("a.txt", "WS (48 frames)", "line 1: '48 frames' counts frames"),
        ("a.txt", "0:05-0:02 WS", "line 1: it ends at 2 s"),
        ("a.txt", "WS\n" * 1001, "line 1001: .* 1,000 shots"),
        ("a.txt", "WS\norbit 90°".encode("cp1252"), "line 2 is not UTF-8"),
        ("a.csv", "1A,3,WS", "no row names the columns"),
        ("a.csv", "Title\n\nshot,seconds,description\n1,3,WS\n2,soon,CU", "row 5: 'soon' under \"seconds\""),
        ("a.csv", "shot,start,description\n1,#REF!,WS", "row 2: '#REF!'"),
        ("a.csv", "shot,seconds,description\n1,3-4,WS", "row 2: '3-4'"),
        ("a.csv", "shot,seconds,description\n1,2,5,WS", "row 2: it has more cells"),
        ("a.csv", 'shot,seconds,description\n1,2,"WS\n2,3,CU', "row 2: a quotation mark"),
        ("a.csv", "shot,seconds,description\n1A,2,", r"row 2 \(shot 1A\): it has no description"),
        ("a.xlsx", "PK", "CSV UTF-8"),
        ("a.json", '{"beats": [{"prompt": {"phase": []}}]}', "beat 1: ShotSpec has no 'phase'"),
        ("a.json", '{"version": 3, "beats": []}', "needs a newer aesop"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_error_names_the_row(read, name, text, cause):
    with pytest.raises(AesopError, match=f"{name}: .*{cause}"):
        read(text, name)


def test_a_plan_of_version_1_opens_whole_and_json_keeps_a_spec(read, tmp_path):
    row = {"prompt": "pan", "seconds": 2, "intensity": 0.5, "cut": True}
    assert read(json.dumps({"format": "aesop-plan", "version": 1, "beats": [row]}), "old.plan") == [Beat(**row)]
    beats = [Beat(ShotSpec((Phase(framing=Framing(size="wide")),)), name="1A", start="when she kicks")]
    write_plan(beats, tmp_path / "plan.json")
    assert read_plan(tmp_path / "plan.json") == beats


def test_a_spec_by_itself_or_as_explained_is_one_beat(read, capsys):
    spec = ShotSpec((Phase(framing=Framing(size="wide")),))
    assert main(["explain", "wide shot", "--json"]) == 0
    for text in (spec.to_json(), json.dumps(spec.to_dict()), capsys.readouterr().out):
        assert read(text, "spec.json") == [Beat(spec)]


WORDS = st.lists(
    st.sampled_from(["WS", "push in,", "3 s", "(2 s)", '"', "#", "1A:", "=", "90°", "[x]", ";", "\\", "|", "Scene 1"]),
    max_size=4,
).map(" ".join)
BEATS = st.builds(
    Beat,
    prompt=WORDS.map(lambda words: f"{words} pan".strip()) | WORDS.map(lambda words: f"pan {words}".strip()),
    seconds=st.none() | st.floats(0.1, 900),
    intensity=st.sampled_from([1.0, 0.0, 1.4]),
    cut=st.booleans(),
    seed=st.sampled_from([None, 0, 2**62]),
    name=st.sampled_from(["", "1", "1A", "Opening", "Wide", "the big one, again", "3 s"]),
    start=st.none() | st.floats(0, 900).map(lambda time: round(time, 6)) | st.sampled_from(["when she kicks", "kick"]),
)


@pytest.mark.parametrize("ending", ["json", "txt", "csv", "tsv"])
@given(beats=st.lists(BEATS, min_size=1, max_size=4))
def test_what_is_written_reads_back_the_same(tmp_path_factory, ending, beats):
    path = tmp_path_factory.getbasetemp() / f"shots.{ending}"
    write_plan(beats, path)
    assert read_plan(path) == beats
