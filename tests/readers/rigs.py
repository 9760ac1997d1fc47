"""Synthetic rigs in motion, with the true joint positions, and writers that share no code with the readers."""

import base64
import json
import struct
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from aesop.geometry.body import skeleton as sk

SIDES = {"left": 1, "right": -1}
LIMBS = [
    index for index, name in enumerate(sk.JOINT_NAMES) if "_" in name and "collar" not in name and "foot" not in name
]
# Degrees about X, Y and Z in a walk with lowered arms: the mean, and the swing. The right side mirrors the left.
WALK = {
    "pelvis": ((0, 0, 0), (3, 6, 2)), "spine1": ((3, 0, 0), (2, -4, 1)), "spine3": ((0, 0, 0), (2, -4, 2)),
    "neck": ((4, 0, 0), (3, 5, 0)), "head": ((0, 0, 0), (6, 15, 2)), "hip": ((-12, 0, 0), (22, 3, 2)),
    "knee": ((24, 0, 0), (20, 0, 0)), "ankle": ((-10, 0, 0), (10, 4, 0)), "foot": ((-5, 0, 0), (5, 0, 0)),
    "collar": ((0, 0, -4), (0, 4, 3)), "shoulder": ((0, 0, -65), (0, 25, 4)), "elbow": ((0, -30, 0), (0, 15, 0)),
    "wrist": ((0, 0, 0), (10, 10, 15)),
}  # fmt: skip


@dataclass
class Rig:
    """Joints by name, each with its parent and its place in a Y-up T-pose in metres."""

    parents: dict
    rest: dict
    frames: int = 20
    fps: float = 30
    lean: Rotation = field(default_factory=Rotation.identity)  # of the whole body, about the pelvis
    rehung: dict = field(default_factory=dict)  # parents in the file that are not the ones which move the joint
    labels: dict = field(default_factory=dict)

    def add(self, name, parent, offset):
        self.parents[name], self.rest[name] = parent, self.rest[parent] + offset
        return name

    def chain(self, name, parent, start, step, count):
        for index in range(count):
            parent = self.add(f"{name}{index}", parent, np.array(step if index else start))

    def insert(self, name, child, share, aside=(0, 0, 0)):
        parent = self.parents[child]
        self.parents[child] = self.add(name, parent, share * (self.rest[child] - self.rest[parent]) + aside)

    def remove(self, name):
        parent = self.parents.pop(name)
        self.parents = {joint: parent if other == name else other for joint, other in self.parents.items()}

    def world(self):
        """Each joint's (T, 3) positions and T rotations."""
        time = np.arange(self.frames)[:, None] / self.fps
        places, turns = {None: np.zeros((self.frames, 3))}, {None: Rotation.identity(self.frames)}
        for name in ordered(self.parents):
            parent, (side, _, part) = self.parents[name], name.rpartition("_")
            mean, swing = WALK.get(part, ((0, 0, 0), (0, 0, 0))) if name in sk.JOINT_NAMES else ((0, 0, 0), (0, 0, 0))
            if "sway" in name:
                swing = (8, 8, 8)
            sign = SIDES.get(side, 1)
            turn = Rotation.from_euler(
                "ZYX", ((mean + sign * np.sin(6 * time + 0.3) * swing) * (1, sign, sign))[:, ::-1], degrees=True
            )
            places[name] = places[parent] + turns[parent].apply(self.rest[name] - self.rest.get(parent, 0))
            if name == "pelvis":
                turn = Rotation.from_euler("y", 40, degrees=True) * self.lean * turn
                places[name] = places[name] + (0.7, 0, -1.3) + time * (0.6, 0, 0.7)
            turns[name] = turns[parent] * turn
        return places, turns

    def truth(self, joints=range(22)):
        places, _ = self.world()
        return np.stack([places[sk.JOINT_NAMES[joint]] for joint in joints], axis=1)

    def local(self, unit=1.0, up="y"):
        """(name, parent's number, rest offset, (T, 3) offsets, T rotations) for each joint, parents first."""
        places, turns = self.world()
        parents = self.parents | self.rehung
        names = ordered(parents)
        axes = Rotation.from_euler("xz", {"y": (0, 0), "z": (90, 0), "x": (0, -90), "-y": (180, 0)}[up], degrees=True)
        return [
            (
                self.labels.get(name, name),
                names.index(parent) if (parent := parents[name]) else -1,
                axes.apply(self.rest[name] - self.rest.get(parent, 0)) / unit,
                axes.apply(turns[parent].inv().apply(places[name] - places[parent])) / unit,
                axes * turns[parent].inv() * turns[name] * axes.inv(),
            )
            for name in names
        ]


def ordered(parents, root=None):
    return [name for child in parents if parents[child] == root for name in [child, *ordered(parents, child)]]


def human(*features, **settings):
    parents = {name: sk.JOINT_NAMES[p] if p >= 0 else None for name, p in zip(sk.JOINT_NAMES, sk.PARENTS, strict=True)}
    rig = Rig(parents, dict(zip(sk.JOINT_NAMES, sk.REST_POSE.copy(), strict=True)), **settings)
    for feature in features:
        feature(rig)
    return rig


def tips(rig):
    rig.add("crown", "head", (0, 0.18, 0))
    for side, x in SIDES.items():
        rig.add(f"{side}_palm_tip", f"{side}_wrist", (0.1 * x, 0, 0))
        rig.add(f"{side}_toe_tip", f"{side}_foot", (0, 0, 0.06))


def fingers(rig):
    for side, x in SIDES.items():
        for finger in range(5):
            rig.chain(
                f"{side}_sway_finger{finger}", f"{side}_wrist", (0.08 * x, 0, 0.02 * finger - 0.04), (0.03 * x, 0, 0), 4
            )


def twists(rig):
    for side in SIDES:
        for joint in ("elbow", "wrist", "knee", "ankle"):
            rig.insert(f"{side}_{joint}_twist", f"{side}_{joint}", 0.5)


def leaf_twists(rig):
    for side in SIDES:
        for joint in ("elbow", "wrist", "knee", "ankle"):
            parent = rig.parents[f"{side}_{joint}"]
            for share in (0.35, 0.7):
                rig.add(f"{side}_{joint}_roll{share}", parent, share * (rig.rest[f"{side}_{joint}"] - rig.rest[parent]))


def face(rig):
    rig.add("jaw", "head", (0, 0.01, 0.03))
    rig.add("chin", "jaw", (0, -0.04, 0.07))
    for side, x in SIDES.items():
        rig.add(f"{side}_eye", "head", (0.03 * x, 0.07, 0.08))


def costume(rig):
    """A tail, twin braids, a skirt, wings and a sword, most of them in mirrored pairs as long as limbs."""
    rig.chain("sway_tail", "pelvis", (0, -0.03, -0.1), (0, -0.08, -0.18), 6)
    rig.chain("sword", "right_wrist", (-0.08, 0, 0), (0, 0, 0.45), 3)
    for side, x in SIDES.items():
        rig.chain(f"{side}_sway_braid", "head", (0.09 * x, 0.12, -0.06), (0.02 * x, -0.2, -0.02), 5)
        rig.chain(f"{side}_sway_wing", "spine3", (0.06 * x, 0.05, -0.12), (0.4 * x, 0.15, -0.15), 4)
        for z in (-0.12, 0.12):
            rig.chain(f"{side}_sway_skirt{z}", "pelvis", (0.1 * x, 0.03, z), (0.03 * x, -0.18, z / 4), 4)


def helpers(rig):
    for side in SIDES:
        rig.insert(f"{side}_hip_helper", f"{side}_hip", 0)
        rig.insert(f"{side}_buttock", f"{side}_hip", 1, (0, 0.03, 0.01))


def floor_root(rig):
    rig.parents["root"], rig.rest["root"], rig.parents["pelvis"] = None, np.zeros(3), "root"


def biped(rig):
    """As in 3ds Max, the legs hang from the spine and the arms from the neck."""
    for side in SIDES:
        rig.parents |= {f"{side}_hip": "spine1", f"{side}_collar": "neck"}


def ik_targets(rig):
    floor_root(rig)
    for side in SIDES:
        for joint in ("ankle", "wrist", "knee"):
            rig.rehung[rig.add(f"ik_{side}_{joint}", f"{side}_{joint}", (0, 0, 0.4 * (joint == "knee")))] = "root"


def loose_feet(rig):
    floor_root(rig)
    rig.rehung |= {"left_ankle": "root", "right_ankle": "root"}


def loose_limbs(rig):
    floor_root(rig)
    rig.rehung |= {f"{side}_{joint}": "root" for side in SIDES for joint in ("hip", "collar")}


def deform_only(rig):
    """As Blender exports a control rig's deforming bones: each limb hangs from the armature."""
    floor_root(rig)
    rig.rehung |= {f"{side}_{joint}": "root" for side in SIDES for joint in ("hip", "collar", "shoulder")}


def sparse(rig):
    for name in ("spine1", "spine3", "neck", "left_collar", "right_collar", "left_foot", "right_foot"):
        rig.remove(name)


def nameless(rig):
    """Also listed in a scrambled order, so that the left side does not come first."""
    order = np.random.default_rng(len(rig.parents)).permutation(list(rig.parents)).tolist()
    rig.parents = {name: rig.parents[name] for name in order}
    rig.labels = {name: f"j{index}" for index, name in enumerate(order)}


def bvh_text(rig, unit=1.0, up="y", positions="moving", order="ZXY"):
    """`positions` says which joints have position channels: "moving", "all", or "relative" to their OFFSET."""
    joints, lines, columns = rig.local(unit, up), ["HIERARCHY"], []

    def write(index):
        name, parent, rest, offsets, turns = joints[index]
        channels = [f"{axis}rotation" for axis in order]
        if positions != "moving" or not np.allclose(offsets, rest):
            channels = [f"{axis}position" for axis in "XYZ"] + channels
            columns.append(offsets - rest * (positions == "relative" and parent >= 0))
        columns.append(turns.as_euler(order, degrees=True))
        lines.extend([f"{'JOINT' if parent >= 0 else 'ROOT'} {name}", "{", "OFFSET {:.6f} {:.6f} {:.6f}".format(*rest)])
        lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
        for child in (child for child, joint in enumerate(joints) if joint[1] == index):
            write(child)
        lines.append("}")

    for root in (index for index, joint in enumerate(joints) if joint[1] < 0):
        write(root)
    rows = [" ".join(f"{value:.6f}" for value in row) for row in np.hstack(columns)]
    return "\n".join([*lines, "MOTION", f"Frames: {rig.frames}", f"Frame Time: {1 / rig.fps:.7f}", *rows, ""])


class Gltf:
    def __init__(self, rig, unit=1.0, up="y", start=0.0):
        self.joints, self.binary = rig.local(unit, up), b""
        self.times = start + np.arange(rig.frames) / rig.fps
        nodes = [
            {
                "name": name,
                "translation": rest.tolist(),
                "children": [c for c, j in enumerate(self.joints) if j[1] == index],
            }
            for index, (name, _, rest, _, _) in enumerate(self.joints)
        ]
        self.document = {
            "asset": {"version": "2.0"},
            "nodes": nodes,
            "animations": [],
            "accessors": [],
            "bufferViews": [],
        }

    def accessor(self, values, dtype="<f4", component=5126, **fields):
        values = np.asarray(values).astype(dtype).reshape(len(values), -1)
        views, accessors = self.document["bufferViews"], self.document["accessors"]
        views.append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": values.nbytes})
        self.binary += values.tobytes()
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}[values.shape[1]]
        accessors.append(
            {"bufferView": len(views) - 1, "componentType": component, "count": len(values), "type": kind} | fields
        )
        return len(accessors) - 1

    def clip(self, name, tracks):
        """`tracks` holds (node, path, times, an accessor of values, interpolation)."""
        channels = [{"sampler": i, "target": {"node": track[0], "path": track[1]}} for i, track in enumerate(tracks)]
        samplers = [
            {"input": self.accessor(t), "output": values, "interpolation": how} for _, _, t, values, how in tracks
        ]
        self.document["animations"].append({"name": name, "channels": channels, "samplers": samplers})
        return self

    def bake(self, name="walk", frames=slice(None)):
        tracks = [
            (index, path, self.times[frames], self.accessor(values[frames]), "LINEAR")
            for index, (_, _, _, offsets, turns) in enumerate(self.joints)
            for path, values in (("translation", offsets), ("rotation", turns.as_quat()))
        ]
        return self.clip(name, tracks)

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps(self.document | {"buffers": [{"uri": uri, "byteLength": len(self.binary)}]})

    def glb(self):
        text = json.dumps(self.document | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = (
            struct.pack("<I4s", len(text), b"JSON")
            + text
            + struct.pack("<I4s", len(self.binary), b"BIN\0")
            + self.binary
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def fbx_text(rig, unit=0.01, up="y"):
    """ASCII FBX 7.4 at 24 fps, with an empty first take as Mixamo writes."""
    ticks = [round(frame * 46_186_158_000 / 24) for frame in range(rig.frames)]
    span = (
        f'Properties70: {{\nP: "LocalStart", "KTime", "Time", "",0\nP: "LocalStop", "KTime", "Time", "",{ticks[-1]}\n}}'
    )
    objects = [
        'AnimationStack: 1, "AnimStack::Take 001", "" {\n}',
        f'AnimationStack: 2, "AnimStack::walk", "" {{\n{span}\n}}',
    ]
    objects.append('AnimationLayer: 3, "AnimLayer::base", "" {\n}')
    links = ['"OO",3,2']

    def array(key, values):
        return f"{key}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"

    for index, (name, parent, _, offsets, turns) in enumerate(rig.local(unit, up)):
        model = 100 * (index + 1)
        objects.append(f'Model: {model}, "Model::{name}", "LimbNode" {{\n}}')
        links.append(f'"OO",{model},{100 * (parent + 1)}')
        angles = np.degrees(np.unwrap(turns.as_euler("xyz"), axis=0))
        for node, channel, values in ((model + 10, "Translation", offsets), (model + 20, "Rotation", angles)):
            objects.append(f'AnimationCurveNode: {node}, "AnimCurveNode::{channel[0]}", "" {{\n}}')
            links += [f'"OO",{node},3', f'"OP",{node},{model}, "Lcl {channel}"']
            for axis in range(3):
                keys = (
                    array("KeyTime", ticks)
                    + array("KeyValueFloat", values[:, axis].round(5))
                    + array("KeyAttrFlags", [4])
                )
                keys += array("KeyAttrDataFloat", [0] * 4) + array("KeyAttrRefCount", [len(ticks)])
                objects.append(f'AnimationCurve: {node + axis + 1}, "AnimCurve::", "" {{\n{keys}}}')
                links.append(f'"OP",{node + axis + 1},{node}, "d|{"XYZ"[axis]}"')
    settings = [
        f'P: "UpAxis", "int", "Integer", "",{"xyz".index(up)}',
        f'P: "UnitScaleFactor", "double", "Number", "",{100 * unit}',
        'P: "TimeMode", "enum", "", "",11',
    ]
    lines = ["; FBX 7.4.0 project file", "FBXHeaderExtension: {", "FBXVersion: 7400", "}"]
    lines += ["GlobalSettings: {", "Properties70: {", *settings, "}", "}", "Objects: {", *objects, "}"]
    return "\n".join([*lines, "Connections: {", *(f"C: {link}" for link in links), "}", ""])
