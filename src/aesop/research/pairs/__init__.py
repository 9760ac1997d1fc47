"""Pairs of shots that differ only in direction (DPA) or in intensity (IPA). NumPy only."""
