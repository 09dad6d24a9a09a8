"""The archive's words, and runs of them, that could be a name. They choose the passages to compare with it."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache

from rapidfuzz import fuzz, process

from asrun.search.pronunciation import KEY_LETTERS, distance, phones, sound_key, weight
from asrun.search.terms import any_of
from asrun.search.vocabulary import Entry, with_sound_keys

EXTRA_WORDS = 2
"""How many more words than it has a name may be split into."""
_COMPARED, _KEPT = 60, 16
"""For each word of a name: how many of the archive's words are compared with it closely, and how many are kept."""
_WORDS_FOR_A_PIECE, _RUNS = 3, 24
_LONGEST_PIECE = 12
"""In phones."""
_LONG_END = 4
"""The weight from which a word's start or end is sought alone."""
_CUT_COST = 0.1
"""So that runs of few words come first."""

Run = tuple[Entry, ...]


class Respellings:
    """The indexed words, and runs of them, that sound like one name."""

    def __init__(self, catalogue: sqlite3.Connection, name: Sequence[str]) -> None:
        self._catalogue = catalogue
        self._with_key = cache(lambda key: with_sound_keys(catalogue, [key]))
        parts = [self._near(phones(word), 0.3) for word in name if phones(word)]
        whole = phones(" ".join(name))
        self.runs = [*_combined(parts), *self._regrouped(whole, len(name) + EXTRA_WORDS)]
        """Runs of words that could stand for the whole name."""
        self.words: list[list[Run]] = []
        """Spellings of each word of the name, or of its only word's ends. They find it where the rest is far off."""
        if len(parts) > 1:
            self.runs += ((entry,) for _, entry in self._near(whole, 0.15))
            self.words = [[(entry,) for cost, entry in part[:4] if cost <= 0.7] for part in parts]
        else:
            ends = {
                end for cut in range(1, len(whole)) for end in (whole[:cut], whole[cut:]) if weight(end) >= _LONG_END
            }
            self.words = [[(entry,) for end in ends for cost, entry in self._for_piece(end) if cost <= 0.3]]

    def _near(self, sounds: str, share: float) -> list[tuple[float, Entry]]:
        """The words within a distance that grows with the phones' weight, each with its own."""
        key = sound_key(sounds)
        edits = {
            key[:place] + letter + key[place + removed :]
            for place in range(len(key) + 1)
            for removed in (0, 1)
            for letter in ("", *KEY_LETTERS)
        }
        entries = with_sound_keys(self._catalogue, {sound_key(edit) for edit in edits})
        return [near for near in _nearest(sounds, entries, _COMPARED) if near[0] <= 0.3 + share * weight(sounds)][
            :_KEPT
        ]

    def _regrouped(self, sounds: str, most_words: int) -> list[Run]:
        """The runs of words that best spell the phones wherever they are cut, by beam search."""
        allowed = 0.3 + 0.15 * weight(sounds)
        beams: list[list[tuple[float, Run]]] = [[(0.0, ())]]
        for stop in range(1, len(sounds) + 1):
            runs: dict[Run, float] = {}
            for first in range(max(stop - _LONGEST_PIECE, 0), stop):
                if open_runs := [(cost, run) for cost, run in beams[first] if len(run) < most_words]:
                    for added, entry in self._for_piece(sounds[first:stop]):
                        for cost, run in open_runs:
                            if (total := cost + added + _CUT_COST) <= runs.get((*run, entry), allowed):
                                runs[*run, entry] = total
            beams.append(sorted((cost, run) for run, cost in runs.items())[:_RUNS])
        return [run for _, run in beams[-1] if len(run) > 1]

    def _for_piece(self, sounds: str) -> list[tuple[float, Entry]]:
        key = sound_key(sounds)
        entries = self._with_key(key) + (self._with_key(f"{key}t") if key.endswith(("n", "s")) else [])  # "An(d)"
        return _nearest(sounds, entries, 2 * _WORDS_FOR_A_PIECE)[:_WORDS_FOR_A_PIECE]


def _nearest(sounds: str, entries: Sequence[Entry], count: int) -> list[tuple[float, Entry]]:
    """Those that share most phones, each with its distance. Of equally near words the commoner comes first."""
    likeliest = process.extract(sounds, [entry.phones for entry in entries], scorer=fuzz.ratio, limit=count)
    costs = [(distance(sounds, found), entries[place]) for found, _, place in likeliest]
    return sorted(costs, key=lambda near: (near[0], -near[1].spread))


def _combined(parts: Sequence[Sequence[tuple[float, Entry]]]) -> list[Run]:
    """The nearest runs that have one word for each part."""
    runs: list[tuple[float, Run]] = [(0.0, ())]
    for part in parts:
        runs = sorted((cost + added, (*run, entry)) for cost, run in runs for added, entry in part)[: 2 * _RUNS]
    return [run for _, run in runs if run]


def query_for(runs: Iterable[Run], shard: int) -> str:
    """The FTS5 query for those of the runs whose words the shard holds. Empty if there are none."""
    return any_of(" ".join(entry.word for entry in run) for run in runs if all(entry.is_in(shard) for entry in run))
