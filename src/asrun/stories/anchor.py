"""Finding the anchor: the speaker who opens, hands over, asks and keeps returning between the others."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf, log1p
from operator import attrgetter

from asrun.core.spans import spans_by
from asrun.core.time import Span, Timed, seconds_by
from asrun.core.transcript import Turn, Utterance
from asrun.stories.presenting import SpeechActs, speech_acts

# A day's log holds many programmes, so each slot is judged with only the slots on either side.
_SLOT = 600.0
_LEADING = 2.0
"""The weight of what a speaker says. Presence alone scores from about 1, for one return, to 6."""
_CONTRIBUTOR = 0.3
"""The share of their presence that counts for a reporter or a guest."""
_GUEST_TALK = 1.5
_START = attrgetter("start")


@dataclass(frozen=True)
class Shift(Span):
    """A stretch of the recording, and who presents it: the anchor first, then any co-presenters."""

    presenters: tuple[str, ...]


@dataclass(frozen=True)
class _Presence:
    reach: float
    """The share of the programme between this speaker's first turn and their last."""
    pieces: float
    """The effective number of parts into which their turns cut the programme: 1 / sum of the squared shares."""
    bookends: float
    """1 for opening the programme, plus a half for closing it: an excerpt may end on anyone."""

    @property
    def score(self) -> float:
        return self.reach * log1p(self.pieces) * (1 + self.bookends / 1.5)

    def rivals(self, anchor: "_Presence") -> bool:
        return self.reach >= 0.75 * anchor.reach and self.pieces >= min(max(3.5, 0.6 * anchor.pieces), 6)


def find_anchor(turns: Sequence[Turn], sentences: Sequence[Utterance] = ()) -> str | None:
    """The speaker who presents most of the recording, if anyone does. Without `sentences`, only the turns tell."""
    leads = Counter(shift.presenters[0] for shift in find_shifts(turns, sentences) if shift.presenters)
    return max(leads, key=leads.__getitem__, default=None)


def find_shifts(turns: Sequence[Turn], sentences: Sequence[Utterance] = ()) -> Iterator[Shift]:
    """The presenters of each slot, from the first turn to the last."""
    ordered, sentences = list(_holding_the_floor(turns)), sorted(sentences, key=_START)
    if not ordered:
        return
    for slot in Span(ordered[0].start, ordered[-1].end).split(_SLOT):
        around = slot.padded(_SLOT)
        nearby = _reaching(ordered, around)
        presenters = _presenters(nearby, speech_acts(_reaching(sentences, around))) if nearby else ()
        yield Shift(slot.start, slot.end, presenters)


def _holding_the_floor(turns: Sequence[Turn]) -> Iterator[Turn]:
    """The turns in order, without those that lie wholly within another."""
    end = -inf
    for turn in sorted(turns, key=lambda turn: (turn.start, -turn.end)):
        if turn.duration > 0 and turn.end > end:
            end = turn.end
            yield turn


def _reaching(spans: Sequence[Timed], bounds: Span) -> Sequence[Timed]:
    first = bisect_left(spans, bounds.start, key=_START)
    first -= first > 0 and spans[first - 1].end > bounds.start
    return spans[first : bisect_left(spans, bounds.end, key=_START)]


def _presenters(turns: Sequence[Turn], acts: SpeechActs) -> tuple[str, ...]:
    by_speaker = spans_by((turn.speaker, turn) for turn in turns)
    if len(by_speaker) == 1:
        return tuple(by_speaker)
    returns = Counter(after.speaker for before, after in pairwise(turns) if before.speaker != after.speaker)
    returns[turns[0].speaker] += 1
    presences = {
        name: _presence(own, returns[name], turns)
        for name, own in by_speaker.items()
        if returns[name] > 1 or acts.hosts[name] or (acts.asks[name] and name == turns[0].speaker)
    }
    if not presences:
        return ()

    def score(name: str) -> float:
        presence = presences[name].score * (_CONTRIBUTOR if acts.is_contributor(name) else 1)
        return presence + _LEADING * log1p(acts.leads(name))

    def also_presents(name: str) -> bool:
        """True of a co-presenter, and of a second label for the anchor's voice."""
        is_like_anchor = acts.hosts[name] or presences[name].rivals(presences[anchor])
        # A co-presenter may answer more than ask, but does not talk far more than the anchor, as a guest does.
        is_called_on = acts.reports[name] or talk[name] > _GUEST_TALK * talk[anchor]
        return bool(is_like_anchor) and not (is_called_on and acts.is_contributor(name))

    talk = seconds_by((turn.speaker, turn) for turn in turns)
    anchor, *others = sorted(presences, key=score, reverse=True)
    namesakes = (name for name in by_speaker if acts.are_one_person(name, anchor))
    return tuple(dict.fromkeys([anchor, *filter(also_presents, others), *namesakes]))


def _presence(own: Sequence[Turn], appearances: int, everyone: Sequence[Turn]) -> _Presence:
    programme = Span(everyone[0].start, max(turn.end for turn in everyone))
    cuts = [programme.start, *(turn.middle for turn in own), programme.end]
    squares = sum(((end - start) / programme.duration) ** 2 for start, end in pairwise(cuts))
    return _Presence(
        reach=(own[-1].end - own[0].start) / programme.duration,
        pieces=min(1 / max(squares, 0.05), appearances),
        bookends=(own[0] is everyone[0]) + (own[-1] is everyone[-1]) / 2,
    )
