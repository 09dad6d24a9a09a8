"""What a built Whisper folder holds besides CTranslate2's files."""

ENCODER_GRAPH = "encoder.onnx"
"""Where this is present, CTranslate2's own encoder is cut short, and never run."""
