"""Binary glTF 2.0."""

import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from aesop.geometry.arrays import Array
from aesop.geometry.body.skeleton import JOINT_NAMES, PARENTS
from aesop.geometry.footage import Footage
from aesop.geometry.rotations import matrix_to_xyzw
from aesop.io.exports.mannequin import ROUGHNESS
from aesop.io.exports.mesh import Colour, linear
from aesop.io.exports.options import Options
from aesop.io.exports.provenance import provenance, to_json
from aesop.io.exports.scene import SET_COLOUR, BakedScene, SceneActor, SceneCamera, translation_matrices

_POINTER = "KHR_animation_pointer"
_COMPONENT_TYPES = {"<f4": 5126, "<u2": 5123, "<u4": 5125}
_ACCESSOR_TYPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963


class _Gltf:
    """A glTF document with one buffer and one animation."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.buffer = bytearray()
        self.animation: dict[str, Any] = {"name": "Shot", "channels": [], "samplers": []}

    def add(self, kind: str, **fields: Any) -> int:
        self.lists[kind].append(fields)
        return len(self.lists[kind]) - 1

    def accessor(self, values: Array, dtype: str = "<f4", *, target: int | None = None, bounded: bool = False) -> int:
        data = values.astype(dtype)
        use = {"target": target} if target else {}
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.buffer), byteLength=data.nbytes, **use)
        self.buffer += _padded(data.tobytes(), b"\0")
        rows = data.reshape(len(data), -1)
        return self.add(
            "accessors",
            bufferView=view,
            componentType=_COMPONENT_TYPES[dtype],
            count=len(data),
            type=_ACCESSOR_TYPES[data.shape[1:]],
            **({"min": rows.min(axis=0), "max": rows.max(axis=0)} if bounded else {}),
        )

    def animate(self, times: int, values: Array, **target: Any) -> None:
        """`times` is an accessor of seconds."""
        self.animation["channels"].append({"sampler": len(self.animation["samplers"]), "target": target})
        self.animation["samplers"].append({"input": times, "output": self.accessor(values)})

    def moving_node(self, times: int, translations: Array, xyzw: Array, **fields: Any) -> int:
        node = self.add("nodes", **fields)
        self.animate(times, translations, node=node, path="translation")
        self.animate(times, xyzw, node=node, path="rotation")
        return node

    def material(self, name: str, colour: Colour, **fields: Any) -> int:
        surface = {"baseColorFactor": [*linear(colour), 1], "metallicFactor": 0, "roughnessFactor": ROUGHNESS}
        return self.add("materials", name=name, pbrMetallicRoughness=surface, **fields)


def write(shot: Footage, path: Path, options: Options) -> None:
    scene = BakedScene.of(shot, options, can_declare=False)
    document, seconds = _Gltf(), scene.seconds - min(scene.seconds[0], 0)  # glTF has no time before zero
    roots = [_add_camera(document, seconds, camera, scene, shot.aspect) for camera in scene.cameras]
    for actor in scene.actors:
        roots += _add_actor(document, document.accessor(seconds, bounded=True), actor)
    if scene.set:
        roots.append(_add_set(document, *scene.set))
    header = {
        "asset": {"version": "2.0", "generator": "aesop", "extras": {"fps": shot.fps, **provenance(shot)}},
        "scene": 0,
        "scenes": [{"name": "Shot", "nodes": roots}],
        "animations": [document.animation],
        "buffers": [{"byteLength": len(document.buffer)}],
        **document.lists,
    }
    chunks = ((b"JSON", _padded(to_json(header).encode(), b" ")), (b"BIN\0", document.buffer))
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in chunks)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def _add_camera(document: _Gltf, seconds: Array, camera: SceneCamera, scene: BakedScene, aspect: float) -> int:
    times = document.accessor(camera.held_times(seconds), bounded=True)
    keys, (near, far) = camera.keys[camera.held_keys], scene.clip_range
    lens = document.add(
        "cameras",
        name=camera.name,
        type="perspective",
        perspective={"aspectRatio": aspect, "yfov": keys.fov_y[0], "znear": near, "zfar": far},
        extras={
            "sensor_mm": scene.film_back_mm,
            "focal_length_mm": camera.focal_length_mm[0],
            "focus_distance": camera.focus[0],
        },
    )
    xyzw = matrix_to_xyzw(keys.matrix)
    node = document.moving_node(
        times, keys.position, xyzw, name=camera.name, camera=lens, translation=keys.position[0], rotation=xyzw[0]
    )
    if np.ptp(keys.fov_y.astype("<f4")):
        pointer = {_POINTER: {"pointer": f"/cameras/{lens}/perspective/yfov"}}
        document.animate(times, keys.fov_y, path="pointer", extensions=pointer)
        document.lists["extensionsUsed"] = [_POINTER]

    # A glTF camera has no focus distance to animate, so a child marks the plane that is sharp.
    offsets = np.outer(camera.focus[camera.held_keys], (0, 0, -1))
    focus = document.add("nodes", name=f"{camera.name}_Focus", translation=offsets[0])
    document.animate(times, offsets, node=focus, path="translation")
    document.lists["nodes"][node].update(children=[focus], extras=camera.marks)
    return node


def _add_actor(document: _Gltf, times: int, actor: SceneActor) -> list[int]:
    armature, mesh_name = actor.armature, f"{actor.prefix}Mannequin"
    translations, xyzw = armature.local_translations, matrix_to_xyzw(armature.local_rotations)
    joints = [
        document.moving_node(times, translations[:, joint], xyzw[:, joint], name=name, translation=offset)
        for joint, (name, offset) in enumerate(zip(JOINT_NAMES, armature.bind_offsets, strict=True))
    ]
    for node, parent in zip(joints[1:], PARENTS[1:], strict=True):
        document.lists["nodes"][joints[parent]].setdefault("children", []).append(node)
    inverse_binds = document.accessor(translation_matrices(-armature.bind))
    skin = document.add("skins", name=actor.name, joints=joints, skeleton=joints[0], inverseBindMatrices=inverse_binds)
    figure = document.add("meshes", name=mesh_name, primitives=_primitives(document, actor))
    return [
        document.add("nodes", name=actor.name, children=joints[:1]),
        document.add("nodes", name=mesh_name, mesh=figure, skin=skin),
    ]


def _primitives(document: _Gltf, actor: SceneActor) -> list[dict[str, Any]]:
    mesh, primitives = actor.mesh, []
    joints, weights = mesh.influences()
    for material, (name, colour) in enumerate(actor.colours.items()):
        used, indices = np.unique(mesh.triangles[mesh.materials == material].ravel(), return_inverse=True)
        primitives.append(
            {
                "attributes": {
                    "POSITION": document.accessor(mesh.vertices[used], target=_VERTEX_BUFFER, bounded=True),
                    "NORMAL": document.accessor(mesh.normals[used], target=_VERTEX_BUFFER),
                    "JOINTS_0": document.accessor(joints[used], "<u2", target=_VERTEX_BUFFER),
                    "WEIGHTS_0": document.accessor(weights[used], target=_VERTEX_BUFFER),
                },
                "indices": document.accessor(indices, "<u2", target=_INDEX_BUFFER),
                "material": document.material(actor.prefix + name, colour),
            }
        )
    return primitives


def _add_set(document: _Gltf, vertices: Array, triangles: Array) -> int:
    primitive = {
        "attributes": {"POSITION": document.accessor(vertices, target=_VERTEX_BUFFER, bounded=True)},
        "indices": document.accessor(triangles.ravel(), "<u4", target=_INDEX_BUFFER),
        "material": document.material("set", SET_COLOUR, doubleSided=True),
    }
    return document.add("nodes", name="Set", mesh=document.add("meshes", name="Set", primitives=[primitive]))


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % 4)
