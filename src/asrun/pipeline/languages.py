"""Giving a second recogniser the speech that is in a language which the first one lacks."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Protocol

from asrun.core.audio import Floats
from asrun.core.errors import ModelError
from asrun.core.progress import Activity, Progress, unwatched
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.pipeline.context import JobContext
from asrun.pipeline.screening import ScreenedRecogniser, Screening, screen
from asrun.pipeline.survey import Survey
from asrun.pipeline.windows import recognise_together
from asrun.pipeline.words import RecognisedWords
from asrun.recognition.calibration import RoutingThresholds
from asrun.recognition.coverage import wordless
from asrun.recognition.edges import timed_words
from asrun.recognition.languages import NAMES
from asrun.recognition.recogniser import Hypothesis, Recogniser
from asrun.recognition.routing import LanguageProbabilities, Passage, Router, commonest, doubtful
from asrun.recognition.windows import FILLING_SECONDS, WindowGroup, cut_windows, group_windows, join_windows

_log = logging.getLogger(__name__)

_LONG_ENOUGH_TO_TELL = 6.0
_STRAYING = 0.5


class LanguageIdentifier(Protocol):
    def identify(self, samples: Floats) -> LanguageProbabilities: ...


@dataclass(frozen=True)
class LanguageFallback:
    """The two models are given as functions, since each is loaded, and perhaps downloaded, only if it is needed."""

    survey: Survey
    languages: Sequence[str]
    """The first recogniser's."""
    thresholds: RoutingThresholds
    identifier: Callable[[], LanguageIdentifier]
    recogniser: Callable[[], Recogniser]
    context: JobContext
    screening: Screening = field(default_factory=Screening)

    def screened(self, first: Recogniser) -> tuple["LanguageFallback", Recogniser]:
        """This fallback and the first recogniser, which leaves to it the speech of a plainly foreign programme."""
        identify = partial(self._identify, progress=self.context.progress)
        try:
            found = screen(self.survey, first, self.thresholds, identify, self.context.budget)
        except ModelError:  # This matters, and is reported, only if the first recogniser is unsure.
            return self, first
        return replace(self, screening=found), ScreenedRecogniser(first, found.foreign) if found.pieces else first

    def with_foreign_speech(self, recognised: RecognisedWords, turns: Sequence[Turn]) -> RecognisedWords:
        """The words, with foreign speech recognised again. Without a model for it, it is marked untranscribed."""
        router = self._router(self.survey.segmentation.speech, recognised.words, turns)
        try:
            passages = router.foreign(partial(self._identify, progress=self.context.progress))
        except ModelError as error:
            unsure = doubtful(router.speech, recognised.words, self.thresholds.unintelligible)
            return _without(recognised, unsure, "Some speech may be in another language", error)
        # Nothing else would write what the first recogniser passed over.
        unwritten = wordless(router.speech - Timeline(passages), recognised.words, self.survey.segmentation)
        passages += self.screening.passages(unwritten)
        if not passages:
            return recognised
        try:
            self.recogniser()
        except ModelError as error:
            names = ", ".join(sorted({NAMES[passage.language] for passage in passages}))
            rest = recognised.replacing(self._with_pauses(passages))
            return _without(rest, Timeline(passages), f"There is speech in {names}", error)
        return self.with_passages(recognised, passages)

    def is_foreign(self, window: Span, words: Sequence[Word]) -> bool:
        """Whether this window alone shows speech that `with_foreign_speech` would not leave as it is."""
        if self.screening.foreign.within(window):
            return True
        router = self._router(self.survey.segmentation.speech.within(window), words, ())
        try:
            return router.has_foreign(partial(self._identify, progress=unwatched))
        except ModelError:
            return bool(doubtful(router.speech, words, self.thresholds.unintelligible))

    def with_passages(self, recognised: RecognisedWords, passages: Sequence[Passage]) -> RecognisedWords:
        """The words, with those of each passage replaced if the second recogniser confirms that it is foreign."""
        sound, main, recogniser = self.survey.segmentation, commonest(passages), self.recogniser()
        expected = dict(self._groups(passages, recognised.words, recogniser.calibration.window_seconds))

        def recognise(group: WindowGroup) -> list[Hypothesis]:
            parts = list(map(self.survey.clean, group.windows))
            hypotheses = recognise_together(parts, recogniser, sound.speech, None, self.context.checkpoints)
            # The large model decides the language, unless it had too little to go on.
            confirmed = hypotheses[0].language in (expected[group], main, *self.languages)
            if confirmed or group.duration >= _LONG_ENOUGH_TO_TELL:
                return hypotheses
            return recognise_together(parts, recogniser, sound.speech, main, self.context.checkpoints)

        task, batch = Activity.RECOGNISING_FOREIGN, recogniser.calibration.batch
        work = self.context.budget.over(recognise, list(expected), task, self.context.progress, batch)
        found = [
            (Passage(window.start, window.end, one.language), timed_words([(window, one.words)], sound, window))
            for group, hypotheses in work
            for window, one in zip(group.windows, hypotheses, strict=True)
            if one.language and (one.language not in self.languages or self._was_passed_over(window))
        ]
        found.sort(key=lambda window: window[0].start)
        confirmed = [passage for passage, _ in found]
        return replace(recognised.replacing(self._with_pauses(confirmed), join_windows(found)), passages=confirmed)

    def _was_passed_over(self, window: Span) -> bool:
        speech = self.survey.segmentation.speech.within(window)
        return 2 * self.screening.foreign.within(window).duration > speech.duration

    def _router(self, speech: Timeline, words: Sequence[Word], turns: Sequence[Turn]) -> Router:
        return Router(speech, self.survey.segmentation, words, turns, self.languages, self.thresholds)

    def _identify(self, pieces: Sequence[Span], progress: Progress) -> dict[Span, LanguageProbabilities]:
        known = {piece: self.screening.languages_in(piece) for piece in pieces if self.screening.covers(piece)}
        if not (pieces := [piece for piece in pieces if piece not in known]):
            return known
        identifier = self.identifier()
        work = self.context.budget.over(
            lambda piece: identifier.identify(self.survey.clean(piece).samples),
            pieces,
            Activity.IDENTIFYING_LANGUAGES,
            progress,
        )
        return known | dict(work)

    def _with_pauses(self, passages: Sequence[Passage]) -> Timeline:
        """The passages and the pauses beside them, where the first recogniser may have put one of their words."""
        own = Timeline(passages)
        return own.padded(_STRAYING) - (self.survey.segmentation.speech - own)

    def _groups(
        self, passages: Sequence[Passage], words: Sequence[Word], seconds: float
    ) -> Iterator[tuple[WindowGroup, str]]:
        """Each language's stretches in groups, since Whisper takes as long over one sentence as over 30 s."""
        foreign = Timeline(passages, bridging=0.5).padded(0.1) | self._with_pauses(passages)
        native = Timeline(word for word in words if not foreign.covers(word.middle))
        for language in sorted({passage.language for passage in passages}):
            own = Timeline(passage for passage in passages if passage.language == language)
            others = (native | Timeline(passages)) - own
            windows = [
                window
                for room in others.gaps(self.survey.span)
                for window in cut_windows(own.within(room), self.survey.segmentation, FILLING_SECONDS, room)
            ]
            yield from ((group, language) for group in group_windows(windows, seconds))


def _without(recognised: RecognisedWords, stretches: Timeline, finding: str, error: ModelError) -> RecognisedWords:
    if not stretches:
        return recognised
    note = (
        f"{finding}, and {stretches.duration:.0f} s of it are untranscribed, because a model could not be had. "
        "Run `asrun models fetch`, then transcribe again with --overwrite."
    )
    _log.warning("%s", error)
    return replace(recognised.replacing(stretches), untranscribed=stretches, notes=(note,))
