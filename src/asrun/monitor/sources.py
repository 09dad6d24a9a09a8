"""Where a station's sound comes from: an address or a pipe. Files and folders are in `folders`."""

import os
import re
import shutil
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

import av
from av.container import InputContainer

from asrun.audio.streams import CodecChangedError, CodedSound, coded_sound, open_bytes, open_url
from asrun.core.errors import InputError
from asrun.core.network import is_loopback
from asrun.monitor.air_time import Timed, air_times
from asrun.monitor.clock import Clock
from asrun.monitor.web import HLS_TIMEOUT, TIMEOUT, open_web

_RECENT_PACKETS = 5000
_WHOLE_SHARE = 0.8
"""A recording counts as whole with this share of its stated length, which may be an estimate from the bit rate."""
_ADDRESS = re.compile(r"\w+://\S+")

Opener = Callable[[], AbstractContextManager[InputContainer]]


class Source(Protocol):
    @property
    def patience(self) -> float:
        """Seconds without sound after which it counts as lost."""

    @property
    def can_wait(self) -> bool:
        """Whether sound that is not taken now is still there later."""

    def sound(self) -> Generator[Timed | None, None, None]:
        """Its sound from now on, with None where it pauses. It raises if it is lost, and ends if no more can come."""


class Stream:
    """A source that is opened again each time it is asked for sound. Unless it `ends`, its end is a loss."""

    can_wait, patience = False, HLS_TIMEOUT

    def __init__(self, opener: Opener, clock: Clock, track: int | None = None, *, ends: bool = False) -> None:
        self._open, self._clock, self._track, self._ends = opener, clock, track, ends
        self._recent: deque[int] = deque(maxlen=_RECENT_PACKETS)
        self._was_live = False

    def sound(self) -> Generator[Timed, None, None]:
        while True:
            errors: list[Exception] = []
            seconds = 0.0
            with self._open() as container:
                # A server may put an apology in the place of a stream that is down. Its end is not the station's.
                if (has_length := _has_length(container)) and self._was_live:
                    raise InputError("its address now gives a recording")
                sound = _until_error(coded_sound(container, self._track), errors)
                for timed in air_times(self._new(sound) if container.format.name == "hls" else sound, self._clock):
                    seconds, self._was_live = seconds + timed[1].seconds, not has_length
                    yield timed
                # To connect again would only repeat it.
                is_whole = has_length and 0 < _WHOLE_SHARE * (container.duration or 0) / av.time_base <= seconds
            if not errors and (self._ends or is_whole):
                return
            if not (seconds and errors and isinstance(errors[0], CodecChangedError)):
                raise errors[0] if errors else InputError("the stream ended")

    def _new(self, stream: Iterator[CodedSound]) -> Iterator[CodedSound]:
        """Without what the last connection had. A playlist whose encoder has stopped still lists its last segments."""
        known = set(self._recent)
        for sound in stream:
            if (key := hash((sound.packet.pts, bytes(sound.packet)))) not in known:
                known.clear()
                self._recent.append(key)
                yield sound


def _until_error(sound: Iterator[CodedSound], errors: list[Exception]) -> Iterator[CodedSound]:
    """The error is kept for later, so that the packets which are held back for timing are not lost with it."""
    try:
        yield from sound
    except (av.FFmpegError, OSError, InputError) as error:
        errors.append(error)


def _has_length(container: InputContainer) -> bool:
    """The size of HLS is only its playlist's."""
    return ((container.duration if container.format.name == "hls" else container.size) or 0) > 0


def reason_for(error: Exception) -> str:
    """Why a source failed, without its address, which may hold a password."""
    if isinstance(error, av.ExitError):
        return "no data came in time"
    if isinstance(error, av.InvalidDataError):
        return "it is not audio or video, or is a playlist that leads to none"
    cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return _ADDRESS.sub("its address", cause)


def address_opener(url: str) -> Opener:
    scheme, _, rest = url.partition(":")
    url, address = f"{scheme.lower()}:{rest}", urlsplit(url)
    if address.scheme == "srt":
        return partial(_through_ffmpeg, url)
    if address.scheme in ("udp", "rtp"):
        # FFmpeg would otherwise listen on every interface, whichever host is named.
        bound = {"localaddr": str(address.hostname)} if is_loopback(address.hostname or "") else {}
        tolerant = {"overrun_nonfatal": "1", "merge_pmt_versions": "1"} if address.scheme == "udp" else {}
        return partial(open_url, url, TIMEOUT, **bound, **tolerant)
    return partial(open_web, url)


def pipe_opener(path: Path | None) -> Opener:
    """A named pipe, or else standard input. It is kept open across a change of codec, and until its writer leaves."""
    descriptor = None if path else sys.stdin.fileno()

    def read(size: int) -> bytes:
        nonlocal descriptor
        if descriptor is None:
            descriptor = os.open(str(path), os.O_RDONLY)
        if not (data := os.read(descriptor, size)) and path:
            os.close(descriptor)
            descriptor = None
        return data

    @contextmanager
    def opened() -> Iterator[InputContainer]:
        has_ended = False

        def read_to_end(size: int) -> bytes:
            nonlocal has_ended
            data = b"" if has_ended else read(size)
            has_ended = not data
            return data

        with open_bytes(read_to_end) as container:
            yield container

    return opened


@contextmanager
def _through_ffmpeg(url: str) -> Iterator[InputContainer]:
    """PyAV's wheels lack SRT, so the ffmpeg program receives it, and passes on the audio packets unchanged."""
    if not (program := shutil.which("ffmpeg")):
        raise InputError("SRT needs the ffmpeg program; install it, or relay the stream as UDP")
    receiving = ["-protocol_whitelist", "srt", "-rw_timeout", str(int(TIMEOUT * 1e6)), "-analyzeduration", "1M"]
    sending = ["-map", "0:a", "-c", "copy", "-muxdelay", "0", "-flush_packets", "1", "-f", "mpegts", "-"]
    command = [program, "-nostdin", "-v", "quiet", *receiving, "-f", "mpegts", "-i", url, *sending]
    with ExitStack() as held:
        process = held.enter_context(subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE))
        held.callback(process.kill)
        assert process.stdout is not None
        try:
            container = open_bytes(partial(os.read, process.stdout.fileno()))
        except av.FFmpegError:
            raise InputError("ffmpeg received nothing; check the address, and that it is built with libsrt") from None
        yield held.enter_context(container)
