"""The networks that can be trained. Each also writes itself as an ONNX graph."""
