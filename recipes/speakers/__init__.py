"""Training of the head that turns Parakeet's activations into voices."""
