"""Subtitles: one cue-maker, and the files that carry its cues."""
