"""Keeping the records of corrections true to the transcript, and reporting those that do not fit it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrun.core.corrections import Correction
from asrun.core.spans import extent
from asrun.core.transcript import Transcript, Utterance
from asrun.formats.clock import clock
from asrun.formats.span_index import SpanIndex

NO_SENTENCES = "the result has no sentences"
REPLACED = "a later correction took its place"
OUTDATED = "its words were corrected afterwards"
LEAST_MOVE = 0.4
"""Seconds. A sentence whose two edges shift by more than this was moved, and not just retyped."""
_NOTE = "A correction no longer fits"
_MOST_NOTES = 10


def placed(record: Correction, sentences: Sequence[Utterance]) -> Correction:
    """A text record that says where its sentences came to lie."""
    span = extent(sentences) if sentences else record.span
    if span == record.span:
        return replace(record, new_start=None, new_end=None)
    return replace(record, new_start=span.start, new_end=span.end)


def with_names(record: Correction, names: Mapping[str, str]) -> Correction:
    """A record that calls the speakers by their new names."""
    if record.kind == "cue" and record.text:
        label, colon, rest = record.text.partition(":")
        new = names.get(label) or {was.upper(): name.upper() for was, name in names.items()}.get(label)
        return replace(record, text=f"{new}:{rest}") if new and colon else record
    if record.unapplied or (record.speaker not in names and record.name not in names):
        return record
    speaker, name = (label and names.get(label, label) for label in (record.speaker, record.name))
    return replace(record, speaker=speaker, name=name)


def with_current_values(
    records: Sequence[Correction],
    sentences: Mapping[int | None, SpanIndex[Utterance]],
    titled: Mapping[str | None, SpanIndex[Any]],
) -> list[Correction]:
    """The records, each with the text or title that now stands, so that none holds deleted words."""
    claimed: set[int] = set()

    def current(record: Correction) -> Correction:
        if record.kind == "text" and record.text and not record.unapplied:
            own = [s for s in sentences[record.channel].centred_in(record.new_span) if id(s) not in claimed]
            claimed.update(map(id, own))
            return replace(record, text="\n".join(sentence.text for sentence in own))
        if record.kind == "title" and not record.unapplied and record.of in titled:
            item = titled[record.of].best_match(record.span)
            return replace(record, title=item.title or None) if item else record
        return record

    return list(map(current, reversed(records)))[::-1]


def with_misfit_notes(transcript: Transcript) -> Transcript:
    """The transcript with notes that name just those corrections which are unapplied now."""
    others = (note for note in transcript.notes if not note.startswith(_NOTE))
    return replace(transcript, notes=(*others, *misfit_notes(transcript.corrections)))


def misfit_notes(records: Iterable[Correction]) -> list[str]:
    notes = [
        f"{_NOTE}: the {record.kind} at {clock(record.start)}, since {record.unapplied}. It is kept under corrections."
        for record in records
        if record.unapplied not in (None, REPLACED)
    ]
    more = [f"{_NOTE} in {len(notes) - _MOST_NOTES} more places"] if len(notes) > _MOST_NOTES else []
    return notes[:_MOST_NOTES] + more
