"""The 22-joint actor: skeleton, motion, joint rotations and the paper's human features. NumPy only."""
