"""OpenAI's Whisper: its encoder as an ONNX graph, and the rest for CTranslate2."""
