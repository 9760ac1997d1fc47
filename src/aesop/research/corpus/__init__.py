"""Training data: cleaned motion with synthesised, captioned camera work."""
