"""The recipe for the network that finds speech and music."""
