"""Writing a recording, or a span of it, as an MP4 file that every browser and editor plays."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
from av.container import OutputContainer

from asrun.audio.container import MediaFile, open_media
from asrun.audio.convert import Block
from asrun.audio.decode import TrackReader
from asrun.audio.excerpts import ExcerptReader
from asrun.audio.header import clock_origin
from asrun.audio.options import AudioOptions
from asrun.audio.packets import AnyPacket
from asrun.audio.parts import find_parts, leading_part, scanned
from asrun.audio.transcode import picture
from asrun.audio.transcode.sound import RATE, stereo
from asrun.audio.video import video_of
from asrun.core.audio import Floats
from asrun.core.errors import InputError
from asrun.core.files import atomically
from asrun.core.media import Media
from asrun.core.time import Span

_LONGEST_SOUGHT = 600.0
"""Seconds. The sound of a span that is found by seeking is held in memory."""
_FULLY_STAMPED = ("mpegts", "mov", "flv")
"""The containers that give each packet both of the timestamps that MP4 needs."""
_PLAYABLE = {
    "wav": ("audio/wav", {"pcm_s16le", "pcm_s24le"}),
    "flac": ("audio/flac", {"flac"}),
    "mp3": ("audio/mpeg", {"mp3"}),
    "mov": ("video/mp4", {"aac"}),
}
"""By container, the media type, and the codecs in which every browser seeks exactly."""


@dataclass(frozen=True)
class Source:
    """A recording, and what its result says of it."""

    path: Path
    media: Media
    duration: float
    channel: int | None = None


@dataclass(frozen=True)
class Quality:
    most_lines: int
    """Of the picture. 0 leaves it out."""
    bit_rate: int
    """Of the sound."""
    preset: str = "veryfast"
    crf: int = 20


def playable_type(source: Source) -> str | None:
    """The media type of a file that browsers play in step with its result, or None if they need a copy."""
    media = source.media
    with open_media(source.path) as file, file.container() as container:
        kind, codecs = _PLAYABLE.get(container.format.name.partition(",")[0], (None, set[str]()))
        video, tracks = video_of(container), media.tracks
        is_plain = (
            len(tracks) == 1
            and tracks[0].codec in codecs
            and tracks[0].channels <= 2
            and not (media.damage or media.variable_bitrate or source.channel)
            and abs((container.duration or 0) / av.time_base - source.duration) < 0.5
            and abs(clock_origin(container.streams.audio[0])) < 0.1
        )
        return kind if is_plain and (video is None or picture.is_plain_h264(video)) else None


def write_mp4(
    source: Source,
    target: Path,
    quality: Quality,
    span: Span | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> None:
    """Write the whole recording, or a `span` of it. `progress` gets the fraction that is done, and may raise."""
    try:
        with ExitStack() as stack:
            scratch = stack.enter_context(atomically(target, like=source.path))
            parts = _parts(stack.enter_context(open_media(source.path)), source.media)
            output = av.open(f"file:{scratch}", "w", "mp4", container_options={"movflags": "+faststart"})
            stack.callback(_close_quietly, output)
            wanted = span or Span(0, source.duration)
            video = _picture(source, parts, span, output, quality, stack)
            sound = _sound(_chunks(source, parts, span, stack), output, quality.bit_rate)
            for packet in heapq.merge(video, sound, key=_time_of):
                progress(min(max(_time_of(packet), 0) / wanted.duration, 1))
                output.mux(packet)
            output.close()
    except av.FFmpegError as error:
        raise InputError(f"cannot convert {source.path.name}: {error.strerror}; check that it plays") from error


def _close_quietly(output: OutputContainer) -> None:
    with suppress(av.FFmpegError, OSError):  # After a failed write, closing fails too.
        output.close()


def _time_of(packet: AnyPacket) -> float:
    return float((packet.dts or 0) * (packet.time_base or 0))


def _parts(file: MediaFile, media: Media) -> list[MediaFile]:
    """The files that it was joined from. To find them takes a pass over it, which an undamaged file does not need."""
    is_whole = not media.damage and file.read(0, 4) != b"OggS"  # Ogg's links are not reported as joins.
    return [file] if is_whole else find_parts(*scanned(file))


def _picture(
    source: Source,
    parts: Sequence[MediaFile],
    span: Span | None,
    output: OutputContainer,
    quality: Quality,
    stack: ExitStack,
) -> Iterator[AnyPacket]:
    if not (quality.most_lines and source.media.has_video):
        return iter(())
    container = stack.enter_context(leading_part(parts).container())
    video = video_of(container)
    may_copy = span is None and not source.media.damage and container.format.name.startswith(_FULLY_STAMPED)
    if video and may_copy and picture.is_plain_h264(video):
        return picture.copied(container, video, output)
    options = {"preset": quality.preset, "crf": str(quality.crf)}
    wanted = span or Span(0, source.duration)
    return picture.encoded(parts, source.media.damage, wanted, output, quality.most_lines, options)


def _chunks(source: Source, parts: Sequence[MediaFile], span: Span | None, stack: ExitStack) -> Iterator[Floats]:
    tracks = [track.number for track in source.media.tracks if track.used] or [1]
    sought: list[Block] | None = None
    if span and span.start > 0 and span.duration <= _LONGEST_SOUGHT and len(parts) == 1:
        sought = ExcerptReader(source.path, AudioOptions(), source.media, source.duration, stack).blocks(span, RATE)
    blocks = (
        ((tracks[0], block) for block in sought)
        if sought
        else TrackReader(source.path.name, tracks, RATE).blocks(parts)
    )
    return stereo(blocks, tracks, source.channel, span or Span(0, source.duration))


def _sound(chunks: Iterator[Floats], output: OutputContainer, bit_rate: int) -> Iterator[AnyPacket]:
    stream = output.add_stream("aac", RATE, {"aac_coder": "fast"}, layout="stereo", bit_rate=bit_rate)

    def packets() -> Iterator[AnyPacket]:
        position = 0
        for chunk in chunks:
            frame = av.AudioFrame.from_ndarray(chunk, "fltp", "stereo")
            frame.rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), position
            position += frame.samples
            yield from stream.encode(frame)
        yield from stream.encode(None)

    return packets()
