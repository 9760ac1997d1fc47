"""Text features for research: CLIP, and features stored on disk."""
