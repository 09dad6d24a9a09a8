"""NVIDIA's Parakeet TDT: its features, its ONNX graphs, and the code that runs them."""
