"""Applying corrections to a transcript, and updating what depends on its sentences.

The packages `hand_edits`, `round_trip` and `carry_over` find corrections in an edited result, in an edited export and
in an earlier result. All three apply them through this package's `Editor`.
"""
