"""The pipeline over HTTP: OpenAI's transcription protocol, and a page to drop a file on."""
