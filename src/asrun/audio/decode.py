"""Decoding a container's packets to blocks of audio on its clock, tolerating damage."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from operator import attrgetter

import av
from av.container import InputContainer

from asrun.audio.clock import Clock
from asrun.audio.codec_changes import PacketDecoder
from asrun.audio.container import MediaFile
from asrun.audio.convert import Block, Converter
from asrun.audio.header import LONGEST_GAP, clock_origin, longest_gap, stated_seconds
from asrun.audio.limits import MOST_HOURS
from asrun.audio.packets import AudioPacket, read_packets
from asrun.audio.tracks import candidates
from asrun.core.errors import InputError
from asrun.core.media import Damage

# These hold no timestamps. FFmpeg makes some up, and gets them wrong once the rate changes.
_BARE_FORMATS = {"mp3", "aac", "loas", "ac3", "eac3", "wav", "w64", "aiff"}
_LEAST_TRUNCATION = 0.5
_TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS")


class TrackDecoder:
    """Decodes one track of one part of a file onto the track's clock."""

    def __init__(self, stream: av.AudioStream, clock: Clock[av.AudioFrame]) -> None:
        self._format = stream.container.format.name
        self._packets = PacketDecoder(stream)
        self._clock = clock
        clock.longest_gap = longest_gap(stream)
        self.timestamp = 0.0
        """The next frame's expected time in seconds, on the part's own clock, which joins do not correct."""
        self._tick = float(stream.time_base or 0)
        self._has_timestamps = self._format not in _BARE_FORMATS
        self._origin = clock_origin(stream)
        self._sizes: defaultdict[int, int] = defaultdict(int)
        """How many packets of each size have been decoded, in a bare format."""
        self._lost = 0.0
        self._in_tag = False

    @property
    def is_variable_mp3(self) -> bool:
        """Whether this is an MP3 with a variable bit rate."""
        # At a constant bit rate, frames differ only by a byte of padding.
        sizes = [size for size, count in self._sizes.items() if count > 1]
        return self._format == "mp3" and max(sizes, default=0) - min(sizes, default=0) > 1

    def decode(self, packet: AudioPacket) -> None:
        try:
            frames = self._packets.decode(packet)
        except av.FFmpegError:
            self._skip_corrupt(packet)
            return
        if not self._has_timestamps:
            self._sizes[packet.size] += 1
            self._in_tag = False
        self._place(frames)

    def finish(self) -> None:
        with suppress(av.FFmpegError):
            self._place(self._packets.flush())
        self._clock.finish()

    def _place(self, frames: list[av.AudioFrame]) -> None:
        for frame in frames:
            if self._has_timestamps and (pts := frame.pts) is not None:
                self.timestamp = pts * self._tick - self._origin
            seconds = frame.samples / frame.rate
            self._clock.add(frame, self.timestamp, seconds)
            self.timestamp += seconds

    def _skip_corrupt(self, packet: AudioPacket) -> None:
        seconds = min(max((packet.duration or 0) * self._tick, 0.0), 1.0)
        if not self._has_timestamps:
            self._in_tag |= bytes(packet).startswith(_TAGS)
            if self._in_tag:
                return
            # A stretch that was overwritten arrives as one large packet, whose size is the only sign of its length.
            if decoded_bytes := sum(size * count for size, count in self._sizes.items()):
                seconds = packet.size * (self.timestamp - self._lost) / decoded_bytes
        self._clock.lose(seconds)
        self._lost += seconds
        self.timestamp += seconds


class TrackReader:
    """Decodes some tracks to blocks at `rate`, or at their own, through each part of a file in turn."""

    def __init__(self, name: str, numbers: Sequence[int], rate: int | None) -> None:
        self._converters = {number: Converter(name, rate) for number in numbers}
        self._clocks = {number: Clock(each.add, LONGEST_GAP) for number, each in self._converters.items()}
        self._truncated: dict[int, Damage] = {}
        self._unreadable: list[Damage] = []
        self._format = ""
        self.variable_bitrate = False

    @property
    def _position(self) -> float:
        return max(clock.position for clock in self._clocks.values())

    def damage(self, number: int) -> tuple[Damage, ...]:
        damage = sorted([*self._clocks[number].damage, *self._unreadable], key=attrgetter("start"))
        damage += [self._truncated[number]] if number in self._truncated else []
        return tuple(Damage(round(each.start, 3), round(each.end, 3), each.kind) for each in damage)

    def blocks(self, parts: Sequence[MediaFile]) -> Iterator[tuple[int, Block]]:
        """Each decoded block, with the number of its track."""
        for part in parts:
            with ExitStack() as opened:
                try:
                    container = opened.enter_context(part.container())
                    streams = self._streams(part, container)
                except InputError:
                    if len(parts) == 1:
                        raise
                    self._unreadable.append(Damage(self._position, self._position, "unreadable"))
                else:
                    yield from self._blocks_of(part, container, streams)
        for number, converter in self._converters.items():
            converter.finish()
            yield from ((number, block) for block in converter.blocks)

    def _streams(self, part: MediaFile, container: InputContainer) -> dict[int, av.AudioStream]:
        """The streams to decode, by track number. A part with none of these tracks gives its likeliest one instead."""
        audio = dict(enumerate(container.streams.audio, 1))
        streams = {number: audio[number] for number in self._clocks if number in audio and audio[number].codec_context}
        return streams or {min(self._clocks): audio[candidates(part.name, container, None)[0][0].number]}

    def _blocks_of(
        self, part: MediaFile, container: InputContainer, streams: dict[int, av.AudioStream]
    ) -> Iterator[tuple[int, Block]]:
        start = self._position
        is_link = self._format == container.format.name == "ogg"  # Ogg is made to be chained.
        for clock in self._clocks.values():
            clock.restart(start, is_join=start > 0 and not is_link)
        self._format, self._truncated, numbers = container.format.name, {}, list(streams)
        decoders = [TrackDecoder(stream, self._clocks[number]) for number, stream in streams.items()]
        for place, packet in read_packets(part, container, list(streams.values())):
            decoders[place].decode(packet)
            blocks = self._converters[numbers[place]].blocks
            while blocks:
                yield numbers[place], blocks.pop(0)
        for (number, stream), decoder in zip(streams.items(), decoders, strict=True):
            decoder.finish()
            self.variable_bitrate |= decoder.is_variable_mp3
            end, stated = self._clocks[number].position, start + stated_seconds(part, container, stream)
            if max(end, start + decoder.timestamp) + _LEAST_TRUNCATION < stated <= MOST_HOURS * 3600:
                self._truncated[number] = Damage(end, stated, "truncated")
