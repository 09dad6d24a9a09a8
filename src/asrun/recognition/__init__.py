"""Timed words from speech."""
