"""glTF 2, as text or as GLB, with the humanoid bone map of VRM and VRMA files.

The JSON is used as it is parsed: `pygltflib` takes seconds to turn a file with a dozen clips into its classes.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from aesop.errors import AesopError
from aesop.geometry.arrays import Array
from aesop.geometry.body import skeleton as sk
from aesop.io.readers.formats.gltf_data import GltfData, item
from aesop.io.readers.formats.node_tree import IDENTITY, Animation, Node, Track, record
from aesop.io.readers.recording import Recording, check_size

# The spine is left to the mapper, because VRM's "chest" lies at no fixed height.
_VRM_BONES = {"hips": sk.PELVIS, "neck": sk.NECK, "head": sk.HEAD} | {
    f"{side}{bone}": sk.JOINT_NAMES.index(f"{side}_{joint}")
    for side in ("left", "right")
    for bone, joint in {
        "UpperLeg": "hip", "LowerLeg": "knee", "Foot": "ankle", "Toes": "foot",
        "Shoulder": "collar", "UpperArm": "shoulder", "LowerArm": "elbow", "Hand": "wrist",
    }.items()
}  # fmt: skip


def read(path: Path, clip: str | None) -> list[Recording]:
    # Any field of the JSON can be missing or of the wrong type, and each such fault means the same to the user.
    try:
        data = GltfData(path)
        nodes = _nodes(data.document.get("nodes", []))
        clips = [_clip(data, animation, nodes) for animation in data.document.get("animations", [])]
        roles = _vrm_roles(data.document.get("extensions", {}), nodes)
    except AesopError:
        raise
    except KeyError as error:
        raise AesopError(f"it is not valid glTF: {error!s:.60} is missing or unknown") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise AesopError(f"it is not valid glTF: {error!s:.120}") from error
    return [replace(record("glTF (VRM)" if roles else "glTF", nodes, clips, clip), up="y", unit=1.0, roles=roles)]


def _nodes(entries: list[Any]) -> list[Node]:
    check_size(1, len(entries))
    parents: dict[int, int] = {}
    for index, entry in enumerate(entries):
        for child in entry.get("children", []):
            item(entries, child, "node")
            if parents.setdefault(child, index) != index:
                raise AesopError(f"its hierarchy is cyclic or tangled: node {child} has two parents")
    return [_node(entry, parents.get(index, -1)) for index, entry in enumerate(entries)]


def _node(entry: dict[str, Any], parent: int) -> Node:
    name = str(entry.get("name") or "")
    rest = {key: _numbers(entry.get(key, default), len(default), key) for key, default in IDENTITY.items()}
    if "matrix" not in entry:
        return Node(name, parent, rest)
    matrix = _numbers(entry["matrix"], 16, "matrix").reshape(4, 4).T
    rest |= {"translation": matrix[:3, 3], "scale": np.linalg.norm(matrix[:3, :3], axis=0)}
    return Node(name, parent, rest, matrix[:3, :3])


def _numbers(values: object, count: int, what: str) -> Array:
    numbers = np.array(values, dtype=float)
    if numbers.shape != (count,) or not np.isfinite(numbers).all():
        raise AesopError(f"a node's {what} needs {count} finite numbers, not {values!r:.60}")
    return numbers


def _clip(data: GltfData, animation: dict[str, Any], nodes: list[Node]) -> Animation:
    tracks = {}
    for channel in animation["channels"]:
        target = channel["target"]
        if "node" in target and target["path"] in IDENTITY:
            item(nodes, target["node"], "node")
            sampler = item(animation["samplers"], channel["sampler"], "sampler")
            tracks[target["node"], target["path"]] = _track(data, sampler, len(IDENTITY[target["path"]]))
    return Animation(str(animation.get("name") or ""), tracks)


def _track(data: GltfData, sampler: dict[str, Any], width: int) -> Track:
    check_size(item(data.document["accessors"], sampler["input"], "accessor")["count"], 0)
    times, values = data.accessor(sampler["input"], 1)[:, 0], data.accessor(sampler["output"], width)
    if sampler.get("interpolation") == "CUBICSPLINE":
        triples = values.reshape(-1, 3, width).swapaxes(0, 1)
        return Track(times, triples[1], tangents=triples[::2])
    return Track(times, values, is_stepped=sampler.get("interpolation") == "STEP")


def _vrm_roles(extensions: dict[str, Any], nodes: list[Node]) -> dict[int, int]:
    vrm = extensions.get("VRMC_vrm_animation") or extensions.get("VRMC_vrm") or extensions.get("VRM") or {}
    bones = vrm.get("humanoid", {}).get("humanBones", {})
    if isinstance(bones, list):  # VRM 0
        bones = {bone["bone"]: bone for bone in bones}
    roles = {role: bones[name]["node"] for name, role in _VRM_BONES.items() if name in bones}
    for node in roles.values():
        item(nodes, node, "node")
    return roles
