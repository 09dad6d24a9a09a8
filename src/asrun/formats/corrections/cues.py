"""Keeping `cue` records on their words, through corrections of the text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from asrun.core.corrections import Correction
from asrun.core.spans import extent
from asrun.core.time import Span
from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.clock import rounded
from asrun.formats.corrections.cue_text import only_with, updated_text, without
from asrun.formats.corrections.records import LEAST_MOVE, OUTDATED, REPLACED
from asrun.formats.corrections.sentences import sentences_by_channel, words_by_channel
from asrun.formats.span_index import SpanIndex
from asrun.formats.tokens import diff


def updated_cues(
    records: Sequence[Correction], retyped: Mapping[str, bool], before: Transcript, after: Transcript
) -> list[Correction]:
    """The records, with each cue brought into line with the `retyped` text records that come after it.

    `retyped` says for each one's id whether `before` still has the words that it replaced.
    """
    updated = _without_replaced(records)
    if not (retyped and any(record.kind == "cue" for record in records)):
        return updated
    old, new = words_by_channel(before), sentences_by_channel(after)
    later: dict[int | None, SpanIndex[Span]] = defaultdict(SpanIndex)
    by_span: dict[int, Correction] = {}
    for number, record in reversed(list(enumerate(updated))):
        if record.id in retyped:
            later[record.channel].add(span := extent([record.span, record.new_span]))
            by_span[id(span)] = record
        elif record.kind == "cue" and record.unapplied in (None, OUTDATED):
            spans = [span for span in later[record.channel].touching(record.span) if span.overlap(record.span)]
            if spans:
                window, is_known = extent([record.span, *spans]), all(retyped[by_span[id(span)].id] for span in spans)
                words, sentences = old[record.channel].centred_in(window), new[record.channel].touching(window)
                updated[number] = _updated(record, words, sentences, window, is_known=is_known)
    return updated


def _without_replaced(records: Sequence[Correction]) -> list[Correction]:
    """The records, with each cue emptied that a later one overlaps. Its id tells the page that it was saved."""
    later: dict[int | None, SpanIndex[Span]] = defaultdict(SpanIndex)
    updated = list(records)
    for number, cue in reversed(list(enumerate(records))):
        if cue.kind == "cue" and cue.unapplied in (None, OUTDATED):
            if any(span.overlap(cue.span) or span == cue.span for span in later[cue.channel].touching(cue.span)):
                updated[number] = replace(cue, text=None, unapplied=REPLACED)
            if not cue.unapplied:
                later[cue.channel].add(cue.span)
    return updated


def _updated(
    cue: Correction, old: Sequence[Word], sentences: Sequence[Utterance], window: Span, *, is_known: bool
) -> Correction:
    """A cue record once the `old` words have become `sentences`; unapplied if its text cannot follow them."""
    was, now = [word for word in old if _is_under(word, cue)], _words_now_under(cue, old, sentences, window)
    if not now and (was or not is_known):
        return replace(cue, text=None, unapplied=REPLACED)
    before, after = ("".join(word.word for word in words) for words in (was, now))
    text = cue.text if cue.text is None else updated_text(cue.text, before if is_known else None, after)
    if not cue.unapplied and (text is not None or cue.text is None):
        shift = now[0].start - was[0].start if was and now else 0.0
        is_moved = abs(shift) > LEAST_MOVE and abs(now[-1].end - was[-1].end - shift) <= LEAST_MOVE
        near = (word for sentence in sentences for word in sentence.words)
        return replace(anchored(_shifted(cue, shift) if is_moved else cue, now, near), text=text)
    text = without(cue.text or "", before, after) if is_known else only_with(cue.text or "", after)
    return replace(cue, text=text, unapplied=OUTDATED)


def _words_now_under(cue: Correction, old: Sequence[Word], sentences: Sequence[Utterance], window: Span) -> list[Word]:
    """The words that stand for the `old` ones under a cue. An added word goes with its neighbour in its sentence."""
    placed = [(n, w) for n, one in enumerate(sentences) for w in one.words if window.start <= w.middle <= window.end]
    inside: dict[int, bool] = {}
    for _, was, now in diff((word.word for word in old), (word.word for _, word in placed)):
        under = [_is_under(old[number], cue) for number in was]
        if len(under) == len(now):
            inside.update(zip(now, under, strict=True))
        elif under:
            is_whole = len(set(under)) == 1
            inside |= {n: under[0] if is_whole else _is_under(placed[n][1], cue) for n in now}
    for step, numbers in ((-1, range(len(placed))), (1, reversed(range(len(placed))))):
        for number in numbers:
            if number not in inside and number + step in inside and placed[number + step][0] == placed[number][0]:
                inside[number] = inside[number + step]
    return [word for number, (_, word) in enumerate(placed) if inside.get(number, _is_under(word, cue))]


def _is_under(word: Word, cue: Correction) -> bool:
    return cue.start <= word.middle <= cue.end


def anchored(cue: Correction, words: Sequence[Word], near: Iterable[Word]) -> Correction:
    """The cue with the span of its words, less any edge on which another word of no length lies."""
    if not words:
        return cue
    span, others = extent(words), {word.middle for word in set(near) - set(words)}
    start = span.start + 0.001 * (span.start in others and span.start < words[0].middle)
    end = span.end - 0.001 * (span.end in others and span.end > words[-1].middle)
    return replace(cue, start=rounded(start), end=rounded(max(start, end)))


def _shifted(cue: Correction, seconds: float) -> Correction:
    start, end = (None if time is None else rounded(max(time + seconds, 0)) for time in (cue.new_start, cue.new_end))
    return replace(cue, new_start=start, new_end=end)
