"""The list of speakers that follows from corrected sentences and names."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from asrun.core.corrections import Correction
from asrun.core.spans import extent
from asrun.core.time import Span, seconds_by
from asrun.core.transcript import Introduction, Speaker, Turn, Utterance
from asrun.formats.clock import rounded
from asrun.formats.span_index import SpanIndex
from asrun.formats.tokens import diff, match_key, tokens_of
from asrun.text.scripts import UNSPACED_LETTERS

_NAME_PART = re.compile(rf"[{UNSPACED_LETTERS}]|[^\W{UNSPACED_LETTERS}]+")


def updated_speakers(
    speakers: Sequence[Speaker], talk: Sequence[Turn | Utterance], labels: Collection[str]
) -> tuple[Speaker, ...]:
    """Those who still talk, with their talk times. A name that is not among the earlier `labels` is a person's."""
    entries = {speaker.name: speaker for speaker in speakers}
    updated = []
    for name, seconds in seconds_by((span.speaker, span) for span in talk if span.speaker).items():
        entry = entries.get(name, Speaker(name, 0))
        updated.append(replace(entry, talk_time=rounded(seconds), named=entry.named if name in labels else True))
    return tuple(updated)


def renamed_speakers(speakers: Iterable[Speaker], names: Mapping[str, str]) -> list[Speaker]:
    """The entries under their new names. Of those that merge, the one that had the name gives what it can."""
    merged: dict[str, Speaker] = {}
    for entry in sorted(speakers, key=lambda entry: entry.name in names):
        name = names.get(entry.name, entry.name)
        first = merged.get(name, entry)
        introduced = first if first.introduced_as else entry
        merged[name] = replace(
            first,
            name=name,
            anchor=first.anchor or entry.anchor,
            introduced_as=introduced.introduced_as,
            introduction=introduced.introduction,
        )
    return list(merged.values())


def with_introductions(
    speakers: Iterable[Speaker],
    sentences: SpanIndex[Utterance],
    changed: SpanIndex[Span],
    records: Sequence[Correction],
) -> tuple[Speaker, ...]:
    """The speakers, with each introduction as its sentence now reads. A name that is no longer said goes with it."""

    def updated(speaker: Speaker) -> Speaker:
        old = speaker.introduction
        if old is None or not changed.touching(old):
            return speaker
        place = next((r.new_span for r in reversed(records) if r.kind == "text" and r.span.covers(old.middle)), old)
        near = [one for one in sentences.touching(extent([place, old])) if one.overlap(place) or one.overlap(old)]
        tokens = tokens_of(old.text)
        for sentence in sorted(near, key=lambda one: -_shared_words(tokens, one)):
            name = _name_as_corrected(speaker.introduced_as or "", old.text, sentence.text)
            if name and (_shared_words(tokens, sentence) and sentence.within(place).duration > sentence.duration / 2):
                new = Introduction(sentence.start, sentence.end, sentence.text)
                return replace(speaker, introduced_as=name, introduction=new)
        return replace(speaker, introduced_as=None, introduction=None)

    return tuple(map(updated, speakers))


def _shared_words(tokens: Iterable[str], sentence: Utterance) -> int:
    return len(set(map(match_key, tokens)) & set(map(match_key, tokens_of(sentence.text))))


def _name_as_corrected(name: str, old: str, new: str) -> str | None:
    """The words of `new` that stand where `name` stood in `old`. None if they were deleted, or are no name."""
    start = old.casefold().find(name.casefold())
    if start < 0:  # It is spelt as in another sentence.
        return name
    before, after = (list(_NAME_PART.finditer(text)) for text in (old, new))
    own = {n for n, part in enumerate(before) if start <= part.start() < start + len(name)}
    found = []
    for _, was, now in diff((part[0] for part in before), (part[0] for part in after)):
        if len(was) == len(now):
            found += [after[place] for number, place in zip(was, now, strict=True) if number in own]
        elif own.intersection(was):
            found += after[now.start : now.stop]
    found = [part for part in found if not part[0].islower() or part[0] in name.split()]
    if [part[0] for part in found] == _NAME_PART.findall(name):
        return name
    return new[found[0].start() : found[-1].end()] if found else None
