"""Whether a correction of an earlier result can be applied to a new transcription."""

from dataclasses import replace

from asrun.core.corrections import Correction
from asrun.core.time import Span
from asrun.core.transcript import Transcript
from asrun.formats.carry_over.word_edges import CONTEXT, LONGEST_SHIFT
from asrun.formats.corrections.records import NO_SENTENCES, OUTDATED, REPLACED
from asrun.formats.corrections.sentences import words_by_channel
from asrun.formats.span_index import SpanIndex

ANOTHER_RECORDING = "the recording is different there"


class FitCheck:
    """Checks records of an earlier result against the recording and channels of a new one."""

    def __init__(self, earlier: Transcript, new: Transcript) -> None:
        self._earlier, self._new = earlier, new
        self._old_words, self._new_words = words_by_channel(earlier), words_by_channel(new)

    def checked(self, record: Correction) -> Correction:
        """The record, with the reason if it cannot be applied to the new result."""
        if record.unapplied in (REPLACED, OUTDATED):
            return record
        old, new = self._earlier.media.fingerprint, self._new.media.fingerprint
        if record.fingerprint:
            return replace(record, unapplied=None, fingerprint=None) if record.fingerprint == new else record
        # The fingerprints of 0.2.0 are shorter, and cannot be compared with today's.
        is_same = old == new if old and new and len(old) == len(new) else None
        if is_same is None:
            is_same = abs(self._earlier.duration - self._new.duration) < LONGEST_SHIFT
        if not is_same and not self._has_same_speech(record):
            return replace(record, unapplied=ANOTHER_RECORDING, fingerprint=old or "unknown")
        if record.kind in ("text", "speaker", "cue"):
            if self._new.segments is None:
                return replace(record, unapplied=NO_SENTENCES)
            channels = self._new_words.keys()
            if channels and (record.channel is None) != (None in channels):
                return replace(record, unapplied="the channels were combined in another way")
        return replace(record, unapplied=None)

    def _has_same_speech(self, record: Correction) -> bool:
        """Whether another file has the same speech around a record, with no word of it cut out or bleeped."""
        old, new = (words.get(record.channel, SpanIndex()) for words in (self._old_words, self._new_words))
        around = record.span.padded(3 * CONTEXT)
        recognised = [word for word in old.centred_in(around) if word.probability < 1]
        found = (
            any(other.letters == word.letters for other in new.touching(word.padded(LONGEST_SHIFT)))
            for word in recognised
        )
        inside = (word for word in recognised if record.kind in ("text", "cue") and record.span.covers(word.middle))
        is_whole = all(new.touching(Span(word.middle, word.middle).padded(0.08)) for word in inside)
        return record.start <= self._new.duration and 2 * sum(found) >= len(recognised) and is_whole
