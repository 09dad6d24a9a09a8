"""What every recogniser takes and gives."""

from typing import Protocol

from asrun.core.audio import Audio
from asrun.core.time import Timeline
from asrun.core.transcript import Word


class Recogniser(Protocol):
    @property
    def window_seconds(self) -> float:
        """The length of window that suits it best; it takes a few seconds more."""

    def recognise(self, audio: Audio, speech: Timeline, language: str | None) -> tuple[Word, ...]:
        """The words in one window, in order and inside it. Safe to call from several threads.

        `speech` is where words are expected. `language` is an ISO 639 code, where it is known.
        """
