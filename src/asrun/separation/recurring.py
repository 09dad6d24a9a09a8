"""Extracting one whole, clean copy of each piece of music and each spot that recurs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from asrun.core.audio import Audio
from asrun.core.progress import Progress
from asrun.core.time import Span, Timeline
from asrun.separation.alignment import Repeat
from asrun.separation.clean_copy import clean_copy, identical_parts
from asrun.separation.guard import FindSpeech
from asrun.separation.known import Known
from asrun.separation.matches import Tracks
from asrun.separation.repeats import Copy, Episodes

_SHORTEST_SECONDS = 0.7
_SHORTEST_REMAINDER = 3.0  # The least new music that is worth a file, in a piece that is mostly known.
_SHORTEST_SPOT, _LONGEST_SPOT = 4.0, 125.0
_LONGEST_STING = 6.0
_LEAST_MUSIC_SHARE = 0.3  # Less, and what recurs may be a hum or a room's noise.
_LEAST_WORDS_SHARE = 0.25  # With more recorded speech than this, a piece is a spot.
_SHORTEST_PHRASE = 1.5  # Over a bed, the pauses are identical whoever speaks.
_NEARBY_SECONDS = 30.0
_EDGE_SECONDS, _SAME_EDGE = 1.0, 0.5
_MAX_COPIES = 6


@dataclass(frozen=True)
class Piece:
    """One copy of something that recurs."""

    audio: Audio
    """It starts at its time in the episode."""
    episode: int
    is_spot: bool


def recurring(
    episodes: Episodes,
    music: Tracks | None,
    spots: Tracks | None,
    find_speech: FindSpeech,
    threads: int,
    progress: Progress,
) -> Iterator[Piece]:
    """Each recurring piece once, longest and clearest first, except those that the two libraries have."""
    audio, known = episodes.audio, Known(music, spots, find_speech)
    copies = [copy for copy in episodes.copies(threads, progress) if not _is_rerun(episodes, copy)]
    copies.sort(key=lambda copy: -copy.strength)
    starts, ends = np.array([copy.start for copy in copies]), np.array([copy.end for copy in copies])
    done = Timeline()
    for seed in copies:
        if done.gaps(seed).duration < min(_SHORTEST_REMAINDER, seed.duration / 2):
            continue
        near = [copies[index] for index in np.flatnonzero((starts < seed.end) & (ends > seed.start))]
        spans: Iterable[Span]
        if is_spot := _has_same_words(episodes, seed, seed):
            spans = _new_spots(episodes, seed, near, known)
        elif near := [copy for copy in near if not copy.is_loop]:
            spans = _new_music(episodes, seed, near, known)
        else:
            continue
        done |= Timeline([seed])
        for span in spans:
            sound = clean_copy(audio, span, _best_copies(episodes, span, near, is_spot))
            known.add(sound, is_spot)
            stretch = episodes.stretch_at(span.middle)
            yield Piece(Audio(sound.samples, stretch.origin + sound.start - stretch.start), stretch.episode, is_spot)


def _new_music(episodes: Episodes, seed: Copy, near: Sequence[Copy], known: Known) -> Timeline:
    """The piece around `seed`, as far as any of its copies reaches; or what is new of it, if most is known."""
    whole = Timeline([seed, *(copy for copy in near if 2 * copy.overlap(seed) > copy.duration)]).spans[0]
    whole = _to_edges(episodes, whole, seed)
    if not episodes.music.within(whole):
        return Timeline()
    old = known.music_in(episodes, whole)
    # A library may hold only a scrap of the piece, and a play should not be listed in two halves.
    is_scrap = 2 * old.duration < whole.duration and whole.duration > _SHORTEST_REMAINDER
    new = old.gaps(whole).at_least(_SHORTEST_REMAINDER) if old and not is_scrap else Timeline([whole])
    if new and (in_spots := known.spots_in(episodes, whole)):  # The slowest check, so the last.
        new = (old | in_spots).gaps(whole).at_least(_SHORTEST_REMAINDER)
    return Timeline(
        span
        for span in new
        if episodes.music.within(span).duration > _LEAST_MUSIC_SHARE * span.duration
        and (span.duration >= _LONGEST_STING or _is_sting(episodes, span, seed))
    )


def _to_edges(episodes: Episodes, span: Span, copy: Copy) -> Span:
    """`span` out to the edges of its music, if near and the same in the copy. Tape's wow loses a match early."""
    reach, lead = span.padded(min(_LONGEST_STING, span.duration / 2)), copy.alignment.lead
    here, there = (episodes.music.within(place) - episodes.speech for place in (reach, reach.shifted(lead)))
    start, end = span.start, span.end
    for one, other in product(here, there.shifted(-lead)):
        if one.covers(span.start) and one.start > reach.start and abs(one.start - other.start) < _SAME_EDGE:
            start = one.start
        if one.covers(span.end) and one.end < reach.end and abs(one.end - other.end) < _SAME_EDGE:
            end = one.end
    # Within a second, the match's edge is the more exact.
    return Span(
        *(new if abs(new - old) > _EDGE_SECONDS else old for new, old in ((start, span.start), (end, span.end)))
    )


def _is_sting(episodes: Episodes, span: Span, copy: Copy) -> bool:
    """Whether a short piece stands alone in one of its two places. If not, it is a bar that two pieces share."""
    for place in (span, span.shifted(copy.alignment.lead)):
        around = Timeline(run for run in episodes.music.within(place.padded(_NEARBY_SECONDS)) if run.overlap(place))
        alone = around - episodes.speech
        if alone.within(place).duration >= max(_SHORTEST_SECONDS, alone.duration / 2):
            return True
    return False


def _new_spots(episodes: Episodes, seed: Copy, near: Sequence[Copy], known: Known) -> Iterator[Span]:
    """The unknown spots in `seed`. Each is checked only when asked for, since it may repeat the one before."""
    period = abs(seed.alignment.lead)  # A spot that ran three times in a row overlaps its own copy.
    joins = [*np.arange(seed.start + period, seed.end, period).tolist(), *_joins(near)]
    for part in _parted(seed, joins):
        for span in known.spots_in(episodes, part).gaps(part).at_least(_SHORTEST_SPOT):
            if (
                span.duration <= _LONGEST_SPOT
                and any(_has_same_words(episodes, copy, span) for copy in near)
                and 2 * known.spoken_music_in(episodes, span).duration < span.duration
            ):
                yield span


def _joins(copies: Sequence[Copy]) -> list[float]:
    """Where one copy ends and another starts: two spots that ran in this order twice, and each also alone."""
    return [
        (before.end + after.start) / 2
        for before in copies
        for after in copies
        if abs(after.start - before.end) < _EDGE_SECONDS and abs(before.alignment.lead - after.alignment.lead) > 1
    ]


def _parted(span: Span, times: Sequence[float]) -> list[Span]:
    edges = [span.start]
    for time in sorted(times):
        if edges[-1] + _SHORTEST_SPOT <= time <= span.end - _SHORTEST_SPOT:
            edges.append(time)
    return [Span(start, end) for start, end in pairwise([*edges, span.end])]


def _is_rerun(episodes: Episodes, copy: Copy) -> bool:
    """Whether this is a programme or a report that was played again, and would hide the theme within it."""
    return copy.duration > _LONGEST_SPOT and _has_same_words(episodes, copy, copy, share=0.5)


def _best_copies(episodes: Episodes, span: Span, near: Sequence[Copy], is_spot: bool) -> list[Copy]:
    """The strongest copies of `span`, each from another play. A spot's must have the same words."""
    best: list[Copy] = []
    for copy in near:
        if len(best) == _MAX_COPIES or not copy.overlap(span):
            continue
        if any(2 * other.elsewhere.overlap(copy.elsewhere) > copy.duration for other in best):
            continue
        if not is_spot or _has_same_words(episodes, copy, span):
            best.append(copy)
    return best


def _has_same_words(episodes: Episodes, copy: Copy, span: Span, share: float = _LEAST_WORDS_SHARE) -> bool:
    """Whether this share of `span` is speech that the copy has too, as opposed to a live voice over the same music."""
    common = copy.within(span)
    speech = episodes.speech.within(common)
    if speech.duration <= share * span.duration:
        return False
    identical = Timeline(identical_parts(episodes.audio, Repeat(Timeline([common]), copy.alignment)), bridging=0.01)
    return (identical & speech).at_least(_SHORTEST_PHRASE).duration > share * span.duration
