"""The autoencoders, the flows and their sampler. Tensors in, tensors out."""
