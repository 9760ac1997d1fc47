"""Motion files to the 22-joint body."""
