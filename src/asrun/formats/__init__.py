"""The result file, and every format that is drawn from it."""
