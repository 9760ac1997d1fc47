"""A folder of motion and shot files, with or without a `clips.jsonl`."""

import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.io.readers.sources import FORMATS
from aesop.research.corpus.dataset import read_rows
from aesop.spec.limits import has_words

SPLITS = ("train", "val", "test")
_SHOT_SUFFIX = ".json"


@dataclass(frozen=True)
class Clip:
    file: str
    split: str = "train"
    label: str | None = None
    topic: str | None = None
    captions: list[dict[str, Any]] = field(default_factory=list)  # text, and start and end in seconds
    prompt: str | None = None  # of a shot file's camera

    def __str__(self) -> str:
        return self.file

    @property
    def is_shot(self) -> bool:
        return self.file.lower().endswith(_SHOT_SUFFIX)


@dataclass(frozen=True)
class Pair:
    """Two motion files that share a world and a clock."""

    a: str
    b: str
    split: str = "train"

    def __str__(self) -> str:
        return f"{self.a} with {self.b}"


def read_pairs(index: Path) -> list[Pair]:
    """A list of two-person takes, whose files are named from its folder."""
    pairs = []
    for number, row in enumerate(read_rows(index), 1):
        if not isinstance(row, dict) or not all(isinstance(row.get(key), str) for key in "ab"):
            raise AesopError(f'{index}, pair {number}: "a" and "b" must each name a motion file')
        first = _clip({"file": row["a"], "split": row.get("split")}, f"{index}, pair {number}")
        pairs.append(Pair(first.file, row["b"], first.split))
    return pairs


def read_clips(source: Path) -> list[Clip]:
    index = source / "clips.jsonl"
    if not index.is_file():
        return _found_clips(source)
    clips = [_clip(row, f"{index}, clip {number}") for number, row in enumerate(read_rows(index), 1)]
    if not clips:
        raise AesopError(f"{index} lists no clips")
    return clips


def _found_clips(source: Path) -> list[Clip]:
    """Every motion and shot file under a folder, for training. Hidden files, data sets and runs are passed over."""
    if not source.is_dir():
        raise AesopError(f"{source} is not a folder")
    files = []
    for folder, inner, names in os.walk(source):
        is_ours = not {"dataset.json", "run.json"}.isdisjoint(names)
        inner[:] = [] if is_ours else [name for name in inner if not name.startswith(".")]
        files += [] if is_ours else [Path(folder, name) for name in names if not name.startswith(".")]
    usable = (path for path in files if path.suffix.lower() in (*FORMATS, _SHOT_SUFFIX))
    if not (names := sorted(path.relative_to(source).as_posix() for path in usable)):
        raise AesopError(f"{source} has no motion file, no shot file and no clips.jsonl")
    return [Clip(name) for name in names]


@contextmanager
def unpacked(source: Path, clips: list[Clip]) -> Iterator[Path]:
    """The folder that holds the clips: `source` itself, or its tar archives unpacked for the time being."""
    archives = sorted(source.glob("*.tar*"))
    if not archives or any((source / clip.file).exists() for clip in clips):
        yield source
        return
    with tempfile.TemporaryDirectory() as folder:
        for archive in archives:
            shutil.unpack_archive(archive, folder, "tar", filter="data")
        yield Path(folder)


def _clip(row: Any, where: str) -> Clip:
    if not isinstance(row, dict) or not isinstance(row.get("file"), str):
        raise AesopError(f'{where}: "file" must name a motion file')
    clip = Clip(**{key: row[key] for key in Clip.__annotations__ if row.get(key) is not None})
    if clip.split not in SPLITS:
        raise AesopError(f'{where}: "split" is {clip.split!r}, not one of {", ".join(SPLITS)}')
    if not all(isinstance(text or "", str) for text in (clip.label, clip.topic, clip.prompt)):
        raise AesopError(f'{where}: "label", "topic" and "prompt" must be text')
    if clip.prompt and not clip.is_shot:
        raise AesopError(f'{where}: a "prompt" describes the camera of a shot file; describe a motion in "captions"')
    if not isinstance(clip.captions, list) or not all(map(_is_caption, clip.captions)):
        raise AesopError(
            f'{where}: "captions" must be a list of objects with a "text", and a "start" and "end" in seconds'
        )
    captions = [caption for caption in clip.captions if caption["text"].strip()]
    return replace(clip, captions=captions, prompt=clip.prompt if has_words(clip.prompt or "") else None)


def _is_caption(caption: Any) -> bool:
    if not isinstance(caption, dict) or not isinstance(caption.get("text"), str):
        return False
    times = (caption.get(key, 0) for key in ("start", "end"))
    return all(isinstance(time, int | float) and math.isfinite(time) for time in times)
