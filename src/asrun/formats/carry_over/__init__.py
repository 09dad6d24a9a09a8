"""Moving a result's corrections onto a new transcription, whose times, words, sentences and labels may all differ."""

from asrun.formats.carry_over.merge import carried_over

__all__ = ["carried_over"]
