"""Naming the music in a recording, and planning its removal from under the speech."""

from collections.abc import Callable
from dataclasses import dataclass

from asrun.core.audio import Audio, AudioSource
from asrun.core.progress import Progress, unwatched
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Music, Removal
from asrun.separation.options import RemovalOptions


@dataclass(frozen=True)
class Plan:
    audio: AudioSource
    overlap: Timeline
    music: tuple[Music, ...]

    def clean(self, span: Span) -> tuple[Audio, tuple[Removal, ...]]:
        left_in = tuple(Removal(part.start, part.end, "none") for part in self.overlap.within(span))
        return self.audio.read(span), left_in


class MusicRemover:
    def __init__(
        self,
        options: RemovalOptions,
        threads: int,
        find_speech: Callable[[AudioSource], Timeline],
        progress: Progress = unwatched,
    ) -> None:
        self._options = options

    def survey(self, audio: AudioSource, speech: Timeline, music: Timeline, progress: Progress = unwatched) -> Plan:
        return Plan(audio, speech & music, tuple(Music(span.start, span.end) for span in music))
