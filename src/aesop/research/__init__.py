"""Networks, corpus, pairs, training and evaluation: all that needs the `train` extra."""
