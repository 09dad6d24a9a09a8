"""The cues that people laid out themselves, which a result keeps as corrections of the kind "cue"."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from asrun.core.corrections import Correction
from asrun.core.transcript import Utterance, Word
from asrun.formats.words import one_line

_START = attrgetter("start")


def current_records(corrections: Iterable[Correction]) -> list[Correction]:
    """The cue records that no later one overlaps, in order of time."""
    current: list[Correction] = []
    for record in corrections:
        if record.kind == "cue" and not record.unapplied:
            first = stop = bisect_left(current, record.start, key=_START)
            if first and current[first - 1].end > record.start:
                first -= 1
            while stop < len(current) and (current[stop].start < record.end or current[stop].start == record.start):
                stop += 1
            current[first:stop] = [record]
    return current


def split_by_record(passage: Utterance, records: Sequence[Correction]) -> Iterator[tuple[int | None, Utterance]]:
    """The passage in runs of words, each with the index of the record that covers their middles, if one does."""

    def index_of(word: Word) -> int | None:
        index = bisect_right(records, word.middle, key=_START) - 1
        return index if index >= 0 and word.middle <= records[index].end else None

    if not records:
        yield None, passage
        return
    for index, run in groupby(passage.words, index_of):
        words = tuple(run)
        yield index, replace(passage, start=words[0].start, end=max(word.end for word in words), words=words)


def shown_lines(record: Correction, parts: Sequence[Utterance]) -> tuple[str, ...]:
    """The lines that a record shows. One with no `text` at all only sets times, and shows its words on one line."""
    text = " ".join(part.text for part in parts) if record.text is None else record.text
    return tuple(filter(None, map(one_line, text.splitlines())))
