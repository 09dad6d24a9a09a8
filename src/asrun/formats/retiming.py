"""Word times for corrected text."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from asrun.core.spans import extent
from asrun.core.time import Span
from asrun.core.transcript import Word
from asrun.formats.clock import rounded
from asrun.formats.tokens import diff, tokens_of
from asrun.formats.words import spread
from asrun.text.scripts import TOKEN, UNSPACED

# Seconds to a character: faster than anyone talks, a newsreader's pace, and slower than anyone talks.
_FASTEST, _USUAL, _SLOWEST = 0.03, 0.07, 0.25
_PHRASE_WORDS = 3


def retimed(lines: Sequence[str], words: Sequence[Word], span: Span, gaps: tuple[Span, Span]) -> list[list[Word]]:
    """The words of each line, which together replace the `words` in `span`.

    Words that stand keep their times, and new ones share the time of those they replace. What is added at the start
    or the end reaches into the `gaps` before and after the span.
    """
    by_line = [tokens_of(line) for line in lines]
    tokens = [token for line in by_line for token in line]
    breaks = [0, *accumulate(map(len, by_line))]
    old = [part for word in words for part in spread(TOKEN.findall(word.word), word, word.probability)]
    timed: list[Word] = []
    phrases = []
    for _, was, now in diff((word.word for word in old), tokens):
        first, stop, new_first, new_stop = was.start, was.stop, now.start, now.stop
        pieces, replaced = tokens[new_first:new_stop], old[first:stop]
        if len(pieces) == len(replaced):
            timed += (
                Word(word.start, word.end, piece, word.probability if piece.strip() == word.word.strip() else 1.0)
                for piece, word in zip(pieces, replaced, strict=True)
            )
            continue
        if replaced:
            place = Span(replaced[0].start, max(word.end for word in replaced))
        else:
            end = old[first].start if first < len(old) else span.end
            place = Span(min(old[first - 1].end if first else span.start, end), end)
        added = len(pieces) - len(replaced)
        is_line = added > 0 and sum(new_first <= edge <= new_stop for edge in breaks) > 1 and len(lines) > 1
        if is_phrase := is_line or added >= _PHRASE_WORDS:
            phrases.append((new_first, new_stop))
        if added > 0 and old:
            wanted = _length(pieces) * (_SLOWEST if is_phrase and (is_line or not replaced) else _USUAL)
            sides = gaps[0] if first == 0 else None, gaps[1] if stop == len(old) else None
            place = _widened(place, wanted, *sides, detached=is_phrase and not replaced)
        timed += spread(pieces, place)
    for first, stop in phrases:
        _make_room(timed, first, stop)
    return [list(_rounded(timed[first:stop])) for first, stop in pairwise(breaks)]


def fitted(words: Sequence[Word], bounds: Span) -> list[Word]:
    """Words that start and end at `bounds`. Where only the edges were trimmed, the inner words keep their times."""
    span = extent(words)
    if is_trimmed(words, bounds):
        moved = [word.clipped(bounds) for word in words]
    elif span.duration:
        scale = bounds.duration / span.duration
        edges = ((bounds.start + (time - span.start) * scale for time in (word.start, word.end)) for word in words)
        moved = [Word(start, end, w.word, w.probability) for (start, end), w in zip(edges, words, strict=True)]
    else:
        moved = list(spread([word.word or " " for word in words], bounds))
    moved[0] = Word(bounds.start, moved[0].end, moved[0].word, moved[0].probability)
    moved[-1] = Word(moved[-1].start, bounds.end, moved[-1].word, moved[-1].probability)
    return list(_rounded(moved))


def is_trimmed(words: Sequence[Word], bounds: Span) -> bool:
    """Whether new bounds still hold every word, and are not the old ones shifted."""
    is_shifted = abs(extent(words).duration - bounds.duration) < 0.002
    return not is_shifted and all(bounds.start <= word.middle <= bounds.end for word in words)


def _widened(place: Span, wanted: float, before: Span | None, after: Span | None, *, detached: bool) -> Span:
    """`place`, grown into the gaps to last `wanted` seconds. A `detached` one need not touch its sentence."""
    start, end = place.start, place.end
    if after and after.duration:
        start = after.start if detached else start
        end = max(end, min(after.end, start + wanted))
    if before and before.duration:
        end = before.end if detached else end
        start = min(start, max(before.start, end - wanted))
    return Span(start, end)


def _make_room(words: list[Word], first: int, stop: int) -> None:
    """Where a phrase was typed into no pause, share out the time of the words around it."""
    size = stop - first
    while stop - first < len(words):
        if extent(words[first:stop]).duration >= _FASTEST * _length([word.word for word in words[first:stop]]):
            break
        first, stop = max(first - 1, 0), min(stop + 1, len(words))
    if stop - first > size:
        shares = spread([word.word for word in words[first:stop]], extent(words[first:stop]))
        words[first:stop] = [
            Word(share.start, share.end, word.word, word.probability)
            for share, word in zip(shares, words[first:stop], strict=True)
        ]


def _length(pieces: Sequence[str]) -> int:
    """A text's length in Latin characters. One of an unspaced script takes about three times as long to say."""
    text = "".join(pieces)
    return len(text) + 2 * len(UNSPACED.findall(text))


def _rounded(words: Sequence[Word]) -> Iterator[Word]:
    return (Word(rounded(word.start), rounded(word.end), word.word, word.probability) for word in words)
