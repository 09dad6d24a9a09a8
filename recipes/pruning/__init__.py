"""Finding the parts of the published encoders that the builds can leave out."""
