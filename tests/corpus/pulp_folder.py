"""A folder in PulpMotion's layout, written from the published description with none of the reader's code."""

from types import SimpleNamespace

import numpy as np
from scipy.spatial.transform import Rotation

from aesop.example import example_motion

# A caption, the camera's travel along its right, down and forward axes, and the tag for that.
MOVES = [
    ("The camera trucks right.", (0.9, 0, 0), 9),
    ("The camera performs a push-in.", (0, 0, 1.0), 1),
    ("The camera remains static.", (0, 0, 0), 0),
    ("The camera booms up.", (0, -0.6, 0), 6),
]


def write_folder(root, clips=6, frames=60, embed=None):
    """The last two clips are the test split. `embed` gives a caption's (L, 512) features."""
    embed = embed or (lambda text: np.random.default_rng(len(text)).normal(size=(len(text.split()) + 2, 512)))
    truth = {f"2011_film_{number:05}_00000": _clip(number, frames) for number in range(clips)}
    for name, clip in truth.items():
        arrays = {"smpl_rifke": clip.features, "intrinsics": clip.intrinsics, "cam_segments": clip.tags}
        for stream, caption in (("cam", clip.caption), ("char", clip.action)):
            _path(root, f"caption_{stream}/{name}.txt").write_text(f"{caption}\nAnother wording.\n")
            tokens = np.empty(2, object)
            tokens[:] = [embed(caption).astype(np.float32), np.ones((2, 512), np.float32)]
            arrays[f"caption_{stream}_clip/seq"] = tokens
            arrays[f"caption_{stream}_clip/token"] = np.array([each[-1] for each in tokens], object)
        for folder, array in arrays.items():
            np.save(_path(root, f"{folder}/{name}.npy"), array)
        np.savetxt(_path(root, f"traj/{name}.txt"), clip.poses.reshape(-1, 12))
    names = list(truth)
    lists = {"ae_train": names[:-2], "pure_train": names[:1], "mixed_train": names[:2]}
    for split, members in (lists | {"pure_test": names[-2:], "mixed_test": names[-1:]}).items():
        (root / f"{split}_split.txt").write_text("\n".join(members) + "\n")
    return truth


def _path(root, file):
    (root / file).parent.mkdir(parents=True, exist_ok=True)
    return root / file


def _clip(number, frames):
    caption, travel, tag = MOVES[number % len(MOVES)]
    walk = example_motion(frames / 25, 25, 0.3).positions[..., [0, 2, 1]] * [1, -1, 1] * (0.95 + 0.02 * (number % 5))
    local, progress = walk - walk[:, :1], np.linspace(0, 1, frames)
    yaw = 0.7 * number + 0.4 + 0.8 * progress**2
    turns = Rotation.from_rotvec(yaw[:, None] * [0, 0, 1]).as_matrix()
    steps = np.tile([0.001, -0.002, 0], (frames, 1))
    moved = np.einsum("tij,tj->ti", turns, steps)
    pelvis = np.cumsum(moved, axis=0) - moved + walk[:, 0] * [0, 0, 1]
    features = np.zeros((frames, 199), np.float32)
    features[:, 0], features[:, 1:3], features[:, 3] = pelvis[:, 2], steps[:, :2], np.diff(yaw, prepend=0)
    features[:, 4:136], features[:, 136:] = np.tile([1, 0, 0, 0, 1, 0], 22), local[:, 1:].reshape(frames, -1)

    forward = np.array([np.cos(number), np.sin(number), 0])
    axes = np.column_stack([np.cross(forward, [0, 0, 1]), [0, 0, -1], forward])
    centres = [0, 0, 1] - 4.5 * forward + progress[:, None] * (axes @ travel)
    width, height = ((1920, 1080), (1920, 800))[number % 2]
    return SimpleNamespace(
        caption=caption,
        action=f"A person takes {number + 1} steps and turns.",
        features=features,
        joints=pelvis[:, None] + np.einsum("tij,tnj->tni", turns, local),
        poses=np.concatenate([np.tile(axes, (frames, 1, 1)), centres[..., None]], axis=2),
        intrinsics=np.tile([1300.0 + 10 * number] * 2 + [width / 2, height / 2], (frames, 1)),
        tags=np.full(frames - 1, tag),
    )
