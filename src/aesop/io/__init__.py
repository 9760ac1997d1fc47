"""Motion files in, and shot files out."""
