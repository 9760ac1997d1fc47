"""Arrays, rotations, bodies, cameras and sets."""
