"""Finding a name that the recogniser misspelt, split or joined."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain

from rapidfuzz import fuzz

from asrun.recognition.common_words import is_common, is_stop_word
from asrun.search.by_words import find_words
from asrun.search.pronunciation import distance, phones, sound_key, weight
from asrun.search.respellings import EXTRA_WORDS, Respellings, query_for
from asrun.search.scope import Match, Passage, Scope, Shard
from asrun.search.terms import terms

_SHARE = 0.13
"""Of the weight of the words that differ: the distance that they may be from the name's."""
_EVIDENCE, _MOST_EVIDENCE = 0.25, 1.2
"""Each unit of weight in the words that are spelt right allows the others this much more, up to the second figure."""
_MOST_SHARE = 0.45
"""However much is right, so that President Li is not President Xi."""
_LEAST_KEY_RATIO = 60
_PASSAGES_BY_ONE_WORD = 400
"""One word of a name leads to at most this many passages, shared among the shards. A commoner word leads to none."""
_FAR_OFF = 0.95
"""A match that scores this much is among the name's respellings, so no single word is needed to find it."""
_BEST_SCORE = 0.99
"""1 is for the name's own spelling."""
_ENDING = re.compile(r"(?<=\w\w)['’]\w{0,4}\W*$")  # Erdoğan's, İzmir'de
_BREAK = re.compile(r"(?:[?!;。？！]|\w{4}\.)\W*$")


def find_by_sound(scope: Scope, limit: int | None) -> list[Match]:
    """The matches, the most alike first."""
    found = [match._replace(score=1.0) for match in find_words(scope, limit)]
    if len(found) == limit:
        return found
    names = [_Name(scope, phrase) for phrase in scope.query.phrases]
    for number, files in scope.shards.items():
        floor = 0.0
        if len(found) == limit:  # A later file needs a better score than the last hit has, and an earlier one the same.
            is_later = next(iter(files.values())).path > found[-1].passage.file.path
            floor = (found[-1].score or 0) - (0 if is_later else 1e-6)
        with scope.reading(number) as shard:
            for name in names:
                found += filter(shard.keeps, name.matches(shard, number, floor))
        if limit and len(found) >= limit:
            found = _best_disjoint(found, limit)
    return _best_disjoint(found, limit)


class _Name:
    """One name of a query, which finds and scores its own misspellings."""

    def __init__(self, scope: Scope, phrase: str) -> None:
        self._phrase, self._words = phrase, terms(phrase).split()
        self._key = sound_key(phones(terms(phrase)))
        self._most_passages = max(_PASSAGES_BY_ONE_WORD // max(len(scope.shards), 1), 5)
        self._score = cache(self._uncached_score)
        respellings, languages = Respellings(scope.index.catalogue, self._words), scope.languages
        self._whole = {
            run: score
            for run in respellings.runs
            if not all(is_stop_word(entry.word, language) for entry in run for language in languages)
            and (score := self._likeness([entry.word for entry in run]))
        }
        self._single = respellings.words
        leads = {max((entry.word for entry in run), key=len) for run in chain(self._whole, *self._single)}
        self._is_lead = cache(lambda word: not leads.isdisjoint(terms(word).split()))

    def matches(self, shard: Shard, number: int, floor: float) -> Iterator[Match]:
        """Those that could score more than `floor`, and perhaps others."""
        whole = query_for((run for run, score in self._whole.items() if score > floor), number)
        ids = set(shard.ids(whole) if whole else ())
        for word in filter(None, (query_for(runs, number) for runs in self._single if floor < _FAR_OFF)):
            if len(found := shard.ids(word, self._most_passages + 1)) <= self._most_passages:
                ids.update(found)
        for passage in filter(None, map(shard.passage, ids)):
            for first, stop in self._runs(passage):
                if score := self._score(tuple(passage.words[first:stop]), passage.file.language):
                    yield Match(passage, first, stop, self._phrase, score)

    def _runs(self, passage: Passage) -> set[tuple[int, int]]:
        """The runs of words that hold a likely one, and whose sound keys are roughly the name's."""
        words, longest, runs = passage.words, len(self._words) + EXTRA_WORDS, set()
        for lead in (place for place, word in enumerate(words) if self._is_lead(word)):
            for first in range(max(lead - longest + 1, 0), min(lead + 1, passage.own_words)):
                key = ""
                for stop, word in enumerate(words[first : first + longest], first + 1):
                    key += _key_of(word)
                    if stop > lead and fuzz.ratio(key, self._key) >= _LEAST_KEY_RATIO:
                        runs.add((first, stop))
        return runs

    def _uncached_score(self, run: tuple[str, ...], language: str) -> float:
        """From 0, where the run is not taken for the name, to nearly 1."""
        if any(map(_BREAK.search, run[:-1])) or not (terms(run[0]) and terms(run[-1])):
            return 0.0
        written = (*run[:-1], _ENDING.sub("", run[-1]))
        score = max(self._likeness(terms(" ".join(form)).split()) for form in {run, written})
        differing = [word for word in written if not set(terms(word).split()) <= set(self._words)]
        if not (score and differing):
            return score
        # A capital shows that the recogniser took a word for a name, unless it only opens a sentence.
        are_names = [not (word.islower() or is_stop_word(terms(word), language)) for word in differing]
        return score if are_names[-1] or self._is_strict_match(run, None if any(are_names) else language) else 0.0

    def _likeness(self, words: list[str]) -> float:
        if re.findall(r"\d", "".join(words)) != re.findall(r"\d", "".join(self._words)):
            return 0.0
        wanted, found, right = _without_shared_ends(self._words, words)
        if not (wanted and found):
            return 0.0
        size, cost = weight(wanted), distance(wanted, found)
        allowed = min(_SHARE * size + min(_EVIDENCE * weight(right), _MOST_EVIDENCE), _MOST_SHARE * size)
        return round(min(1 - cost / (size + weight(right)), _BEST_SCORE), 3) if cost <= allowed else 0.0

    def _is_strict_match(self, run: tuple[str, ...], language: str | None) -> bool:
        """The test that alerts use, for words with no capital. With a language, its common words are spelt right."""
        from asrun.text.sounds import find_sounds

        matches = find_sounds(run, [self._phrase])
        if matches and language:  # Only now, since its dictionary is slow to load.
            matches = find_sounds(run, [self._phrase], lambda word: is_common(word, language))
        return any(match.stop - match.first == len(run) for match in matches)


@lru_cache(maxsize=1 << 16)
def _key_of(word: str) -> str:
    return sound_key(phones(terms(word)))


def _without_shared_ends(name: list[str], words: list[str]) -> tuple[str, str, str]:
    """The phones of each without the words that both start or end with, and the phones of those words."""
    name, words, shared = list(name), list(words), []
    for end in (0, -1):
        while name and words and name[end] == words[end]:
            shared.append(name.pop(end))
            del words[end]
    return phones(" ".join(name)), phones(" ".join(words)), phones(" ".join(shared))


def _best_disjoint(matches: Iterable[Match], limit: int | None) -> list[Match]:
    """The best matches that share no word with a better one."""
    kept, taken = [], set[tuple[int, tuple[float, float], str]]()
    for match in sorted(matches, key=lambda match: match.rank):
        passage = match.passage
        own = {(passage.file.id, passage.times(word), passage.words[word]) for word in range(match.first, match.stop)}
        if taken.isdisjoint(own):
            kept.append(match)
            taken |= own
            if len(kept) == limit:
                break
    return kept
