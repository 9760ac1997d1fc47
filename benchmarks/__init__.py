"""Times everything that aesop does. Run `python -m benchmarks` in the clone."""
