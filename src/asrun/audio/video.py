"""Decoding a recording's video, with each frame's time on the clock of its sound."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer

from asrun.audio.header import clock_origin, video_streams
from asrun.core.media import Damage

_USUAL_RATE = 25
_NEAR_A_JOIN, _LEAST_JUMP = 3.0, 0.5  # In seconds.


def video_of(container: InputContainer) -> av.VideoStream | None:
    """The first video stream that can be decoded, if there is one."""
    return next(
        (video for video in video_streams(container) if video.codec_context and video.codec_context.width), None
    )


def frame_rate(video: av.VideoStream) -> Fraction:
    return as_fraction(video.guessed_rate or _USUAL_RATE)


def as_fraction(ratio: Any) -> Fraction:
    """One of PyAV's ratios, which are of a class of its own from version 19."""
    return Fraction(ratio.numerator, ratio.denominator)


class VideoClock:
    """Times the frames of a recording's parts in turn. Where timestamps start afresh, it follows the sound's join."""

    def __init__(self, damage: Sequence[Damage]) -> None:
        self.joins = [fault.start for fault in damage if fault.kind == "join"]
        """Those that are still to come."""
        self.due = 0.0
        """When the latest frame ends."""

    def frames(self, container: InputContainer, video: av.VideoStream) -> Iterator[tuple[float, av.VideoFrame]]:
        """Each frame that will decode, with its time in seconds."""
        offset, step = self.due - clock_origin(video), float(1 / frame_rate(video))
        for frame in _decoded(container, video):
            time = self.due if frame.time is None else frame.time + offset
            join = min(self.joins, key=lambda join: abs(join - self.due), default=None)
            if join is not None and abs(join - self.due) < _NEAR_A_JOIN and abs(time - self.due) > _LEAST_JUMP:
                self.joins.remove(join)
                offset, time = offset + join - time, join
            self.due = time + step
            yield time, frame


def _decoded(container: InputContainer, video: av.VideoStream) -> Iterator[av.VideoFrame]:
    # PyAV raises IndexError at the end of a file in which new streams appeared.
    with suppress(av.FFmpegError, IndexError):
        for packet in container.demux(video):
            with suppress(av.FFmpegError):
                yield from packet.decode()
