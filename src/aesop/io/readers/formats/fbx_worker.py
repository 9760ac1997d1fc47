"""A script: bakes the FBX file that it is given and writes the nodes and clips to standard output, as an `.npz`."""

import json
import sys
from io import BytesIO
from typing import Any

import numpy as np
import pufbx
from numpy.lib.recfunctions import structured_to_unstructured

_CHANNELS = ("translation", "rotation", "scale")
# Every usual rate divides this one, so frames fall on the keys that curves are resampled to. Curves with a key at
# least this often are already baked, and are joined with straight lines, as Blender joins them.
_BAKING = {"resample_rate": 120.0, "minimum_sample_rate": 9.5}


def _node(node: Any) -> tuple[str, int, dict[str, list[float]], bool]:
    rest = {channel: list(getattr(node.local_transform, channel)) for channel in _CHANNELS}
    ignores_scale = node.inherit_mode == pufbx.InheritMode.IGNORE_PARENT_SCALE
    return node.name, -1 if node.parent is None else node.parent.typed_id, rest, not ignores_scale


def _clip(scene: Any, stack: Any, keys: list[np.ndarray]) -> dict[str, Any]:
    """Appends each track's (time, values…) rows to `keys`, and notes where they start."""
    baked = pufbx.bake_anim(scene, stack.anim, **_BAKING)
    tracks, offset = [], sum(map(len, keys))
    for node in baked.modified_nodes:
        for channel in _CHANNELS:
            baked_keys = getattr(node, f"{channel}_keys")
            if len(baked_keys):
                table = np.column_stack([baked_keys["time"], structured_to_unstructured(baked_keys["value"])])
                tracks.append((node.typed_id, channel, offset, len(table), table.shape[1] - 1))
                keys.append(table.ravel())
                offset += table.size
    span = (stack.time_begin, stack.time_end) if stack.time_end > stack.time_begin else None
    return {"name": stack.name, "tracks": tracks, "span": span}


def main(path: str) -> None:
    scene = pufbx.load_fbx(path)
    keys = [np.empty(0)]
    nodes, clips = [_node(node) for node in scene.nodes], [_clip(scene, stack, keys) for stack in scene.anim_stacks]
    packed = BytesIO()
    np.savez(packed, scene=json.dumps({"nodes": nodes, "clips": clips}).encode(), keys=np.concatenate(keys))
    sys.stdout.buffer.write(packed.getvalue())


if __name__ == "__main__":
    main(sys.argv[1])
