"""The HTTP server: OpenAI's transcription API, the browser's page, and the workspace's routes."""
