"""Pass 2: clean each window of speech, and take its words and its voices."""

from dataclasses import dataclass
from pathlib import Path

from asrun.core.progress import Progress
from asrun.core.time import Span
from asrun.core.transcript import Removal, Word
from asrun.pipeline.checkpoints import Checkpoints
from asrun.pipeline.survey import Survey
from asrun.pipeline.workers import ThreadBudget
from asrun.recognition.recogniser import Recogniser
from asrun.recognition.windows import cut_windows
from asrun.speakers.diarizer import Diarizer

_VOICE_WINDOW_SECONDS = 20.0


@dataclass(frozen=True)
class Heard:
    window: Span
    removals: tuple[Removal, ...]
    words: tuple[Word, ...]
    voices: Path | None


def listen(
    survey: Survey,
    recogniser: Recogniser | None,
    diarizer: Diarizer | None,
    checkpoints: Checkpoints,
    budget: ThreadBudget,
    progress: Progress,
) -> list[Heard]:
    speech = survey.segmentation.speech

    def hear(window: Span) -> Heard:
        audio, removals = survey.plan.clean(window)
        words: tuple[Word, ...] = ()
        if recogniser:
            words = checkpoints.words(audio, "words", lambda: recogniser.recognise(audio, speech.within(window), None))
        return Heard(window, removals, words, checkpoints.voices(audio, diarizer.describe) if diarizer else None)

    seconds = recogniser.window_seconds if recogniser else _VOICE_WINDOW_SECONDS
    windows = cut_windows(speech, survey.segmentation, seconds, survey.span)
    heard, done, total = [], 0.0, sum(window.duration for window in windows)
    progress("Listening", done, total)
    for window, result in budget.over_windows(hear, windows):
        heard.append(result)
        done += window.duration
        progress("Listening", done, total)
    return sorted(heard, key=lambda result: result.window.start)
