"""Sparing the first recogniser the speech that is plainly in a language which it lacks.

A few samples show whether a programme is mostly foreign. Only then is all of it identified, piece by piece.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from asrun.core.audio import Audio
from asrun.core.time import Span, Timeline
from asrun.pipeline.survey import Survey
from asrun.pipeline.workers import ThreadBudget
from asrun.recognition.calibration import Calibration, RoutingThresholds
from asrun.recognition.recogniser import Hypothesis, Recogniser, confidence
from asrun.recognition.routing import Identify, LanguageProbabilities, Passage, own_probability
from asrun.recognition.windows import pieces_of

_LEAST_SPEECH, _LONGEST_PIECE, _SHORTEST_SAMPLE = 30.0, 6.0, 2.0
_BRIDGED_PAUSE, _MARGIN = 0.5, 0.2
_SAMPLES = (0.3, 0.7), (0.1, 0.5, 0.9)
"""Where they lie in the programme. If neither of the first two is foreign, the others are not taken."""


@dataclass(frozen=True)
class Screening:
    pieces: Sequence[tuple[Span, LanguageProbabilities]] = ()
    """The plainly foreign ones, in order."""

    @cached_property
    def foreign(self) -> Timeline:
        return Timeline(piece for piece, _ in self.pieces)

    def covers(self, span: Span) -> bool:
        """Whether `span` is foreign but for its edges."""
        return self.foreign.within(span).duration > max(span.duration - _BRIDGED_PAUSE, span.duration / 2)

    def languages_in(self, span: Span) -> LanguageProbabilities:
        """The mean over the pieces in `span`."""
        first = bisect_right(self.pieces, span.start, key=lambda known: known[0].end)
        stop = bisect_left(self.pieces, span.end, key=lambda known: known[0].start)
        mean, total = defaultdict[str, float](float), self.foreign.within(span).duration
        for piece, probabilities in self.pieces[first:stop]:
            for language, probability in probabilities.items():
                mean[language] += probability * piece.overlap(span) / total
        return mean

    def passages(self, stretches: Timeline) -> list[Passage]:
        """The foreign parts of `stretches`, each in its likeliest language."""
        found = ((span, self.languages_in(span)) for span in stretches & self.foreign)
        return [Passage(span.start, span.end, max(mean, key=mean.__getitem__)) for span, mean in found]


def screen(
    survey: Survey, recogniser: Recogniser, thresholds: RoutingThresholds, identify: Identify, budget: ThreadBudget
) -> Screening:
    sound, languages = survey.segmentation, recogniser.calibration.languages
    pieces = list(pieces_of(Timeline(sound.speech, bridging=_BRIDGED_PAUSE), sound, _LONGEST_PIECE))
    long = [piece for piece in pieces if piece.duration >= _SHORTEST_SAMPLE]
    if sound.speech.duration < _LEAST_SPEECH or not long:
        return Screening()

    def plainly_foreign(among: Sequence[Span]) -> list[tuple[Span, LanguageProbabilities]]:
        known = identify(among)
        return [(p, known[p]) for p in among if own_probability(known[p], languages) < thresholds.plainly_foreign]

    samples: list[Span] = []
    for places in _SAMPLES:
        samples += (piece for piece, _ in plainly_foreign([long[int(place * len(long))] for place in places]))
        if not samples:
            return Screening()
    # The identifier can take a strong accent for another language, but then the recogniser is sure of its words.
    hypotheses = budget.over(lambda sample: recogniser.recognise(survey.clean(sample), Timeline(), None), samples)
    unsure = sum(confidence(found.words) < thresholds.first_look.confidence for _, found in hypotheses)
    return Screening(plainly_foreign(pieces) if 2 * unsure > sum(map(len, _SAMPLES)) else ())


@dataclass(frozen=True)
class ScreenedRecogniser:
    """A recogniser that passes over the `foreign` speech."""

    recogniser: Recogniser
    foreign: Timeline

    @property
    def calibration(self) -> Calibration:
        return self.recogniser.calibration

    def recognise(self, audio: Audio, speech: Timeline, language: str | None) -> Hypothesis:
        speech = speech.within(audio.span.padded(_MARGIN)) - self.foreign
        stretches = Timeline(speech.within(audio.span).padded(_MARGIN), bridging=_BRIDGED_PAUSE).within(audio.span)
        parts = [audio] if 2 * stretches.duration > audio.span.duration else map(audio.read, stretches)
        found = (self.recogniser.recognise(part, speech, language) for part in parts)
        return Hypothesis(tuple(word for hypothesis in found for word in hypothesis.words), language)
