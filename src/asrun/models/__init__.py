"""Pretrained models: where they are stored, and how they are built and run."""
