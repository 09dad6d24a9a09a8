"""The words of a script that match recognised words, with their times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean

import numpy as np

from asrun.alignment.letters import UNPAIRED, pair_letters
from asrun.alignment.script import Script
from asrun.alignment.spelling import LETTERS_IN_A_NUMERAL, Indices, Spelling, count_digits
from asrun.core.time import Span
from asrun.core.transcript import Word

LONGEST_SLIP = 20
"""Letters. So few, in a sentence that was said, are more likely missed by the recogniser than left out."""

_LEAST_SHARE, _LEAST_SHARE_OF_AN_ASIDE = 0.45, 0.7
"""Of a phrase's letters, that must match for it to count as said."""
_ENOUGH_LETTERS = 40
"""With this many matching, a long phrase was at least partly said."""
_LEAST_SIMILARITY = 0.35, 0.65
"""Of the recognised words' letters, that must match: if the recogniser was quite unsure of them, and if it was sure."""
_LONGEST_SHORT_PHRASE = 12
_STRAY_PAUSE, _STRAY_SHARE = 0.45, 0.6
"""Words that a longer pause parts from their phrase, and that match less well than this, are someone else's."""


def matched_words(script: Script, written: Spelling, recognised: Spelling, said: Sequence[Word]) -> dict[int, Word]:
    """The script's words that have recognised letters, by index, in the order of the recording.

    `written` spells the script, and `recognised` the words `said`. A probability is the share of letters that match.
    """
    pairs = pair_letters(written, recognised)
    own, theirs = np.frombuffer(written.letters, np.uint8), np.frombuffer(recognised.letters, np.uint8)[pairs]
    same = (pairs != UNPAIRED) & (own == theirs)
    # A number that the two texts write in different ways is no evidence, for or against.
    counted = same | ((own >= ord("a")) & ((pairs == UNPAIRED) | (theirs >= ord("a"))))
    for phrase, indices in zip(script.phrases, script.ranges, strict=True):
        letters = slice(written.offsets[indices.start], written.offsets[indices.stop])
        paired = pairs[letters] != UNPAIRED
        touched = np.unique(recognised.word_of[pairs[letters][paired & counted[letters]]]).tolist()
        size = sum(len(recognised.keys[index]) for index in touched)
        needed = size * np.interp(
            fmean([said[index].probability for index in touched] or [1]), (0, 1), _LEAST_SIMILARITY
        )
        matching, length = same[letters].sum(), counted[letters].sum()
        if touched and not paired.all():  # Some letters may spell a number that was recognised in digits.
            length -= LETTERS_IN_A_NUMERAL * count_digits(said[max(touched[0] - 1, 0) : touched[-1] + 2])
        if phrase.kind == "speech":
            # A short phrase is paired with other letters only where its neighbours leave it no other place.
            is_misheard = len(paired) <= _LONGEST_SHORT_PHRASE and paired.sum() >= 0.75 * len(paired)
            is_said = is_misheard or matching >= max(min(_LEAST_SHARE * length, _ENOUGH_LETTERS), needed, 1)
        else:
            is_said = matching >= max(_LEAST_SHARE_OF_AN_ASIDE * len(paired), needed)
        if not is_said:
            pairs[letters] = UNPAIRED

    matches = np.bincount(written.word_of[same], minlength=len(written.keys)).tolist()
    words = {
        index: Word(span.start, span.end, script.words[index], matches[index] / len(written.keys[index]))
        for index, span in _spans(pairs, written, recognised, said).items()
    }
    strays = set(_strays(words, script, written))
    return {index: word for index, word in words.items() if index not in strays}


def _spans(pairs: Indices, written: Spelling, recognised: Spelling, said: Sequence[Word]) -> dict[int, Span]:
    """Each recognised word's time, shared among the script's words that have letters in it."""
    rows = np.flatnonzero(pairs != UNPAIRED)
    owners = np.full(len(recognised.letters), UNPAIRED)
    owners[pairs[rows]] = written.word_of[rows]
    spans: dict[int, Span] = {}
    for word, (first, stop) in zip(said, pairwise(recognised.offsets.tolist()), strict=True):
        starts: dict[int, float] = {}
        for at, owner in enumerate(owners[first:stop].tolist()):
            if owner != UNPAIRED:
                starts.setdefault(owner, word.start + (word.duration * at / (stop - first) if starts else 0))
        for owner, (start, end) in zip(starts, pairwise([*starts.values(), word.end]), strict=True):
            earlier, span = spans.get(owner), Span(start, end)
            if earlier and start - earlier.end > _STRAY_PAUSE and written.keys[owner].isalpha():
                spans[owner] = max(earlier, span, key=lambda part: part.duration)  # No word is said across a pause.
            else:
                spans[owner] = Span(earlier.start, end) if earlier else span
    return spans


def _strays(words: dict[int, Word], script: Script, written: Spelling) -> Iterator[int]:
    """The few words of a phrase that were paired by chance with something said before it, after it or elsewhere."""

    def letters(run: Sequence[int]) -> str:
        return "".join(written.keys[index] for index in run)

    places = defaultdict(list)
    for phrase, indices in groupby(words, script.phrase_of.__getitem__):
        places[phrase].append(list(indices))
    for own in places.values():
        main = max(own, key=len)
        yield from (index for run in own if run is not main and len(letters(run)) <= LONGEST_SLIP for index in run)
        cuts = [at for at in range(1, len(main)) if words[main[at]].start - words[main[at - 1]].end > _STRAY_PAUSE]
        for run in (main[: cuts[0]], main[cuts[-1] :]) if cuts else ():
            share = fmean([words[index].probability for index in run], [len(written.keys[index]) for index in run])
            if share < _STRAY_SHARE and len(letters(run)) <= LONGEST_SLIP and letters(run).isalpha():
                yield from run
