"""From a container's packets to blocks of sound on its clock, through whatever damage they have."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

import av
from av.container import InputContainer

from asrun.audio.clock import Clock
from asrun.audio.container import MediaFile
from asrun.audio.convert import Block, Converter
from asrun.audio.packets import AudioPacket, read_packets

# These hold no timestamps. FFmpeg makes some up, and gets them wrong once the rate changes.
_BARE_FORMATS = {"mp3", "aac", "loas", "ac3", "eac3", "wav", "w64", "aiff"}
# Captures are joined byte to byte, so that in these a long jump is more likely a join than a dropout.
_CAPTURE_FORMATS = {"mpegts", "mpeg", "ogg", "flv"}
_LONGEST_GAP_IN_A_CAPTURE, _LONGEST_GAP = 600.0, 3600.0
_TAGS = (b"ID3", b"TAG", b"APETAGEX", b"LYRICS")


class TrackDecoder:
    """Decodes one track to blocks at `rate`, or at its own."""

    def __init__(self, name: str, stream: av.AudioStream, rate: int | None) -> None:
        self._form = stream.container.format.name
        longest_gap = _LONGEST_GAP_IN_A_CAPTURE if self._form in _CAPTURE_FORMATS else _LONGEST_GAP
        self.stream = stream
        self.converter = Converter(name, rate)
        self.clock = Clock(self.converter.add, longest_gap)
        self.stamp = 0.0
        """When the next frame is due by the file's own clock, which joins do not correct."""
        self._tick = float(stream.time_base or 0)
        self._stamped = self._form not in _BARE_FORMATS
        self._origin = _origin(stream, longest_gap)
        self._sizes: defaultdict[int, int] = defaultdict(int)
        """How many packets of each size have been decoded, in a bare format."""
        self._lost = 0.0
        self._in_tag = False

    @property
    def is_variable_mp3(self) -> bool:
        """At a constant bit rate, frames differ only by a byte of padding."""
        sizes = [size for size, count in self._sizes.items() if count > 1]
        return self._form == "mp3" and max(sizes, default=0) - min(sizes, default=0) > 1

    def decode(self, packet: AudioPacket) -> None:
        try:
            frames = packet.decode()
        except av.FFmpegError:
            self._lose(packet)
            return
        if not self._stamped:
            self._sizes[packet.size] += 1
            self._in_tag = False
        self._place(frames)

    def finish(self) -> None:
        with suppress(av.FFmpegError):
            self._place(self.stream.decode(None))
        self.clock.finish()
        self.converter.finish()

    def _place(self, frames: list[av.AudioFrame]) -> None:
        for frame in frames:
            if self._stamped and (pts := frame.pts) is not None:
                self.stamp = pts * self._tick - self._origin
            seconds = frame.samples / frame.rate
            self.clock.add(frame, self.stamp, seconds)
            self.stamp += seconds

    def _lose(self, packet: AudioPacket) -> None:
        seconds = min(max((packet.duration or 0) * self._tick, 0.0), 1.0)
        if not self._stamped:
            self._in_tag |= bytes(packet).startswith(_TAGS)
            if self._in_tag:
                return
            # A stretch that was overwritten arrives as one large packet, whose size is the only sign of its length.
            if decoded_bytes := sum(size * count for size, count in self._sizes.items()):
                seconds = packet.size * (self.stamp - self._lost) / decoded_bytes
        self.clock.lose(seconds)
        self._lost += seconds
        self.stamp += seconds


def _origin(stream: av.AudioStream, reach: float) -> float:
    """The timestamp, in seconds, that a player shows as 0: the first of any picture or sound on this track's clock."""
    streams = stream.container.streams
    starts = {
        other.index: float(other.start_time * other.time_base)
        for other in (*streams.video, *streams.audio)
        if other.start_time is not None and other.time_base
    }
    own = starts.get(stream.index, min(starts.values(), default=0.0))
    return min((start for start in starts.values() if own - start <= reach), default=own)


def decode_tracks(
    media: MediaFile, container: InputContainer, decoders: Sequence[TrackDecoder]
) -> Iterator[tuple[int, Block]]:
    """Each block comes with its decoder's place in `decoders`."""
    for place, packet in read_packets(media, container, [decoder.stream for decoder in decoders]):
        decoder = decoders[place]
        decoder.decode(packet)
        while decoder.converter.blocks:
            yield place, decoder.converter.blocks.pop(0)
    for place, decoder in enumerate(decoders):
        decoder.finish()
        yield from ((place, block) for block in decoder.converter.blocks)
