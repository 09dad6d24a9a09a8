"""A recording's picture as H.264 packets on the clock of its result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain

import av
from av.container import InputContainer, OutputContainer
from av.filter import Graph
from av.video.frame import PictureType

from asrun.audio.container import MediaFile
from asrun.audio.header import clock_origin
from asrun.audio.packets import AnyPacket
from asrun.audio.video import VideoClock, as_fraction, frame_rate, video_of
from asrun.core.media import Damage
from asrun.core.time import Span

_TICK = Fraction(1, 90_000)
_LEAD_IN = 12.0
"""Seconds decoded before a clip in a file with no index, where a seek may land well after a key frame."""
_INDEXED = ("mov", "matroska")


def is_plain_h264(video: av.VideoStream) -> bool:
    """Whether every browser decodes it."""
    return video.codec_context.name == "h264" and video.codec_context.pix_fmt in ("yuv420p", "yuvj420p")


def copied(container: InputContainer, video: av.VideoStream, output: OutputContainer) -> Iterator[AnyPacket]:
    """The packets as they are, from the first key frame, moved to start at 0. It adds their stream at once."""
    stream, shift = output.add_stream_from_template(video), round(clock_origin(video) / (video.time_base or 1))

    def packets() -> Iterator[AnyPacket]:
        has_begun = False
        for packet in container.demux(video):
            has_begun |= packet.is_keyframe
            if has_begun and packet.pts is not None and packet.dts is not None:
                packet.pts, packet.dts, packet.stream = packet.pts - shift, packet.dts - shift, stream
                yield packet

    return packets()


def encoded(
    parts: Sequence[MediaFile],
    damage: Sequence[Damage],
    span: Span,
    output: OutputContainer,
    most_lines: int,
    options: dict[str, str],
) -> Iterator[AnyPacket]:
    """The picture of a span, deinterlaced, upright and with square pixels. It adds any stream at once."""
    frames = _frames(parts, damage, span)
    if (first := next(frames, None)) is None:
        return iter(())
    _, frame, aspect, rate = first
    turns = round(frame.rotation / 90) % 4
    sides = (frame.width * aspect, Fraction(frame.height))[:: -1 if turns % 2 else 1]
    scale = min(most_lines / min(sides), Fraction(1))
    stream = output.add_stream("libx264", rate, options | {"g": str(round(2 * rate))})
    codec = stream.codec_context
    codec.width, codec.height = (max(2 * round(side * scale / 2), 2) for side in sides)
    codec.pix_fmt, codec.time_base = "yuv420p", _TICK
    filters = [
        ("yadif", "deint=interlaced"),
        *[("transpose", "cclock")] * turns,
        ("scale", f"{codec.width}:{codec.height}"),
        ("format", "yuv420p"),
    ]

    def packets() -> Iterator[AnyPacket]:
        for frame in _filtered(_stamped(chain([first], frames), span), filters):
            frame.pict_type = PictureType.NONE  # Or the source's key frames would be forced.
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()


_Timed = tuple[float, av.VideoFrame, Fraction, Fraction]
"""A frame's time on the result's clock, the frame, its pixels' aspect ratio and the frame rate."""


def _frames(parts: Sequence[MediaFile], damage: Sequence[Damage], span: Span) -> Iterator[_Timed]:
    """The frames that show during `span`."""
    clock = VideoClock(damage)
    for part in parts:
        with part.container() as container:
            if (video := video_of(container)) is None:
                continue
            video.codec_context.thread_type = "AUTO"
            aspect, rate = as_fraction(video.sample_aspect_ratio or 1), frame_rate(video)
            lead_in = 0 if container.format.name.startswith(_INDEXED) else _LEAD_IN
            if not clock.joins and span.start > lead_in:
                with suppress(av.FFmpegError):
                    container.seek(round((span.start - lead_in - clock.due + clock_origin(video)) * av.time_base))
            for time, frame in clock.frames(container, video):
                if time >= span.end:
                    return
                if clock.due > span.start + 1e-3:
                    yield time, frame, aspect, rate


def _stamped(frames: Iterator[_Timed], span: Span) -> Iterator[av.VideoFrame]:
    """The frames with rising timestamps that count from the start of `span`. The first is shown from 0."""
    last = -1
    for time, frame, _, _ in frames:
        if (stamp := round((time - span.start) / _TICK) if last >= 0 else 0) > last:
            frame.pts, frame.time_base, last = stamp, _TICK, stamp
            yield frame


def _filtered(frames: Iterator[av.VideoFrame], filters: Sequence[tuple[str, str]]) -> Iterator[av.VideoFrame]:
    """A broadcast may change its picture's size midway, and each size needs a graph of its own."""
    graph, shape = None, None
    for frame in frames:
        if graph is None or shape != (frame.width, frame.height, frame.format.name):
            yield from _pushed(graph, None) if graph else ()
            graph, shape = Graph(), (frame.width, frame.height, frame.format.name)
            source = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=_TICK)
            graph.link_nodes(source, *(graph.add(*one) for one in filters), graph.add("buffersink")).configure()
        yield from _pushed(graph, frame)
    yield from _pushed(graph, None) if graph else ()


def _pushed(graph: Graph, frame: av.VideoFrame | None) -> Iterator[av.VideoFrame]:
    graph.vpush(frame)
    with suppress(av.BlockingIOError, av.EOFError):
        while True:
            yield graph.vpull()
