"""Reading a JSON file that a user names."""

import json
from pathlib import Path
from typing import Any

from aesop.errors import AesopError


def read_json(path: Path, max_bytes: int) -> Any:
    """The file's value. An error gives the cause alone, for the caller to put the path before it."""
    if not path.is_file():
        raise AesopError("not a file" if path.exists() else "no such file")
    if path.stat().st_size > max_bytes:
        raise AesopError(f"such a file may be {max_bytes // 2**20} MB at most")
    try:
        return json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise AesopError(f"not a whole JSON file ({error})") from None
