"""Pass 2: clean each window of speech, and take its words and its speaker embeddings."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from pathlib import Path

from asrun.core.audio import Audio, Floats
from asrun.core.progress import Activity
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Removal
from asrun.pipeline.checkpoints import Checkpoints, SavedEmbeddings
from asrun.pipeline.context import JobContext
from asrun.pipeline.survey import Survey
from asrun.recognition.calibration import Calibration
from asrun.recognition.recogniser import Hypothesis, Recogniser
from asrun.recognition.splice import recognise_spliced
from asrun.recognition.windows import FILLING_SECONDS, WindowGroup, cut_windows, group_windows

_EMBEDDING_SECONDS = 30.0
_SHORTEST_WINDOW, _MOST_OF_A_CLIP = 20.0, 0.7
_KEPT_PAUSE = 1.0
"""Voices are told apart better within one window than across two."""


@dataclass(frozen=True)
class WindowResult:
    window: Span
    removals: tuple[Removal, ...]
    hypothesis: Hypothesis
    embeddings: Path | None


def plan_windows(survey: Survey, calibration: Calibration | None = None) -> list[WindowGroup]:
    """The windows that cover the speech, cut and grouped to suit a recogniser if there is one."""
    cut = partial(cut_windows, survey.segmentation.speech, survey.segmentation, bounds=survey.span)
    if calibration and calibration.pads:
        return group_windows(cut(FILLING_SECONDS), calibration.window_seconds, bridging=_KEPT_PAUSE)
    longest, lookahead = (calibration.window_seconds, calibration.lookahead) if calibration else (_EMBEDDING_SECONDS, 0)
    # Even a short clip should keep two cores busy.
    seconds = min(longest, max(_SHORTEST_WINDOW, _MOST_OF_A_CLIP * survey.segmentation.speech.duration))
    return [WindowGroup((span,)) for span in cut(seconds, lookahead=lookahead)]


def process_windows(
    survey: Survey,
    groups: Sequence[WindowGroup],
    context: JobContext,
    *,
    recogniser: Recogniser | None = None,
    language: str | None = None,
    embed: Callable[[Audio], Floats] | None = None,
    on_window: Callable[[WindowResult], None] | None = None,
) -> list[WindowResult]:
    """Each window's result, in order. It has words if there is a `recogniser`, and embeddings if there is `embed`."""
    speech, checkpoints = survey.segmentation.speech, context.checkpoints
    batch = recogniser.calibration.batch if recogniser else 1

    def embedded(parts: Iterable[Audio]) -> list[Path | None]:
        return [checkpoints.voices(part, embed) if embed else None for part in parts]

    before: dict[WindowGroup, list[Path | None]] = {}
    if embed and batch > 1:  # Such a recogniser keeps every core busy, so the embeddings have a pass of their own.
        task, progress = Activity.DIARIZING, context.progress
        before = dict(context.budget.over(lambda g: embedded(map(survey.clean, g.windows)), groups, task, progress))

    def process(group: WindowGroup) -> list[WindowResult]:
        parts, removals = zip(*map(survey.plan.clean, group.windows), strict=True)
        hypotheses = (
            recognise_together(parts, recogniser, speech, language, checkpoints) if recogniser else repeat(Hypothesis())
        )
        embeddings = before.get(group) or embedded(parts)
        return list(map(WindowResult, group.windows, removals, hypotheses, embeddings))

    results = []
    with closing(context.budget.over(process, groups, Activity.RECOGNISING, context.progress, batch)) as processed:
        for result in (result for _, group in processed for result in group):
            results.append(result)
            if on_window:
                on_window(result)
    return results


def recognise_together(
    parts: Sequence[Audio], recogniser: Recogniser, speech: Timeline, language: str | None, checkpoints: Checkpoints
) -> list[Hypothesis]:
    """The words of each part, from one pass over them all."""
    recognise = partial(checkpoints.hypothesis, recogniser, language=language)
    if len(parts) == 1:
        return [recognise(parts[0], speech)]
    found = recognise_spliced(parts, speech, recognise)
    return [replace(found, words=tuple(w for w in found.words if part.span.covers(w.middle))) for part in parts]


def embeddings_of(windows: Sequence[WindowResult]) -> SavedEmbeddings:
    return SavedEmbeddings([(result.window, result.embeddings) for result in windows if result.embeddings])
