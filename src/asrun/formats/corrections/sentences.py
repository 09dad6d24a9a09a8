"""The words and speakers of sentences."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from asrun.core.spans import extent
from asrun.core.time import Span, seconds_by
from asrun.core.transcript import Transcript, Turn, Utterance, Word
from asrun.formats.span_index import SpanIndex


def with_words(sentence: Utterance, words: Sequence[Word]) -> Utterance:
    span = extent(words)
    return replace(sentence, start=span.start, end=span.end, words=tuple(words))


def main_speaker(spans: Iterable[Turn | Utterance], bounds: Span) -> str | None:
    """Who talks longest within `bounds`."""
    seconds = seconds_by((span.speaker, span.within(bounds)) for span in spans if span.speaker and span.overlap(bounds))
    return max(seconds, key=seconds.__getitem__, default=None)


def sentences_by_channel(transcript: Transcript) -> dict[int | None, SpanIndex[Utterance]]:
    """The sentences of each channel. Any other channel gives an empty index."""
    sentences: dict[int | None, SpanIndex[Utterance]] = defaultdict(SpanIndex)
    for sentence in transcript.segments or ():
        sentences[sentence.channel].add(sentence)
    return sentences


def words_by_channel(transcript: Transcript) -> dict[int | None, SpanIndex[Word]]:
    """The words of each channel. Any other channel gives an empty index."""
    words: dict[int | None, SpanIndex[Word]] = defaultdict(SpanIndex)
    for channel, sentences in sentences_by_channel(transcript).items():
        words[channel] = SpanIndex(word for sentence in sentences for word in sentence.words)
    return words
