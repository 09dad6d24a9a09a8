"""The turns that follow from corrected sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from asrun.core.corrections import Correction
from asrun.core.spans import spans_by, timelines_by
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Utterance
from asrun.formats.span_index import SpanIndex

_PAUSE_IN_TURN = 1.0


def updated_turns(
    turns: Sequence[Turn], sentences: Sequence[Utterance], changes: Mapping[str | None, Sequence[Span]]
) -> tuple[Turn, ...]:
    """Turns made again from the sentences wherever those changed.

    The changes under None concern every speaker, except where two talk at once: the second often has no words there.
    """
    all_turns = spans_by((turn.speaker, turn) for turn in turns)
    all_sentences = spans_by((sentence.speaker, sentence) for sentence in sentences if sentence.speaker)
    overlaps = _overlaps(turns)
    everyone, shared = SpanIndex(sentences), Timeline(changes.get(None, ())) - overlaps
    emptied = Timeline(span for spans in changes.values() for span in spans if not everyone.centred_in(span))
    updated: list[Turn] = []
    for speaker in dict.fromkeys([*all_turns, *all_sentences]):
        own_turns, said = all_turns.get(speaker, []), SpanIndex(all_sentences.get(speaker, ()))
        changed = Timeline([*changes.get(speaker, ()), *(Timeline([*own_turns, *said]) & shared)])
        updated += (turn for turn in own_turns if not changed.within(turn))
        touched = [turn for turn in own_turns if changed.within(turn)]
        rests = Timeline(touched) - changed
        pieces = Timeline(
            [
                *(rest for rest in rests if any(rest.overlap(sentence) for sentence in said.touching(rest))),
                *(rests & overlaps),
                *(sentence for sentence in said if changed.within(sentence)),
            ]
        )
        pauses = (Span(one.end, other.start) for one, other in pairwise(pieces))
        bridges = (
            pause
            for pause in pauses
            if pause.duration <= _PAUSE_IN_TURN and not everyone.centred_in(pause) and not emptied.covers(pause.middle)
        )
        unsure = Timeline(turn for turn in touched if turn.unsure)
        for span in pieces | Timeline(bridges):
            updated += _marked(Turn(span.start, span.end, speaker), said.centred_in(span), unsure)
    return joined_turns(updated)


def joined_turns(turns: Iterable[Turn]) -> tuple[Turn, ...]:
    """Turns in order. Those of one speaker that touch are made one, unless only one of them is unsure."""
    joined: list[Turn] = []
    for speaker, own in spans_by((turn.speaker, turn) for turn in turns).items():
        sure = Timeline(turn for turn in own if not turn.unsure)
        joined += (Turn(span.start, span.end, speaker) for span in sure)
        joined += (Turn(span.start, span.end, speaker, unsure=True) for span in Timeline(own) - sure)
    return tuple(sorted(joined, key=lambda turn: turn.start))


def with_confirmed_speakers(
    turns: tuple[Turn, ...], sentences: SpanIndex[Utterance], records: Iterable[Correction]
) -> tuple[Turn, ...]:
    """The turns, with none unsure where a person has said who talks."""
    confirmed = timelines_by(
        (record.speaker, record.new_span)
        for record in records
        if record.kind in ("speaker", "text") and record.speaker and not record.unapplied
    )
    parts: list[Turn] = []
    for turn in turns:
        if turn.unsure and turn.speaker in confirmed and confirmed[turn.speaker].within(turn):
            said = [sentence for sentence in sentences.centred_in(turn) if sentence.speaker == turn.speaker]
            parts += _marked(turn, said, confirmed[turn.speaker].gaps(turn))
        else:
            parts.append(turn)
    return turns if parts == list(turns) else joined_turns(parts)


def _marked(turn: Turn, sentences: Sequence[Span], unsure: Timeline) -> Iterator[Turn]:
    """A turn, cut between its sentences that lie mostly in `unsure` and those that do not."""
    runs = groupby(sentences or [turn], lambda one: 2 * unsure.within(one).duration > one.duration)
    starts = [(is_unsure, next(run).within(turn).start) for is_unsure, run in runs]
    edges = pairwise([turn.start, *(start for _, start in starts[1:]), turn.end])
    for (is_unsure, _), (start, end) in zip(starts, edges, strict=True):
        yield Turn(start, end, turn.speaker, is_unsure or None)


def _overlaps(turns: Iterable[Turn]) -> Timeline:
    """Where two turns run at once."""
    spans, reached = [], 0.0
    for turn in sorted(turns, key=lambda turn: turn.start):
        spans.append(Span(turn.start, min(turn.end, reached)))
        reached = max(reached, turn.end)
    return Timeline(spans)
