"""The files in `web/`, joined into one page that loads nothing else."""

import hashlib
import json
import re
from base64 import b64encode
from pathlib import Path
from string import Template
from typing import Any

_WEB = Path(__file__).parent / "web"
_IMPORT = re.compile(r'\bfrom "(\w+)";$', re.MULTILINE)


def page(entry: str, data: dict[str, Any], *, reach: str, controls: Path | None = None) -> str:
    """A page that runs the module `entry`, which finds `data` in it. It may fetch only from `reach`, a CSP source.

    `controls` is a folder with more modules, `controls.html` and `controls.css`.
    """
    paths = [*_WEB.iterdir(), *(controls.iterdir() if controls else ())]
    files = {path.name: path.read_text(encoding="utf-8") for path in paths}
    # Each module becomes a data URL in an import map, so they stay ordinary modules and nothing is bundled.
    modules = _modules(entry, files).items()
    urls = {name: f"data:text/javascript;base64,{b64encode(code.encode()).decode()}" for name, code in modules}
    # With no "<", a user's text cannot end the element that holds it.
    embedded = json.dumps(data, allow_nan=False).replace("<", r"\u003c")
    nonce = hashlib.sha256(embedded.encode()).hexdigest()[:32]
    return Template(files["page.html"]).substitute(
        policy=f"default-src 'none'; script-src 'nonce-{nonce}' data:; style-src 'unsafe-inline'; img-src data:; "
        f"connect-src {reach}; base-uri 'none'; form-action 'none'",
        nonce=nonce,
        style=files["player.css"] + files.get("controls.css", ""),
        controls=files.get("controls.html", ""),
        data=embedded,
        modules=json.dumps({"imports": urls}),
        entry=entry,
    )


def _modules(entry: str, files: dict[str, str]) -> dict[str, str]:
    """The name and the code of `entry` and of all that it imports."""
    found: dict[str, str] = {}
    wanted = [entry]
    while wanted:
        if (name := wanted.pop()) not in found:
            found[name] = files[f"{name}.js"]
            wanted += _IMPORT.findall(found[name])
    return found
