"""Training audio and its augmentation, shared by the recipes."""
