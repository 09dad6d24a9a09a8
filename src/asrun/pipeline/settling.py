"""The text of a job that is still running, as far as nothing later is likely to change it."""

from collections.abc import Callable

from asrun.core.time import Span, Timeline
from asrun.pipeline.listen import Heard
from asrun.pipeline.stages import Stages
from asrun.recognition.routing import FIRST_LOOK, doubtful
from asrun.recognition.windows import join_windows

TextHook = Callable[[str], None]

_OPEN_SECONDS = 3.0
"""The next window may overlap this much of the last, and rewrite it."""


class Settling:
    """Takes windows in order of time, and passes on each new part of the text."""

    def __init__(self, speech: Timeline, stages: Stages, on_text: TextHook) -> None:
        self._speech, self._stages, self._on_text = speech, stages, on_text
        self._last: list[Heard] = []
        self._told_until = -1.0
        self._in_doubt = False

    def __call__(self, heard: Heard) -> None:
        # From the first stretch that may be in another language, the rest waits for the result.
        unsure = doubtful(self._speech.within(heard.window) - heard.unspoken, heard.reading.words, FIRST_LOOK)
        self._in_doubt |= self._stages.routes and bool(unsure)
        if self._in_doubt:
            return
        self._last = [*self._last[-1:], heard]
        words = self._stages.vocabulary.respelled(join_windows((h.window, h.reading.words) for h in self._last))
        fresh = Span(self._told_until, heard.window.end - _OPEN_SECONDS)
        settled = [word for word in words if fresh.start < word.start and word.end <= fresh.end]
        if settled:
            self._told_until = settled[-1].start
            self._on_text("".join(word.word for word in settled))
