"""A track at its own rate and with all its channels, for work that writes sound out again."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from asrun.audio.container import open_media
from asrun.audio.convert import Block
from asrun.audio.decode import TrackDecoder, decode_tracks
from asrun.audio.tracks import candidates


def read_blocks(path: Path, track: int | None = None) -> Iterator[Block]:
    """Unbroken from 0 s on the clock of `open_recording`, with zeros in gaps, in the form that the track starts with.

    With no `track`, the header alone decides; `Recording.media.track` is the choice made after listening.
    """
    with open_media(path) as media, media.container() as container:
        stream = container.streams.audio[candidates(media.name, container, track)[0][0].number - 1]
        decoder = TrackDecoder(media.name, stream, None)
        written = 0
        for _, block in decode_tracks(media, container, [decoder]):
            first, rate = round(block.start * block.rate), block.rate
            while written < first:
                silence = np.zeros((len(block.names), min(first - written, rate)), np.float32)
                yield replace(block, start=written / rate, samples=silence)
                written += silence.shape[1]
            samples = block.samples[:, written - first :]
            if samples.size:
                yield replace(block, start=written / rate, samples=samples)
                written += samples.shape[1]
