"""Whole archives: folders of recordings, heard by several processes or on a Ray cluster."""
