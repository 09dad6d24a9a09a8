"""Training a small recogniser from labelled clips. This needs the `train` extra."""
