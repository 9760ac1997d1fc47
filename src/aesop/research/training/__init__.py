"""Presets, the training loop and its stages."""
