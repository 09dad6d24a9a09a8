"""The time between sentences, into which typed words may reach."""

from collections.abc import Iterable

from asrun.core.spans import extent
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Utterance
from asrun.formats.span_index import SpanIndex

LONGEST_GAP = 30.0
_SHORTEST_SPEECH = 0.5


class Gaps:
    """Finds the room for typed words beside a sentence, by where the recording has speech."""

    def __init__(self, transcript: Transcript) -> None:
        self._duration = transcript.duration
        self._wordless = Timeline([*(transcript.unrecognised or ()), *(transcript.untranscribed or ())])
        self._speech = Timeline(transcript.speech or ())

    def beside(self, span: Span, sentences: SpanIndex[Utterance]) -> tuple[Span, Span]:
        """The time without words before and after a span, or the part of each in which someone talks."""
        near = sentences.touching(span.padded(LONGEST_GAP))
        start = max([0.0, span.start - LONGEST_GAP, *(other.end for other in near if other.middle < span.middle)])
        limit = min(self._duration, span.end + LONGEST_GAP)
        end = min([limit, *(other.start for other in near if other.middle >= span.middle)])
        return self._spoken(Span(min(start, span.start), span.start)), self._spoken(Span(span.end, max(end, span.end)))

    def _spoken(self, gap: Span) -> Span:
        for timeline in (self._wordless, self._speech):
            if found := timeline.within(gap).at_least(_SHORTEST_SPEECH):
                return extent(found.spans)
        return gap


def still_wordless(spans: tuple[Span, ...] | None, sentences: Iterable[Span]) -> tuple[Span, ...] | None:
    """The spans less the new sentences, and less the scraps that those leave."""
    typed = Timeline(sentences)
    rests = (
        rest
        for span in spans or ()
        for rest in (typed.gaps(span).at_least(min(2.0, span.duration / 2)) if typed.within(span) else [span])
    )
    return spans and (tuple(rests) or None)
