"""The player and editor: one HTML file that works from disk."""
