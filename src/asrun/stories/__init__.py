"""Where each story starts."""
