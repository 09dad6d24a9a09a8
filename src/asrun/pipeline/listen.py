"""Pass 2: clean each window of speech, and take its words and its voices."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from asrun.core.progress import Progress
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Removal
from asrun.pipeline.checkpoints import Checkpoints
from asrun.pipeline.stages import Stages
from asrun.pipeline.survey import Survey
from asrun.recognition.recogniser import Reading, Recogniser
from asrun.recognition.unspoken import unspoken
from asrun.recognition.windows import cut_windows

_VOICE_WINDOW_SECONDS = 20.0


@dataclass(frozen=True)
class Heard:
    window: Span
    removals: tuple[Removal, ...]
    reading: Reading
    unspoken: Timeline
    voices: Path | None


def listen(
    survey: Survey,
    recogniser: Recogniser | None,
    stages: Stages,
    checkpoints: Checkpoints,
    progress: Progress,
    on_window: Callable[[Heard], None] | None = None,
) -> list[Heard]:
    speech, language = survey.segmentation.speech, stages.options.recognition.language
    diarizer = stages.diarizer if speech else None

    def hear(window: Span) -> Heard:
        audio, removals = survey.plan.clean(window)
        reading = checkpoints.reading(recogniser, audio, speech, language) if recogniser else Reading()
        false = unspoken(speech.within(window), reading.words, survey.segmentation) if recogniser else Timeline()
        reading = replace(reading, words=tuple(word for word in reading.words if not false.covers(word.middle)))
        return Heard(
            window, removals, reading, false, checkpoints.voices(audio, diarizer.describe) if diarizer else None
        )

    seconds = recogniser.window_seconds if recogniser else _VOICE_WINDOW_SECONDS
    windows = cut_windows(speech, survey.segmentation, seconds, survey.span)
    heard = []
    with closing(stages.budget.over(hear, windows, "Listening", progress)) as results:
        for _, result in results:
            heard.append(result)
            if on_window:
                on_window(result)
    return heard
