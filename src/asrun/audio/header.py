"""What a header says about video, timecode, start and duration."""

import re

import av
from av.container import InputContainer
from av.stream import Disposition

from asrun.audio.container import MediaFile
from asrun.core.media import Media

_TIMECODE = re.compile(r"(\d\d:\d\d:\d\d)([:;.])(\d{2,3})")
_DURATION = re.compile(r"(\d+):(\d\d):(\d\d(?:\.\d+)?)")
# In others, FFmpeg works the length out from the file's size or its last timestamp.
_FORMATS_THAT_STATE_LENGTH = {"mov", "mxf", "flac", "aiff", "wav", "matroska"}
# Captures are joined byte to byte, so that in these a long jump is more likely a join than a dropout.
_CAPTURE_FORMATS = {"mpegts", "mpeg", "ogg", "flv"}
_LONGEST_GAP_IN_A_CAPTURE, LONGEST_GAP = 600.0, 3600.0


def video_streams(container: InputContainer) -> list[av.VideoStream]:
    """The moving pictures. Cover art does not count as video."""
    return [video for video in container.streams.video if Disposition.attached_pic not in video.disposition]


def describe_video(container: InputContainer) -> Media:
    """The video's frame rate and start timecode."""
    videos = video_streams(container)
    rate = (videos[0].guessed_rate or videos[0].average_rate) if videos else None
    tags = [container.metadata, *(stream.metadata for stream in container.streams)]
    timecodes = (_TIMECODE.fullmatch(tag.get("timecode") or tag.get("TIMECODE", "")) for tag in tags)
    timecode = next(filter(None, timecodes), None)
    return Media(
        has_video=bool(videos),
        frame_rate=f"{rate.numerator}/{rate.denominator}" if rate else None,
        start_timecode=f"{timecode[1]}:{timecode[3]}" if timecode else None,
        drop_frame=timecode is not None and timecode[2] != ":",
    )


def longest_gap(stream: av.AudioStream | av.VideoStream) -> float:
    """The longest jump of timestamps, in seconds, that is taken for a dropout and not for another clock."""
    return _LONGEST_GAP_IN_A_CAPTURE if stream.container.format.name in _CAPTURE_FORMATS else LONGEST_GAP


def clock_origin(stream: av.AudioStream | av.VideoStream) -> float:
    """The timestamp, in seconds, that a player shows as 0: the first of any video or audio on this track's clock."""
    streams = stream.container.streams
    starts = {
        other.index: float(other.start_time * other.time_base)
        for other in (*streams.video, *streams.audio)
        if other.start_time is not None and other.time_base
    }
    own = starts.get(stream.index, min(starts.values(), default=0.0))
    return min((start for start in starts.values() if own - start <= longest_gap(stream)), default=own)


def stated_seconds(media: MediaFile, container: InputContainer, stream: av.AudioStream) -> float:
    """The track's duration in seconds as the header states it, or 0 if it does not."""
    format_name = container.format.name.split(",")[0]
    seconds = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0.0
    if format_name == "mp3":  # Only a Xing header can promise more bytes than there are.
        return seconds if seconds * (stream.codec_context.bit_rate or 0) / 8 > media.size * 1.02 else 0.0
    if format_name == "wav":
        return seconds - min(media.wave.surplus_seconds if media.wave else 0.0, 0.0)
    if format_name == "matroska":
        if end := _DURATION.fullmatch(stream.metadata.get("DURATION", "")):
            start = float((stream.start_time or 0) * (stream.time_base or 0))
            return int(end[1]) * 3600 + int(end[2]) * 60 + float(end[3]) - start
        return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0.0
    return seconds if format_name in _FORMATS_THAT_STATE_LENGTH else 0.0
