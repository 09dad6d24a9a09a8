"""Finding a video's shot changes, from the frame differences that FFmpeg's scdet filter measures."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

import av
import numpy as np
from av.container import InputContainer
from av.filter import Graph
from av.video.stream import VideoStream
from numpy.typing import NDArray

from asrun.audio.container import open_media
from asrun.audio.video import VideoClock, frame_rate, video_of
from asrun.core.errors import InputError
from asrun.core.media import Damage
from asrun.core.progress import Activity, Progress, unwatched

# Sampling and then averaging costs far less than averaging every pixel. In YUV, scdet would ignore colour.
_FILTERS = (("scale", "256:144:flags=neighbor"), ("scale", "64:36:flags=area"), ("format", "rgb24"), ("scdet", "t=100"))
_CONTEXT_SECONDS = 0.4
"""A picture that comes back within this time was only interrupted, as by a flash."""
_LEAST_CHANGE, _OVER_MOTION = 2.5, 2.2
"""A cut's least difference: in percent of the full range, and as a multiple of that of the frames around it."""
_SAME_PICTURE, _RETURNED_PICTURE = 0.95, 0.5
"""The correlation above which two frames show one picture: next to each other, and on either side of a flash."""
_BLACK, _LIT = 6, 16
"""Mean levels out of 255. The gap between them keeps a dark scene from passing for many fades."""


class Thumbnail(NamedTuple):
    time: float
    change: float
    """The mean absolute difference from the frame before, in percent of the full range."""
    pixels: NDArray[np.uint8]


def find_shots(
    path: Path | BinaryIO, threads: int | None = None, progress: Progress = unwatched, damage: Sequence[Damage] = ()
) -> tuple[float, ...]:
    """The seconds at which a new shot begins: after each cut, and in the middle of each fade through black.

    `damage` is what decoding the sound found. It says where captures were joined.
    """
    with open_media(path) as media, media.container() as container:
        if (stream := video_of(container)) is None:
            raise InputError(f"{path} has no video that can be decoded; convert it to H.264")
        stream.codec_context.thread_type, stream.codec_context.thread_count = "AUTO", threads or 0
        stream.codec_context.options = {"skip_loop_filter": "all"}  # Block edges do not show in a thumbnail.
        context = min(max(round(_CONTEXT_SECONDS * frame_rate(stream)), 2), 60)
        try:
            times = sorted(_changes(_thumbnails(container, stream, damage, progress), context))
        except av.FFmpegError as error:
            raise InputError(
                f"the video of {path} cannot be decoded ({error.strerror}); convert it to H.264"
            ) from error
    shots: list[float] = []
    for time in times:
        if time - (shots[-1] if shots else 0) >= _CONTEXT_SECONDS:
            shots.append(round(time, 3))
    return tuple(shots)


def _thumbnails(
    container: InputContainer, stream: VideoStream, damage: Sequence[Damage], progress: Progress
) -> Iterator[Thumbnail]:
    duration = container.duration / av.time_base if container.duration else None
    graph = None
    for number, (time, frame) in enumerate(VideoClock(damage).frames(container, stream)):
        graph = graph or _graph_for(frame, stream)
        graph.push(frame)
        small = cast(av.VideoFrame, graph.pull())
        yield Thumbnail(time, float(small.metadata["lavfi.scd.mafd"]), np.asarray(small.to_ndarray(), np.uint8))
        if number % 25 == 0:
            progress(Activity.FINDING_SHOTS, time, duration)


def _graph_for(frame: av.VideoFrame, stream: VideoStream) -> Graph:
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(width=frame.width, height=frame.height, format=frame.format, time_base=stream.time_base)
    graph.link_nodes(source, *(graph.add(*one) for one in _FILTERS), graph.add("buffersink")).configure()
    return graph


def _changes(thumbnails: Iterable[Thumbnail], context: int) -> Iterator[float]:
    """The times of cuts and fades, holding only `context` frames on either side of the one that is judged."""
    coming = iter(thumbnails)
    before: deque[Thumbnail] = deque(maxlen=context)
    after = deque(islice(coming, context))
    black: list[float] = []
    last_cut, was_lit = -np.inf, False
    for following in chain(coming, [None] * len(after)):
        frame = after[0]
        if before and frame.change >= _LEAST_CHANGE and _is_cut(list(before), list(after)):
            yield (last_cut := frame.time)
        level = frame.pixels.mean()
        if level < _BLACK and was_lit:
            black = [black[0] if black else frame.time, frame.time]
        elif level > _LIT:
            if black and last_cut < black[0] - _CONTEXT_SECONDS:
                yield (black[0] + black[1]) / 2
            black, was_lit = [], True
        before.append(after.popleft())
        after.extend([following] if following else ())


def _is_cut(before: Sequence[Thumbnail], after: Sequence[Thumbnail]) -> bool:
    """Whether the change into the first of `after` stands out from the motion, and leaves the old picture for good."""
    slower, faster = sorted((_motion(before), _motion(after[1:])))
    if after[0].change < _OVER_MOTION * faster:
        return False
    old, new = (np.array([frame.pixels.reshape(-1, 3) for frame in side], np.float32) for side in (before, after))
    correlations = _normalised(old) @ _normalised(new).T
    if correlations[-1, 0] > _SAME_PICTURE:  # Only the light has changed.
        return False
    differences = np.array([np.abs(new - one).mean(axis=(1, 2)) for one in old]) * 100 / 256
    # For each old frame and each new one, the greatest change between the two.
    to_cut = np.maximum.accumulate([0, *(frame.change for frame in before[:0:-1])])[::-1]
    peaks = np.maximum.outer(to_cut, np.maximum.accumulate([frame.change for frame in after]))
    frames_apart = np.add.outer(np.arange(len(before), 0, -1), np.arange(len(after)))
    is_alike = (correlations > _RETURNED_PICTURE) | (differences < slower * frames_apart)
    return not ((differences < _LEAST_CHANGE / 2) | (is_alike & (differences < peaks / 2))).any()


def _motion(frames: Sequence[Thumbnail]) -> float:
    """The usual change between frames. Pairs look past repeated frames, and a low percentile past flashes."""
    return float(np.percentile([max(one.change, other.change) for one, other in pairwise(frames)] or [0], 35))


def _normalised(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each frame as a row of unit length, without its mean colour. A plain frame becomes nearly zero."""
    rows = (frames - frames.mean(axis=1, keepdims=True)).reshape(len(frames), -1)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), rows.shape[1] ** 0.5), np.float32)
