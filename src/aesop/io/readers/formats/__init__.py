"""One module a file format. Each gives a `Recording` and knows nothing of the human body."""
