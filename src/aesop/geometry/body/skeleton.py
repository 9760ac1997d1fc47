"""The 22 joints, in SMPL's order, and a rest pose of the project's own."""

import numpy as np

JOINT_NAMES = (
    "pelvis", "left_hip", "right_hip", "spine1", "left_knee", "right_knee", "spine2", "left_ankle", "right_ankle",
    "spine3", "left_foot", "right_foot", "neck", "left_collar", "right_collar", "head", "left_shoulder",
    "right_shoulder", "left_elbow", "right_elbow", "left_wrist", "right_wrist",
)  # fmt: skip
(
    PELVIS, LEFT_HIP, RIGHT_HIP, SPINE1, LEFT_KNEE, RIGHT_KNEE, SPINE2, LEFT_ANKLE, RIGHT_ANKLE,
    SPINE3, LEFT_FOOT, RIGHT_FOOT, NECK, LEFT_COLLAR, RIGHT_COLLAR, HEAD, LEFT_SHOULDER,
    RIGHT_SHOULDER, LEFT_ELBOW, RIGHT_ELBOW, LEFT_WRIST, RIGHT_WRIST,
) = range(22)  # fmt: skip
PARENTS = (-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19)
MIRRORED = (0, 2, 1, 3, 5, 4, 6, 8, 7, 9, 11, 10, 12, 14, 13, 15, 17, 16, 19, 18, 21, 20)
KEY_JOINTS = (PELVIS, SPINE2, HEAD, LEFT_SHOULDER, RIGHT_SHOULDER, LEFT_WRIST, RIGHT_WRIST, LEFT_ANKLE, RIGHT_ANKLE)

# A T-pose in metres, Y-up, facing +Z, with the actor's left at +X. `head` is the base of the skull, `foot` the ball.
REST_POSE = np.array([
    [0, 0.90, 0], [0.09, 0.88, 0], [-0.09, 0.88, 0], [0, 1.03, 0], [0.09, 0.49, 0], [-0.09, 0.49, 0], [0, 1.15, 0],
    [0.09, 0.06, 0], [-0.09, 0.06, 0], [0, 1.25, 0], [0.09, 0.01, 0.13], [-0.09, 0.01, 0.13], [0, 1.44, 0],
    [0.04, 1.40, 0], [-0.04, 1.40, 0], [0, 1.53, 0], [0.16, 1.39, 0], [-0.16, 1.39, 0], [0.44, 1.39, 0],
    [-0.44, 1.39, 0], [0.68, 1.39, 0], [-0.68, 1.39, 0],
])  # fmt: skip
REST_STATURE = 1.72  # metres from the floor to the top of the head
