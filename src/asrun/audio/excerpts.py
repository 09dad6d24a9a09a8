"""A few stretches of a recording that was decoded before, found by seeking instead of decoding all of it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from asrun.audio.capture import capture_blocks
from asrun.audio.container import open_media
from asrun.audio.convert import Block, Converter
from asrun.audio.header import clock_origin
from asrun.audio.mixing import mix
from asrun.audio.options import AudioOptions
from asrun.audio.programmes import split_programmes
from asrun.audio.recording import Recording, open_recording
from asrun.core.audio import SAMPLE_RATE, Audio, to_samples
from asrun.core.media import Media
from asrun.core.progress import Progress, unwatched
from asrun.core.time import Span

_LEAD_IN = 0.5
"""Seconds decoded before an excerpt, for the decoder to settle."""
_SAME_LENGTH = 1.0
"""Seconds. A header that is further out than this belongs to a file whose timestamps cannot be trusted."""


class _UnseekableError(Exception):
    """The file's timestamps do not lead to the sound that a whole decode gives."""


@dataclass
class ExcerptReader:
    """`media` and `duration` are what the whole decode found. `held` owns any temporary files."""

    source: Path | BinaryIO | np.ndarray
    options: AudioOptions
    media: Media
    duration: float
    held: ExitStack
    progress: Progress = unwatched
    _may_seek: bool = field(default=True, init=False)

    def read(self, spans: Sequence[Span], channel: int | None = None) -> list[Audio]:
        """The sound of each span. `channel` picks one of several programmes.

        A file that is damaged, joined or made of several programmes or tracks is decoded whole, once.
        """
        if spans and (track := self._plain_track) and self._may_seek and isinstance(self.source, Path):
            with suppress(_UnseekableError, av.FFmpegError):
                return self._by_seeking(self.source, track, spans)
            self._may_seek = False
        feeds = self._whole.feeds if spans else ()
        return [next((feed for feed in feeds if feed.channel == channel), feeds[0]).read(span) for span in spans]

    def blocks(self, span: Span, rate: int) -> list[Block] | None:
        """Every channel of a span at `rate`, unmixed. None if seeking cannot find it."""
        if (track := self._plain_track) and isinstance(self.source, Path):
            with (
                suppress(_UnseekableError, av.FFmpegError),
                open_media(self.source) as file,
                file.container() as opened,
            ):
                self._check_length(opened)
                return list(_blocks(file.name, opened, opened.streams.audio[track - 1], span, rate))
        return None

    @property
    def _plain_track(self) -> int | None:
        used = [track.number for track in self.media.tracks if track.used]
        return used[0] if len(used) == 1 and not self.media.damage and self.media.channels != "separate" else None

    def _check_length(self, container: av.container.InputContainer) -> None:
        if abs((container.duration or 0) / av.time_base - self.duration) > _SAME_LENGTH:
            raise _UnseekableError

    @cached_property
    def _whole(self) -> Recording:
        return self.held.enter_context(open_recording(self.source, self.options, self.progress))

    def _by_seeking(self, path: Path, track: int, spans: Sequence[Span]) -> list[Audio]:
        """The excerpts are laid end to end, so that their channels are chosen and mixed as a recording's are."""
        edges = list(accumulate((to_samples(span.duration) for span in spans), initial=0))
        with ExitStack() as spools, open_media(path) as file, file.container() as container:
            self._check_length(container)
            stream = container.streams.audio[track - 1]
            blocks = (
                (track, replace(block, start=block.start - span.start + first / SAMPLE_RATE))
                for span, first in sorted(zip(spans, edges, strict=False), key=lambda pair: pair[0].start)
                for block in _blocks(file.name, container, stream, span)
            )
            channels = capture_blocks(blocks, spools, unwatched, None).channels
            chosen = [channel for channel in channels if channel.number == self.options.channel]
            groups = [chosen] if chosen else split_programmes(channels, edges[-1])
            if len(groups) != 1:
                raise _UnseekableError
            spool = mix(groups[0], edges[-1])
            return [Audio(spool.read(*edges[n : n + 2]), span.start) for n, span in enumerate(spans)]


def _blocks(
    name: str, container: av.container.InputContainer, stream: av.AudioStream, span: Span, rate: int = SAMPLE_RATE
) -> Iterator[Block]:
    """The samples of `span`, on the clock of a whole decode."""
    origin, converter = clock_origin(stream), Converter(name, rate)
    if not stream.time_base:
        raise _UnseekableError
    container.seek(int((origin + max(span.start - _LEAD_IN, 0)) / stream.time_base), stream=stream)
    due = None
    for frame in container.decode(stream):
        if frame.pts is None:
            raise _UnseekableError
        stamp = float(frame.pts * stream.time_base) - origin
        due = stamp if due is None else due  # Timestamps are rounded, so only the first is used.
        if abs(stamp - due) > _LEAD_IN:
            raise _UnseekableError
        converter.add(frame, due)
        if (due := due + frame.samples / frame.rate) >= span.end:
            break
    converter.finish()
    found = 0
    for block in converter.blocks:
        first, last = (max(round((edge - block.start) * rate), 0) for edge in (span.start, span.end))
        if (samples := block.samples[:, first:last]).size:
            found += samples.shape[1]
            yield replace(block, start=block.start + first / rate, samples=samples)
    if found < (span.duration - _LEAD_IN) * rate:
        raise _UnseekableError
