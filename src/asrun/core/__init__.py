"""The values that every stage shares: time, audio, transcripts and errors."""
