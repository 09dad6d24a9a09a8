"""The transcript to read: a paragraph for each turn, under its time and speaker."""

from bisect import bisect_right

from asrun.core.transcript import Transcript, Utterance
from asrun.formats.clock import clock
from asrun.formats.context import ExportContext
from asrun.formats.words import one_line

_PARAGRAPH_PAUSE = 3.0


def paragraphs(transcript: Transcript, longest: float = 60.0) -> list[Utterance]:
    """Sentences joined until the speaker changes, pauses or has run for `longest` seconds, or a story starts."""
    runs: list[list[Utterance]] = []
    story_starts = sorted(story.start for story in transcript.stories or ())

    def grouping(segment: Utterance) -> tuple[str | None, int | None, int]:
        return segment.speaker, segment.channel, bisect_right(story_starts, segment.middle)

    for segment in sorted(transcript.segments or (), key=lambda segment: segment.channel or 0):
        run = runs[-1] if runs else []
        if (
            run
            and grouping(run[-1]) == grouping(segment)
            and segment.start - run[-1].end < _PARAGRAPH_PAUSE
            and segment.start - run[0].start < longest
        ):
            run.append(segment)
        else:
            runs.append([segment])
    return [
        Utterance(
            run[0].start,
            max(part.end for part in run),
            tuple(word for part in run for word in part.words),
            run[0].speaker,
            run[0].language,
            run[0].channel,
        )
        for run in runs
    ]


def time_label(paragraph: Utterance) -> str:
    return f"[{clock(paragraph.start)}]" + (f" [channel {paragraph.channel}]" if paragraph.channel else "")


def to_txt(context: ExportContext) -> str:
    blocks = []
    for paragraph in paragraphs(context.transcript):
        speaker = f" {one_line(paragraph.speaker)}:" if paragraph.speaker else ""
        blocks.append(f"{time_label(paragraph)}{speaker} {one_line(paragraph.text)}\n")
    return "\n".join(blocks)
