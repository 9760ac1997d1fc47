import pytest

from aesop.errors import AesopError
from aesop.storage.versions import StoredFormat

STEPS = [lambda content, number=number: {"steps": [*content["steps"], number]} for number in (1, 2)]
FORMAT = StoredFormat("thing", STEPS)


@pytest.mark.parametrize(("version", "steps"), [(1, [1, 2]), (2, [2]), (3, [])])
def test_a_document_takes_every_migration_from_its_own_version(version, steps):
    assert FORMAT.content({"format": "thing", "version": version, "steps": []}) == {"steps": steps}


def test_what_is_written_is_read_back(tmp_path):
    FORMAT.write(tmp_path / "thing.json", {"name": "Zoë"})
    assert FORMAT.read(tmp_path / "thing.json") == {"name": "Zoë"}


def test_a_handwritten_document_without_a_mark_is_version_1():
    assert StoredFormat("thing", STEPS, needs_mark=False).content({"steps": []}) == {"steps": [1, 2]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "damaged"),
        ("[]", "not in the thing format"),
        ('{"format": "other", "version": 1}', "not in the thing format"),
        ('{"format": "thing"}', "whole number"),
        ('{"format": "thing", "version": true}', "whole number"),
        ('{"format": "thing", "version": 0}', "whole number"),
        ('{"format": "thing", "version": 4}', "needs a newer aesop"),
        ('{"format": "thing", "version": 1}', "damaged"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, text, cause):
    (tmp_path / "thing.json").write_text(text)
    with pytest.raises(AesopError, match=rf"thing\.json.*{cause}"):
        FORMAT.read(tmp_path / "thing.json")
