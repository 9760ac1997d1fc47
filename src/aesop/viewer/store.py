"""What outlives the server: uploaded files, and each browser's journal of its work."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from aesop.errors import AesopError
from aesop.storage.atomic import replacing
from aesop.storage.json_file import read_json
from aesop.storage.versions import StoredFormat
from aesop.viewer.work import Entry

JOURNAL = StoredFormat("aesop-work")
MAX_JOURNAL_BYTES = 16 * 2**20
KEPT_UPLOAD_BYTES = 4 * 2**30
KEPT_JOURNALS = 200
_LONGEST_NAME = 200  # bytes


class Store:
    """Files that were named on the command line stay where they are, and the page can reach no others."""

    def __init__(self, folder: Path) -> None:
        self._uploads, self._journals = folder / "uploads", folder / "journals"
        self._named: dict[str, Path] = {}
        try:
            for each in (self._uploads, self._journals):
                each.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise AesopError(f"cannot keep work in {folder}: {error.strerror}; name a folder with --store") from None

    def name(self, path: Path) -> Entry:
        self._named[key := fingerprint(str(path.resolve()))] = path
        return {"id": key, "name": path.name}

    def path(self, entry: Entry) -> Path:
        if entry["id"] in self._named:
            return self._named[entry["id"]]
        path = self._uploads / entry["id"] / file_name(entry["name"])
        if not (re.fullmatch(r"[0-9a-f]+", entry["id"]) and path.is_file()):
            raise AesopError(f"{entry['name']}: the viewer no longer has this file; choose it again")
        os.utime(path.parent)
        return path

    def as_user_knows(self, text: str) -> str:
        """A path or a message, with each upload called by its name alone."""
        separator = re.escape(os.sep)
        return re.sub(f"{re.escape(str(self._uploads))}{separator}[0-9a-f]+{separator}", "", text)

    @contextmanager
    def receiving(self) -> Iterator[Path]:
        """An empty folder to write an upload into."""
        with TemporaryDirectory(dir=self._uploads, prefix=".") as scratch:
            (folder := Path(scratch, "upload")).mkdir()
            yield folder

    def keep(self, folder: Path, name: str) -> Entry:
        """Keep a received folder, whose main file is `name`. The uploads unused for longest make room for it."""
        contents = []
        for path in sorted(folder.iterdir()):
            with path.open("rb") as file:
                contents.append((path.name, hashlib.file_digest(file, "sha256").hexdigest()))
        kept = self._uploads / fingerprint(contents)
        if not kept.exists():
            folder.rename(kept)
        os.utime(kept)
        room = KEPT_UPLOAD_BYTES
        for each in _newest_first(self._uploads):
            room -= sum(path.stat().st_size for path in each.iterdir())
            if room < 0 and each != kept:
                shutil.rmtree(each)
        return {"id": kept.name, "name": name}

    def journal(self, browser: str, key: str) -> Any:
        """None if there is none, or it is damaged."""
        try:
            return JOURNAL.content(read_json(self._journal_path(browser, key), MAX_JOURNAL_BYTES))
        except AesopError:
            return None

    def keep_journal(self, browser: str, key: str, journal: Any) -> None:
        with replacing(self._journal_path(browser, key)) as scratch:
            scratch.write_text(json.dumps(JOURNAL.marked(JOURNAL.content(journal))))
        for path in _newest_first(self._journals)[KEPT_JOURNALS:]:
            path.unlink()

    def _journal_path(self, browser: str, key: str) -> Path:
        return self._journals / f"{fingerprint([browser, key])}.json"


def fingerprint(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def file_name(name: str) -> str:
    """A user's name for a file, as one part of a path."""
    plain = re.sub(r"[/\\:\0]|\A\.*\Z", "_", name)
    return plain.encode(errors="replace")[-_LONGEST_NAME:].decode(errors="ignore")


def _newest_first(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*"), key=lambda path: -path.stat().st_mtime_ns)
