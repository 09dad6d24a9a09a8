"""Which stretches of speech are in a language that the first recogniser lacks.

Parakeet writes something for any speech, but it is unsure of what it writes in a foreign language. So only the
stretches that it is unsure of go to the language identifier. That is easily misled by noise, so a language must first
be established beyond doubt; after that, each speaker's other speech settles the unclear stretches.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from asrun.core.time import Span, Timeline, seconds_by
from asrun.core.transcript import Turn, Word
from asrun.recognition.calibration import ConfidenceThreshold, RoutingThresholds
from asrun.recognition.recogniser import confidence
from asrun.recognition.windows import Pauses, pieces_of, words_in
from asrun.text.sentences import split_sentences

LanguageProbabilities = Mapping[str, float]
Identify = Callable[[Sequence[Span]], Mapping[Span, LanguageProbabilities]]
_Evidence = tuple[float, Mapping[Span, LanguageProbabilities]]
"""Of one speaker: the seconds that they talk, and the languages of their doubtful pieces."""

_OWN = "own"
"""Stands for all of the recogniser's languages."""
_LONGEST_PIECE = 10.0
_CERTAIN = 0.8
_PRIORS = {"la": 0.02, "sa": 0.02}
"""Against any other language. These are hardly ever broadcast, yet Whisper takes odd or synthetic voices for them."""
_MOST_OWN = ((4.0, 10.0), (0.15, 0.35))
"""For someone who talks for so many seconds, the share of its languages below which they speak another."""


@dataclass(frozen=True)
class Passage(Span):
    language: str


def commonest(passages: Iterable[Passage]) -> str:
    """The language with the most seconds."""
    seconds = seconds_by((passage.language, passage) for passage in passages)
    return max(seconds, key=seconds.__getitem__)


def doubtful(speech: Timeline, words: Sequence[Word], doubt: ConfidenceThreshold) -> Timeline:
    sentences = (s for s in split_sentences(words) if len(s) >= doubt.words and confidence(s) >= doubt.confidence)
    trusted = Timeline((word for sentence in sentences for word in sentence), bridging=1.0)
    return (speech - trusted).at_least(doubt.seconds)


@dataclass(frozen=True)
class Router:
    speech: Timeline
    pauses: Pauses
    words: Sequence[Word]
    turns: Sequence[Turn]
    languages: Sequence[str]
    """The recogniser's own."""
    thresholds: RoutingThresholds

    def foreign(self, identify: Identify) -> list[Passage]:
        """The foreign stretches, in order."""
        speakers, known = self._speech_by_speaker(), dict[Span, LanguageProbabilities]()

        def evidence(degrees: Sequence[Timeline], shortest: float) -> list[_Evidence]:
            pieces = [
                [piece for unsure in degrees for piece in self._pieces((unsure & talk).at_least(shortest))]
                for talk in speakers
            ]
            known.update(identify([piece for own in pieces for piece in own if piece not in known]))
            return [
                (talk.duration, {piece: _grouped(known[piece], self.languages) for piece in own})
                for talk, own in zip(speakers, pieces, strict=True)
            ]

        plainly = doubtful(self.speech, self.words, self.thresholds.first_look)
        languages = self._established(evidence([plainly], self.thresholds.first_look.seconds))
        if not languages:
            return []
        # What only a closer look doubts is a piece of its own, so that foreign speech beside it cannot drown it.
        faintly = doubtful(self.speech, self.words, self.thresholds.closer_look) - plainly
        decided = [
            Passage(piece.start, piece.end, language)
            for talk, pieces in evidence([plainly, faintly], self.thresholds.closer_look.seconds)
            for piece, language in _decided(pieces, talk, languages)
        ]
        passages = (passage for passage in self._with_unintelligible(decided, known) if passage.language != _OWN)
        return sorted(passages, key=lambda passage: passage.start)

    def has_foreign(self, identify: Identify) -> bool:
        """Whether any foreign language is established. This asks the identifier about less than `foreign` does."""
        pieces = list(self._pieces(doubtful(self.speech, self.words, self.thresholds.first_look)))
        known = identify(pieces)
        return bool(
            self._established(
                [(self.speech.duration, {piece: _grouped(known[piece], self.languages) for piece in pieces})]
            )
        )

    def _with_unintelligible(
        self, passages: Sequence[Passage], known: Mapping[Span, LanguageProbabilities]
    ) -> Iterator[Passage]:
        """In a programme that is mostly in one foreign language, so is the speech that got no words, or only guesses.

        The identifier mistakes one short sentence in ten, but seldom with certainty, and the recogniser is unsure too.
        """
        main = commonest(passages)
        mostly = 2 * sum(passage.duration for passage in passages if passage.language == main) > self.speech.duration
        for passage in passages:
            words = words_in(passage, self.words)
            is_certain = max(known[Span(passage.start, passage.end)].values()) >= _CERTAIN
            doubt = self.thresholds.unintelligible if is_certain else self.thresholds.first_look
            lost = (
                passage.language == _OWN
                and (words or passage.duration >= self.thresholds.first_look.seconds)
                and confidence(words) < doubt.confidence
            )
            yield replace(passage, language=main) if mostly and lost else passage

    def _speech_by_speaker(self) -> list[Timeline]:
        """All the speech: each turn reaches to the middle of the gaps beside it."""
        if not self.turns or not self.speech:
            return [self.speech]
        middles = [(before.end + after.start) / 2 for before, after in pairwise(self.turns)]
        edges = [0.0, *middles, self.speech.spans[-1].end]
        spans: dict[str, list[Span]] = defaultdict(list)
        for turn, (start, end) in zip(self.turns, pairwise(edges), strict=True):
            spans[turn.speaker].append(Span(start, end))
        return [Timeline(own) & self.speech for own in spans.values()]

    def _pieces(self, stretches: Timeline) -> Iterator[Span]:
        return pieces_of(stretches, self.pauses, _LONGEST_PIECE)

    def _established(self, evidence: Sequence[_Evidence]) -> set[str]:
        """The languages of one very clear piece, or of nearly all that someone says."""
        mostly_doubtful = 2 * sum(p.duration for _, pieces in evidence for p in pieces) > self.speech.duration
        languages = set()
        for talk, pieces in evidence:
            for piece, probabilities in pieces.items():
                languages |= {language for language, p in probabilities.items() if p >= 0.9 and piece.duration >= 2.5}
            pooled = _pooled(pieces, talk)
            likeliest = max(pooled, key=pooled.__getitem__)
            hardly_own = pooled[_OWN] < np.interp(talk, *_MOST_OWN)
            if hardly_own if mostly_doubtful else pooled[likeliest] >= 0.75 and talk >= 3:
                languages.add(likeliest)
        return languages - {_OWN}


def own_probability(probabilities: LanguageProbabilities, own: Sequence[str]) -> float:
    """That of all the `own` languages together."""
    return _grouped(probabilities, own)[_OWN]


def _grouped(probabilities: LanguageProbabilities, own: Sequence[str]) -> dict[str, float]:
    weighted = {language: p * _PRIORS.get(language, 1.0) for language, p in probabilities.items()}
    scale = sum(probabilities.values()) / sum(weighted.values())
    probabilities = {language: p * scale for language, p in weighted.items()}
    foreign = {language: p for language, p in probabilities.items() if language not in own and p > 0.01}
    return foreign | {_OWN: sum(probabilities.get(language, 0) for language in own)}


def _pooled(pieces: Mapping[Span, LanguageProbabilities], talk: float) -> dict[str, float]:
    """The share of a speaker's talk in each language. What was never in doubt is the recogniser's."""
    seconds = defaultdict(float, {_OWN: talk - sum(piece.duration for piece in pieces)})
    for piece, probabilities in pieces.items():
        for language, p in probabilities.items():
            seconds[language] += p * piece.duration
    return {language: share / max(talk, 1e-9) for language, share in seconds.items()}


def _decided(
    pieces: Mapping[Span, LanguageProbabilities], talk: float, established: set[str]
) -> Iterable[tuple[Span, str]]:
    """Each piece's likeliest language, given the speaker's habits. A short piece says less for itself."""
    habit, candidates = _pooled(pieces, talk), [_OWN, *sorted(established)]
    for piece, probabilities in pieces.items():
        weight = min(piece.duration / 3, 1.0)
        scores = {
            name: (probabilities.get(name, 0) + 0.01) ** weight * (habit.get(name, 0) + 0.02) for name in candidates
        }
        yield piece, max(scores, key=scores.__getitem__)
