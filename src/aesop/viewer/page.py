"""The files in `web/`, joined into one page that loads nothing else."""

import hashlib
import json
import re
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

_WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'\bfrom "(\w+)";$', re.MULTILINE)


def page(entry: str, data: dict[str, Any], *, reach: str, styles: Sequence[str] = (), controls: str = "") -> str:
    """A page that runs the module `entry`, which finds `data` in it. It may fetch only from `reach`, a CSP source."""
    # Each module becomes a data URL in an import map, so they stay ordinary modules and nothing is bundled.
    urls = {name: f"data:text/javascript;base64,{b64encode(code.encode()).decode()}" for name, code in _modules(entry)}
    # With no "<", a user's text cannot end the element that holds it.
    embedded = json.dumps(data, allow_nan=False).replace("<", r"\u003c")
    nonce = hashlib.sha256(embedded.encode()).hexdigest()[:32]
    return Template(_read("page.html")).substitute(
        policy=f"default-src 'none'; script-src 'nonce-{nonce}' data:; style-src 'unsafe-inline'; img-src data:; "
        f"connect-src {reach}; base-uri 'none'; form-action 'none'",
        nonce=nonce,
        style="".join(map(_read, ["player.css", *styles])),
        controls=controls and _read(controls),
        data=embedded,
        modules=json.dumps({"imports": urls}),
        entry=entry,
    )


def _modules(entry: str) -> list[tuple[str, str]]:
    """The name and the code of `entry` and of all that it imports."""
    found: dict[str, str] = {}
    wanted = [entry]
    while wanted:
        if (name := wanted.pop()) not in found:
            found[name] = _read(f"{name}.js")
            wanted += _IMPORT.findall(found[name])
    return list(found.items())


def _read(name: str) -> str:
    return (_WEB / name).read_text(encoding="utf-8")
