"""A folder of motion files with their `clips.jsonl`."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from aesop.corpus.dataset import read_rows
from aesop.errors import AesopError

SPLITS = ("train", "val", "test")


@dataclass(frozen=True)
class Clip:
    file: str
    split: str = "train"
    label: str | None = None
    topic: str | None = None
    captions: list[dict[str, Any]] = field(default_factory=list)  # text, and start and end in seconds


def read_clips(source: Path) -> list[Clip]:
    index = source / "clips.jsonl"
    if not index.is_file():
        raise AesopError(f'{source} has no clips.jsonl; it needs a line such as {{"file": "walk.bvh"}} for each clip')
    clips = [_clip(row, f"{index}, clip {number}") for number, row in enumerate(read_rows(index), 1)]
    if not clips:
        raise AesopError(f"{index} lists no clips")
    return clips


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
    if not isinstance(clip.label or "", str) or not isinstance(clip.topic or "", str):
        raise AesopError(f'{where}: "label" and "topic" must be text')
    if not isinstance(clip.captions, list) or not all(map(_is_caption, clip.captions)):
        raise AesopError(
            f'{where}: "captions" must be a list of objects with a "text", and a "start" and "end" in seconds'
        )
    return replace(clip, captions=[caption for caption in clip.captions if caption["text"].strip()])


def _is_caption(caption: Any) -> bool:
    if not isinstance(caption, dict) or not isinstance(caption.get("text"), str):
        return False
    times = (caption.get(key, 0) for key in ("start", "end"))
    return all(isinstance(time, int | float) and math.isfinite(time) for time in times)
