"""The paper at run time: features, latents, conditions, the sampler and its backends."""
