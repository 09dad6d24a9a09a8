"""Praat's TextGrid: tiers of sentences and of words for each speaker, then music, stories and overlaps."""

from collections import defaultdict
from collections.abc import Iterator

from asrun.core.time import Span
from asrun.core.transcript import Transcript
from asrun.formats.clock import milliseconds
from asrun.formats.context import ExportContext
from asrun.formats.turn_notes import turn_notes
from asrun.formats.words import one_line, single_words

_Interval = tuple[int, int, str]


def to_textgrid(context: ExportContext) -> str:
    tiers = {name: list(_end_to_end(labels)) for name, labels in _tiers(context.transcript).items()}
    end = max(milliseconds(context.transcript.duration), 1, *(tier[-1][1] for tier in tiers.values() if tier))
    parts = [
        f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = {end / 1000}\n'
        f"tiers? <exists>\nsize = {len(tiers)}\nitem []:\n"
    ]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        if (last := intervals[-1][1] if intervals else 0) < end:
            intervals.append((last, end, ""))
        parts.append(
            f'    item [{number}]:\n        class = "IntervalTier"\n        name = {_quoted(name)}\n'
            f"        xmin = 0\n        xmax = {end / 1000}\n        intervals: size = {len(intervals)}\n"
        )
        parts += (
            f"        intervals [{index}]:\n            xmin = {start / 1000}\n            xmax = {stop / 1000}\n"
            f"            text = {_quoted(text)}\n"
            for index, (start, stop, text) in enumerate(intervals, 1)
        )
    return "".join(parts)


def _tiers(transcript: Transcript) -> dict[str, list[tuple[Span, str]]]:
    tiers: dict[str, list[tuple[Span, str]]] = defaultdict(list)
    for segment in transcript.segments or ():
        owner = f"{segment.speaker} - " if segment.speaker else ""
        tiers[f"{owner}sentences"].append((segment, segment.text))
        tiers[f"{owner}words"] += ((word, word.word) for word in single_words(segment.words))
    if transcript.segments is None:
        for turn in transcript.turns or ():
            tiers[f"{turn.speaker} - turns"].append((turn, turn.speaker))
    tiers["speech"] = [(span, "speech") for span in transcript.speech or ()]
    for music in transcript.music or ():
        tiers["music"].append((music, music.title or "music"))
    for story in transcript.stories or ():
        tiers["stories"].append((story, story.title))
    for span, kind, names in turn_notes(transcript):
        tiers[kind].append((span, names))
    return tiers


def _end_to_end(labels: list[tuple[Span, str]]) -> Iterator[_Interval]:
    """A tier's intervals, with no gap, no overlap and none without length, as Praat requires."""
    reached = 0
    for span, text in sorted(labels, key=lambda label: label[0].start):
        start = max(milliseconds(span.start), reached)
        if start > reached:
            yield reached, start, ""
        reached = max(milliseconds(span.end), start + 1)
        yield start, reached, text


def _quoted(text: str) -> str:
    return '"{}"'.format(one_line(text).replace('"', '""'))
