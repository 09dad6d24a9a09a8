"""A transcript as rows, for a data frame or a CSV writer."""

from asrun.core.transcript import Transcript
from asrun.core.transcript_methods import SegmentRow, WordRow
from asrun.formats.clock import rounded
from asrun.formats.span_index import SpanIndex


def segment_rows(transcript: Transcript) -> list[SegmentRow]:
    stories = SpanIndex(transcript.stories or ())
    return [
        SegmentRow(
            segment=number,
            start=rounded(segment.start),
            end=rounded(segment.end),
            speaker=segment.speaker,
            text=segment.text,
            language=segment.language or transcript.language,
            channel=segment.channel,
            story=next((story.title for story in stories.touching(segment) if story.covers(segment.middle)), None),
        )
        for number, segment in enumerate(transcript.segments or ())
    ]


def word_rows(transcript: Transcript) -> list[WordRow]:
    return [
        WordRow(
            segment=number,
            start=rounded(word.start),
            end=rounded(word.end),
            speaker=segment.speaker,
            word=word.word.strip(),
            probability=round(word.probability, 3),
            language=segment.language or transcript.language,
            channel=segment.channel,
        )
        for number, segment in enumerate(transcript.segments or ())
        for word in segment.words
    ]
