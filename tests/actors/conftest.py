import numpy as np
import pytest

from aesop.example import example_motion
from aesop.geometry.body import skeleton as sk
from aesop.geometry.body.motion import Motion


@pytest.fixture(scope="session")
def acted():
    """Procedural motions at 25 fps, by the one action that each shows."""
    still = example_motion(1, 25, walking=0).positions[-1]
    time = np.arange(100) / 25
    stand = np.repeat(still[None], 100, axis=0)

    jump = stand.copy()
    jump[..., 1] += np.maximum(0.35 - 4.9 * (time - 2) ** 2, 0)[:, None]

    wave, swing = stand.copy(), 0.5 * np.sin(4 * np.pi * time)
    wave[:, sk.LEFT_ELBOW] = still[sk.LEFT_SHOULDER] + [0.28, 0, 0]
    wave[:, sk.LEFT_WRIST] = wave[:, sk.LEFT_ELBOW] + 0.24 * np.stack([np.sin(swing), np.cos(swing), 0 * time], axis=-1)

    kick, angle = stand.copy(), 1.5 * np.exp(-(((time - 2) / 0.2) ** 2))
    along = np.stack([0 * time, -np.cos(angle), np.sin(angle)], axis=-1)
    for joint, length in ((sk.RIGHT_KNEE, 0.39), (sk.RIGHT_ANKLE, 0.82)):
        kick[:, joint] = still[sk.RIGHT_HIP] + length * along
    kick[:, sk.RIGHT_FOOT] = kick[:, sk.RIGHT_ANKLE] + still[sk.RIGHT_FOOT] - still[sk.RIGHT_ANKLE]

    sit = stand - [0, 0.39, 0.39]
    shins = [sk.LEFT_KNEE, sk.RIGHT_KNEE, sk.LEFT_ANKLE, sk.RIGHT_ANKLE, sk.LEFT_FOOT, sk.RIGHT_FOOT]
    sit[:, shins] = still[shins]

    walk = example_motion(4, 25).positions
    motions = {"stand": stand, "jump": jump, "wave": wave, "kick": kick, "sit": sit, "walk": walk}
    return {action: Motion(positions, 25) for action, positions in (motions | {"walk backwards": walk[::-1]}).items()}
