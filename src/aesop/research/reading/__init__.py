"""Training and scoring the prompt reader: `python -m aesop.research.reading`."""
