"""From a container's packets to blocks of sound on its clock, through whatever damage they have."""

from collections.abc import Iterator, Sequence

import av
from av.container import InputContainer
from av.stream import Discard

from asrun.audio.clock import Clock
from asrun.audio.convert import Block, Converter
from asrun.core.media import Damage

# These hold no timestamps. FFmpeg makes some up, and gets them wrong once the rate changes.
_BARE_FORMATS = {"mp3", "aac", "loas", "ac3", "eac3", "wav", "w64", "aiff"}
# Captures are joined byte to byte, so that in these a long jump is more likely a join than a dropout.
_LONGEST_GAP_IN_A_CAPTURE, _LONGEST_GAP = 600.0, 3600.0
_MOST_FAILED_READS = 100


class TrackDecoder:
    """Decodes one track to blocks at `rate`, or at its own."""

    def __init__(self, name: str, stream: av.AudioStream, rate: int | None) -> None:
        form = stream.container.format
        longest_gap = _LONGEST_GAP_IN_A_CAPTURE if form.flags & av.format.Flags.ts_discont.value else _LONGEST_GAP
        self.stream = stream
        self.converter = Converter(name, rate)
        self.clock = Clock(self.converter.add, longest_gap)
        self._tick = float(stream.time_base or 0)
        self._stamped = form.name not in _BARE_FORMATS
        self._origin = origin(stream, longest_gap)
        self._next_stamp = 0.0

    @property
    def damage(self) -> list[Damage]:
        return self.clock.damage

    def decode(self, packet: "av.Packet[av.AudioStream] | None") -> None:
        """None drains the decoder."""
        try:
            frames = self.stream.decode(packet)
        except av.FFmpegError:
            if packet is not None:
                self._lose(packet)
            return
        for frame in frames:
            if self._stamped and (pts := frame.pts) is not None:
                self._next_stamp = pts * self._tick - self._origin
            seconds = frame.samples / frame.rate
            self.clock.add(frame, self._next_stamp, seconds)
            self._next_stamp += seconds

    def finish(self) -> None:
        self.decode(None)
        self.clock.finish()
        self.converter.finish()

    def _lose(self, packet: "av.Packet[av.AudioStream]") -> None:
        seconds = min(max((packet.duration or 0) * self._tick, 0.0), 1.0)
        self.clock.lose(seconds)
        self._next_stamp += seconds


def origin(stream: av.AudioStream, reach: float) -> float:
    """The timestamp, in seconds, that a player shows as 0: the first of any picture or sound on this track's clock."""
    streams = stream.container.streams
    starts = {
        other.index: float(other.start_time * other.time_base)
        for other in (*streams.video, *streams.audio)
        if other.start_time is not None and other.time_base
    }
    own = starts.get(stream.index, min(starts.values(), default=0.0))
    return min((start for start in starts.values() if own - start <= reach), default=own)


def decode_tracks(container: InputContainer, decoders: Sequence[TrackDecoder]) -> Iterator[tuple[int, Block]]:
    """One pass over the file. Each block comes with its decoder's place in `decoders`."""
    places = {decoder.stream.index: place for place, decoder in enumerate(decoders)}
    for stream in container.streams:
        if stream.index not in places:
            stream.discard = Discard.all
    for packet in _packets(container, [decoder.stream for decoder in decoders]):
        place = places[packet.stream_index]
        decoder = decoders[place]
        decoder.decode(packet)
        while decoder.converter.blocks:
            yield place, decoder.converter.blocks.pop(0)
    for place, decoder in enumerate(decoders):
        decoder.finish()
        yield from ((place, block) for block in decoder.converter.blocks)


def _packets(container: InputContainer, streams: list[av.AudioStream]) -> Iterator["av.Packet[av.AudioStream]"]:
    """Reads on after an error, since most demuxers then find their place again."""
    failures = 0
    while failures < _MOST_FAILED_READS:
        try:
            for packet in container.demux(streams):
                if packet.size:
                    failures = 0
                    yield packet
        except (av.FFmpegError, OSError):
            failures += 1
        except IndexError:  # PyAV, at the end of a file in which new streams appeared.
            return
        else:
            return
