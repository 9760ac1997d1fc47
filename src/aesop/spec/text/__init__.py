"""Prompts to features."""

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
CLIP = "openai/clip-vit-base-patch32"
CLIP_WIDTH = 512
