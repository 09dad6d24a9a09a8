"""The transcript to read: a paragraph for each turn, under its time and speaker."""

from collections.abc import Iterable

from asrun.core.transcript import Utterance
from asrun.formats.clock import clock
from asrun.formats.draft import Draft
from asrun.formats.words import one_line

_PARAGRAPH_PAUSE, _PARAGRAPH_SECONDS = 3.0, 60.0


def paragraphs(segments: Iterable[Utterance], breaks: Iterable[float] = ()) -> list[Utterance]:
    """Sentences joined until the speaker changes, pauses, has run on for a minute, or reaches one of the breaks."""
    runs: list[list[Utterance]] = []
    pending = sorted(breaks, reverse=True)
    for segment in segments:
        run = runs[-1] if runs else []
        while pending and pending[-1] <= segment.middle:
            pending.pop()
            run = []
        if (
            run
            and (run[0].speaker, run[0].channel) == (segment.speaker, segment.channel)
            and segment.start - run[-1].end < _PARAGRAPH_PAUSE
            and segment.start - run[0].start < _PARAGRAPH_SECONDS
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
            channel=run[0].channel,
        )
        for run in runs
    ]


def to_txt(draft: Draft) -> str:
    transcript = draft.transcript
    blocks = []
    for paragraph in paragraphs(transcript.segments or (), (story.start for story in transcript.stories or ())):
        speaker = f" {one_line(paragraph.speaker)}:" if paragraph.speaker else ""
        blocks.append(f"[{clock(paragraph.start)}]{speaker} {one_line(paragraph.text)}\n")
    return "\n".join(blocks)
