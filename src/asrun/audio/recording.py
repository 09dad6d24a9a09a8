"""A recording as the stages hear it: decoded once, on the container's clock, and read by range."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from asrun.audio import arrays
from asrun.audio.capture import Capture, capture_blocks, capture_programme
from asrun.audio.container import open_media
from asrun.audio.fingerprint import fingerprint
from asrun.audio.header import describe_picture
from asrun.audio.measures import Channel
from asrun.audio.mixing import has_centre, mix
from asrun.audio.notes import media_notes
from asrun.audio.options import AudioOptions
from asrun.audio.programmes import split_programmes
from asrun.audio.spool import Spool
from asrun.audio.start_time import find_start_time
from asrun.audio.tracks import candidates, describe_tracks
from asrun.core.audio import SAMPLE_RATE, Audio, to_samples
from asrun.core.errors import InputError
from asrun.core.media import Media
from asrun.core.progress import Progress, unwatched
from asrun.core.time import Span

_DEFAULTS = AudioOptions()


@dataclass(frozen=True)
class Feed:
    """One programme, as an `AudioSource`."""

    spool: Spool
    span: Span
    channel: int | None
    """Its first channel, from 1, where the file holds several programmes."""

    def read(self, span: Span) -> Audio:
        inside = span.within(self.span)
        first, last = to_samples(inside.start), to_samples(inside.end)
        return Audio(self.spool.read(first, max(first, last)), first / SAMPLE_RATE)


@dataclass(frozen=True)
class Recording:
    duration: float
    media: Media
    feeds: tuple[Feed, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(media_notes(self.media, [feed.channel for feed in self.feeds]))


@contextmanager
def open_recording(
    source: Path | BinaryIO | np.ndarray, options: AudioOptions = _DEFAULTS, progress: Progress = unwatched
) -> Iterator[Recording]:
    """Decode a file, a pipe or an array to a temporary spool, which lasts as long as the block."""
    with ExitStack() as spools:
        if isinstance(source, np.ndarray):
            blocks = ((1, block) for block in arrays.array_blocks(source, options.sample_rate))
            name, capture = arrays.NAME, capture_blocks(blocks, spools, progress, None)
            media = Media(start_time=find_start_time(options, None, {}))
        else:
            name, capture, media = _capture_file(source, options, spools, progress)
        groups = _groups(name, capture, options.channel)
        span = Span(0.0, capture.length / SAMPLE_RATE)
        feeds = tuple(
            Feed(mix(group, capture.length), span, group[0].number if len(groups) > 1 else None) for group in groups
        )
        for channel in capture.channels:
            if all(channel.spool is not feed.spool for feed in feeds):
                channel.spool.close()
        yield Recording(span.end, _with_choices(media, capture, groups), feeds)


def load_audio(path: Path) -> Audio:
    """The whole of a short file, such as a jingle or a sample of a voice."""
    with open_recording(path) as recording:
        return Audio(np.mean([feed.read(feed.span).samples for feed in recording.feeds], axis=0))


def _capture_file(
    source: Path | BinaryIO, options: AudioOptions, spools: ExitStack, progress: Progress
) -> tuple[str, Capture, Media]:
    path = source if isinstance(source, Path) and source.is_file() else None
    with open_media(source) as file:
        with file.container() as container:
            tracks = candidates(file.name, container, options.track)
            media = replace(
                describe_picture(container),
                fingerprint=fingerprint(path) if path else None,
                start_time=find_start_time(options, path.name if path else None, container.metadata),
                tracks=describe_tracks(container),
            )
        return file.name, capture_programme(file, tracks, options, spools, progress), media


def _groups(name: str, capture: Capture, wanted: int | None) -> list[list[Channel]]:
    if not capture.channels:
        raise InputError(f"{name} is too short to hold any sound; give a longer one")
    if wanted is None:
        return split_programmes(capture.channels, capture.length)
    # Where the layout changes midway, several channels have this number, each for its part of the time.
    chosen = [channel for channel in capture.channels if channel.number == wanted]
    if not chosen:
        count = max(channel.number for channel in capture.channels)
        raise InputError(f"{name} has no channel {wanted} in this track; it has {count}, counting from 1")
    return [chosen]


def _with_choices(media: Media, capture: Capture, groups: Sequence[Sequence[Channel]]) -> Media:
    used = {channel.track for group in groups for channel in group}
    if len(groups) > 1:
        channels = "separate"
    elif len(groups[0]) > 1:
        channels = "centre" if has_centre(groups[0]) else "mixed"
    else:
        channels = "single" if len(capture.channels) > 1 else "mono"
    return replace(
        media,
        track=min(used) if media.tracks else None,
        tracks=tuple(replace(track, used=track.number in used) for track in media.tracks),
        channels=channels,
        damage=capture.damage,
        variable_bitrate=capture.variable_bitrate,
    )
