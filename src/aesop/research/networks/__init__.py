"""The networks, each written once in PyTorch, and their export to ONNX."""
