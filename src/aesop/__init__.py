"""A cinematic camera for a human motion, from a sentence."""
