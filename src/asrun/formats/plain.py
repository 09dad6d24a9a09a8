"""The transcript to read: a paragraph for each turn, under its time and speaker."""

from asrun.core.transcript import Transcript, Utterance
from asrun.formats.clock import clock
from asrun.formats.draft import Draft
from asrun.formats.words import one_line

_PARAGRAPH_PAUSE = 3.0


def paragraphs(transcript: Transcript, longest: float = 60.0) -> list[Utterance]:
    """Sentences joined until the speaker changes, pauses or has run for `longest` seconds, or a story starts."""
    runs: list[list[Utterance]] = []
    pending = sorted((story.start for story in transcript.stories or ()), reverse=True)
    for segment in transcript.segments or ():
        run = runs[-1] if runs else []
        while pending and pending[-1] <= segment.middle:
            pending.pop()
            run = []
        if (
            run
            and (run[0].speaker, run[0].channel) == (segment.speaker, segment.channel)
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
            channel=run[0].channel,
        )
        for run in runs
    ]


def to_txt(draft: Draft) -> str:
    blocks = []
    for paragraph in paragraphs(draft.transcript):
        speaker = f" {one_line(paragraph.speaker)}:" if paragraph.speaker else ""
        blocks.append(f"[{clock(paragraph.start)}]{speaker} {one_line(paragraph.text)}\n")
    return "\n".join(blocks)
