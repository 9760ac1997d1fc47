"""Writing a file so that it is either whole or untouched."""

import os
import shutil
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from aesop.errors import AesopError

_ANYONE_MAY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def writable_target(path: Path) -> Path:
    """The file that a write to `path` reaches, through any symlinks. Refuses one that may not be replaced."""
    target = Path(os.path.realpath(path))
    folder = target.parent if path.is_symlink() else path.parent
    if not folder.is_dir():
        raise AesopError(f"{path}: the folder {folder} does not exist")
    if os.path.lexists(target):
        if not target.is_file():
            raise AesopError(f"{path}: this is {'a folder' if target.is_dir() else 'not an ordinary file'}")
        # A rename ignores the file's own permissions, and `access` says yes to root whatever they are.
        if not (os.access(target, os.W_OK) and target.stat().st_mode & _ANYONE_MAY_WRITE):
            raise AesopError(f"{path}: this file is read-only")
    if not os.access(folder, os.W_OK):
        raise AesopError(f"{path}: the folder {folder} cannot be written to")
    return target


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` if the block succeeds.

    A symlink is written through, and an existing file keeps its mode.
    """
    target = writable_target(path)
    scratch = _scratch_beside(target, path.suffix)
    with _unwinding_when_stopped():
        try:
            yield scratch
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        except OSError as error:
            if error.filename and scratch.name not in str(error.filename):
                raise
            raise OSError(error.errno, error.strerror or str(error), str(path)) from None
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield a scratch folder that becomes `path` if the block succeeds. `path` must be new or empty."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise AesopError(f"{path} already exists; remove it or choose another name")
    path = path.resolve()
    scratch = _scratch_beside(path)
    with _unwinding_when_stopped():
        try:
            scratch.mkdir(parents=True)
            yield scratch
            if path.exists():
                path.rmdir()
            scratch.rename(path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _scratch_beside(path: Path, suffix: str = "") -> Path:
    return path.with_name(f".aesop-{os.urandom(8).hex()}.part{suffix}")


@contextmanager
def _unwinding_when_stopped() -> Iterator[None]:
    """Turn the signals that would end the process on the spot into `SystemExit`, so that `finally` blocks run."""
    may_handle = threading.current_thread() is threading.main_thread()
    taken = [number for number in _STOP_SIGNALS if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, _exit)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def _exit(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)
