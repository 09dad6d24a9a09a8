"""Words from Whisper, through faster-whisper."""
