"""Imports run one way."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import aesop

SOURCE = Path(aesop.__file__).parent


def test_no_two_parts_import_each_other():
    uses = {}
    for path in SOURCE.rglob("*.py"):
        part = path.relative_to(SOURCE).parts[0].removesuffix(".py")
        modules = [node.module for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        uses.setdefault(part, set()).update(
            {name.split(".")[1] for name in modules if name.startswith("aesop.")} - {part}
        )
    uses["shot"].remove("exports")  # `Shot.save` and `read_shot` hand over to the file formats
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("camera") < order.index("directing") < order.index("model") < order.index("cli")
