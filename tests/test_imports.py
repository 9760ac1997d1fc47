"""The shape of the tree: imports run one way, a class name has one meaning, and a shot needs no PyTorch."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

import aesop

SOURCE = Path(aesop.__file__).parent
TREES = {path.relative_to(SOURCE): ast.parse(path.read_bytes()) for path in SOURCE.rglob("*.py")}
# A part of the package may import only those on earlier lines. `__init__` is `aesop` itself.
LAYERS = (
    ("errors", "progress"),
    ("storage",),
    ("geometry",),
    ("spec", "example"),
    ("generation",),
    ("solving",),
    ("io",),
    ("render",),
    ("player",),
    ("saving",),
    ("shot",),
    ("cast",),
    ("directing",),
    ("model",),
    ("research",),
    ("loading",),
    ("__init__",),
    ("viewer",),
    ("cli",),
    ("__main__",),
)
LAYER_OF = {part: number for number, parts in enumerate(LAYERS) for part in parts}
RESEARCH_LIBRARIES = {"accelerate", "matplotlib", "onnx", "tensorboardX", "torch", "transformers"}


def imports():
    """Each file's path, its part of the package, and every dotted name that it imports, wherever in the file."""
    for path, tree in TREES.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                    yield path, path.parts[0].removesuffix(".py"), name.split(".")


def test_imports_run_one_way():
    against = []
    for path, part, (library, *names) in imports():
        used = names[0] if names and names[0] in LAYER_OF else "__init__"
        if library == "aesop" and used != part and LAYER_OF[used] >= LAYER_OF[part]:
            against.append(f"{path} imports {used}")
    assert not against


def test_no_class_name_is_used_twice():
    names = Counter(node.name for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert not [name for name, count in names.items() if count > 1]


def test_only_research_imports_the_train_extra_and_only_one_file_imports_onnxruntime():
    assert not [path for path, part, names in imports() if names[0] in RESEARCH_LIBRARIES and part != "research"]
    assert {path for path, _, names in imports() if names[0] == "onnxruntime"} == {Path("storage/graphs.py")}


def test_the_way_to_a_shot_loads_no_heavy_library(tmp_path):
    aesop.load().camera(aesop.example_motion(1), "push in").save(motion := tmp_path / "actor.bvh")
    script = "import sys; from aesop.cli import main; assert not main(sys.argv[1:]); print(*sys.modules)"
    words = [sys.executable, "-c", script, "camera", motion, "push in", "-o", tmp_path / "shot.glb"]
    loaded = set(subprocess.run(words, check=True, capture_output=True, text=True).stdout.split())
    assert "onnxruntime" in loaded
    assert not loaded & {*RESEARCH_LIBRARIES, "aesop.research", "av", "huggingface_hub", "numba", "trimesh"}
