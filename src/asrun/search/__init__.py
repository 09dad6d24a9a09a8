"""Phrases across a folder of results."""
