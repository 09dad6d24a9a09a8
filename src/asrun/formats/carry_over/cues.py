"""Finding the words of each `cue` record in a new transcription."""

from collections.abc import Iterator, Sequence

from asrun.core.corrections import Correction
from asrun.core.spans import extent
from asrun.core.time import Timeline
from asrun.core.transcript import Transcript
from asrun.formats.carry_over.word_edges import LONGEST_SHIFT, TOLERANCE, region_test
from asrun.formats.corrections.cues import anchored
from asrun.formats.corrections.sentences import words_by_channel


def carried_cues(records: Sequence[Correction], earlier: Transcript, new: Transcript) -> Iterator[Correction]:
    """Each cue with the span of its words in the new transcription. Its text and its own times are the user's."""
    cues = [record for record in records if record.kind == "cue"]
    old_words, new_words = (words_by_channel(one) if cues else {} for one in (earlier, new))
    for cue in cues:
        old_in, new_in = old_words[cue.channel].centred_in, new_words[cue.channel].centred_in
        if cue.unapplied or not (own := old_in(cue.span)):
            yield cue
            continue
        span = extent(own).padded(0.001)
        is_inside, near = (
            region_test(Timeline([span]), own, old_in, new_in),
            new_in(span.padded(LONGEST_SHIFT + TOLERANCE)),
        )
        yield anchored(cue, list(filter(is_inside, near)), near)
