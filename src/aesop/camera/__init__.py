"""Camera geometry: poses, features, measures and the finish. NumPy only."""
