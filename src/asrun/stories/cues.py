"""Signs that a story starts, other than its subject: who speaks, the music, pauses and stock phrases.

Every weight is in nats: how much likelier the sign makes a start, on the scale of the topic model's evidence.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import log
from operator import attrgetter

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Music, Turn, Utterance
from asrun.stories.anchor import find_shifts
from asrun.stories.wording import Language

_ANY_SENTENCE = -2.0
_MID_SENTENCE = -6.0
_ANNOUNCES = 5.0
_INTRODUCES = 1.5
_CONTINUES = -3.0
_FRAGMENT = -2.0
_AFTER_CLOSE = 2.0
_AFTER_QUESTION = -3.0
_PAUSE = 1.5
_MUSIC_ALONE = 7.0
_MUSIC_EDGE = 1.0
_CONTRIBUTOR = -6.0
_PRESENTER_RETURNS = 1.0
_NEW_CAST = 6.0
_LONG_SPELL = -3.0

_SENTENCE_ENDS = tuple(".!?…。！？؟।")


@dataclass(frozen=True)
class Link:
    """A presenter's sentences, `first` to `last`, between two different casts. Some story should start among them."""

    first: int
    last: int
    weight: float


@dataclass(frozen=True)
class Cues:
    starts: list[float]
    """For each sentence, the evidence that a story starts with it."""
    links: list[Link]


def weigh_cues(
    sentences: Sequence[Utterance], languages: Sequence[Language], turns: Sequence[Turn], music: Sequence[Music]
) -> Cues:
    played = Timeline(music)
    presenting = _presenting(sentences, turns)
    heard_music = [0.0, *(_music(before, after, played) for before, after in pairwise(sentences))]
    starts = [0.0]
    for index, (before, after) in enumerate(pairwise(sentences), 1):
        evidence = (
            _ANY_SENTENCE + heard_music[index] + _pause(before, after) + _phrasing(before, after, languages[index])
        )
        if presenting[index] is False:
            # After a sting, an unknown voice may well be the anchor, misheard over the music.
            fresh = heard_music[index] >= _MUSIC_ALONE and before.speaker != after.speaker
            evidence += _CONTRIBUTOR / 3 if fresh else _CONTRIBUTOR
        elif presenting[index] and not presenting[index - 1]:
            evidence += _PRESENTER_RETURNS
        starts.append(evidence)
    links = list(_links(sentences, presenting))
    breaks = {link.first for link in links} | {i for i, weight in enumerate(heard_music) if weight >= _MUSIC_ALONE}
    for first, last in pairwise(sorted({0, *breaks, len(sentences)})):
        # An hour of unbroken talk wants chapters of minutes, where a short bulletin wants stories of seconds.
        spell = min(sentences[last - 1].end - sentences[first].start, 3600)
        for index in range(first + 1, last):
            starts[index] += _LONG_SPELL * log(max(spell / 300, 1))
    return Cues(starts, links)


def _presenting(sentences: Sequence[Utterance], turns: Sequence[Turn]) -> list[bool | None]:
    """Whether a presenter says each sentence; None where the speaker or the presenters are unknown."""
    shifts = list(find_shifts(turns))
    if not shifts:
        return [None] * len(sentences)
    roles: list[bool | None] = []
    for sentence in sentences:
        shift = shifts[max(bisect_right(shifts, sentence.middle, key=attrgetter("start")) - 1, 0)]
        roles.append(sentence.speaker in shift.presenters if sentence.speaker and shift.presenters else None)
    return roles


def _links(sentences: Sequence[Utterance], presenting: Sequence[bool | None]) -> Iterator[Link]:
    runs = [list(run) for _, run in groupby(range(len(sentences)), key=lambda index: presenting[index] is False)]
    for before, link, after in zip(runs, runs[1:], runs[2:], strict=False):
        if presenting[link[0]] is False:
            continue
        old, new = ([sentences[index].speaker for index in run] for run in (before, after))
        if new[0] == old[-1]:  # The presenter is putting questions to someone.
            yield Link(link[0], link[-1], -_NEW_CAST / 2)
        else:
            # A whole report ends its story; a short clip is often followed by another on the same subject.
            away = sentences[before[-1]].end - sentences[before[0]].start
            yield Link(link[0], link[-1], _NEW_CAST * (1 if len(set(old)) > 1 else min(away / 30, 1)))


def _music(before: Utterance, after: Utterance, played: Timeline) -> float:
    if played.within(Span(before.end, max(before.end, after.start))).duration >= 1.5:
        return _MUSIC_ALONE
    near = Span(min(before.end, after.start), after.start).padded(1.0)
    following = played.spans[bisect_left(played.spans, near.start, key=attrgetter("end")) :][:1]
    return _MUSIC_EDGE * any(near.start <= edge <= near.end for span in following for edge in (span.start, span.end))


def _pause(before: Utterance, after: Utterance) -> float:
    """Nothing for a breath; more with each doubling, up to a few seconds."""
    return _PAUSE * log(min(max(after.start - before.end, 0.7), 5) / 0.7)


def _phrasing(before: Utterance, after: Utterance, language: Language) -> float:
    said, text = before.text.rstrip("\"'”’»」)"), after.text
    if language.find("announces", text):
        evidence = _ANNOUNCES
    elif language.find("continues", text):
        evidence = _CONTINUES
    else:
        evidence = _INTRODUCES * bool(language.find("introduces", text)) + _FRAGMENT * (after.duration < 2)
    evidence += _AFTER_CLOSE * bool(language.find("closes", said))
    evidence += _AFTER_QUESTION * (said.endswith(("?", "？")) or bool(language.find("announces", said)))
    return evidence + _MID_SENTENCE * (text[:1].islower() and not said.endswith(_SENTENCE_ENDS))
