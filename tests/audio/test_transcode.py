"""Copies and clips, read back with PyAV alone. Each second's picture has a brightness that tells its time."""

from fractions import Fraction

import av
import numpy as np
import pytest
from scipy import signal

from asrun.audio.recording import open_recording
from asrun.audio.shots import find_shots
from asrun.audio.transcode.mp4 import Quality, Source, playable_type, write_mp4
from asrun.core.time import Span
from tests.audio.making import RATE, Sound, _sound, correlation, join, speech, write

SECONDS = 6
QUALITY = Quality(most_lines=48, bit_rate=96_000, preset="ultrafast")


def film(path, video_codec, *sounds, start=0, first_second=0, aspect=None):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(video_codec, 25, {"g": "12", "bf": "2"}, width=96, height=64)
        if aspect:
            stream.codec_context.sample_aspect_ratio = aspect
        makers, packets = [_sound(container, sound) for sound in sounds], []
        for number in range(25 * SECONDS):
            frame = av.VideoFrame.from_ndarray(
                np.full((64, 96, 3), 20 * (first_second + number // 25), np.uint8), "rgb24"
            )
            frame.pts, frame.time_base = number + 25 * start, Fraction(1, 25)
            packets += stream.encode(frame)
        packets += [*stream.encode(None), *(packet for maker in makers for packet in maker)]
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def source_of(path):
    """The recording as a result describes it, and the sound that was transcribed."""
    with open_recording(path) as recording:
        return Source(path, recording.media, recording.duration), recording.feeds[0].read(
            recording.feeds[0].span
        ).samples


def read_back(path):
    """The sound at 16 kHz, and the time at which each second of the original picture first shows."""
    with av.open(str(path)) as container:
        frames = list(container.decode())
    sound = np.concatenate([frame.to_ndarray().mean(axis=0) for frame in frames if isinstance(frame, av.AudioFrame)])
    pictures = [frame for frame in frames if isinstance(frame, av.VideoFrame)]
    changes = {round(frame.to_ndarray(format="rgb24").mean() / 20): frame.time for frame in reversed(pictures)}
    return signal.resample_poly(sound, 1, 3), changes


def talk():
    return speech(SECONDS)


FORMS = {
    "mxf with a pair of mono tracks": lambda at: film(at / "a.mxf", "mpeg2video", *[Sound(talk(), "pcm_s24le")] * 2),
    "ts with mpeg-2": lambda at: film(at / "a.ts", "mpeg2video", Sound(talk(), "mp2", start=900), start=900),
    "ts with h.264 and ac-3": lambda at: film(at / "a.ts", "libx264", Sound(talk(), "ac3", start=70), start=70),
    "mp4 that starts late": lambda at: film(at / "a.mp4", "libx264", Sound(talk(), "aac", start=10), start=10),
    "mkv in 5.1": lambda at: film(
        at / "a.mkv", "libx264", Sound(np.outer([0, 0, 1, 0, 0, 0], talk()), "flac", layout="5.1")
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("span", [None, Span(2.5, 5.25)])
def test_sound_and_picture_keep_the_results_clock(tmp_path, form, span):
    source, transcribed = source_of(FORMS[form](tmp_path))
    assert playable_type(source) is None
    write_mp4(source, tmp_path / "copy.mp4", QUALITY, span)
    sound, changes = read_back(tmp_path / "copy.mp4")
    wanted = span or Span(0, source.duration)
    expected = transcribed[round(wanted.start * RATE) : round(wanted.end * RATE)]
    assert len(sound) == pytest.approx(len(expected), abs=0.03 * RATE)
    assert correlation(sound[: len(expected) - 500], expected[:-500]) > 0.95
    assert [changes[second] + wanted.start for second in (3, 4, 5)] == pytest.approx([3, 4, 5], abs=0.045)


def test_joined_captures_stay_in_step(tmp_path):
    parts = [
        film(
            tmp_path / f"{n}.ts", "mpeg2video", Sound(talk(), "mp2", start=start), start=start, first_second=SECONDS * n
        )
        for n, start in enumerate((5000, 30))
    ]
    source, _ = source_of(join(tmp_path / "both.ts", *parts))
    write_mp4(source, tmp_path / "copy.mp4", QUALITY)
    _, changes = read_back(tmp_path / "copy.mp4")
    assert [changes[second] for second in (2, 8, 11)] == pytest.approx([2, 8, 11], abs=0.12)


def test_shots_of_joined_captures_are_on_the_results_clock(tmp_path):
    parts = [
        film(tmp_path / f"{n}.ts", "mpeg2video", Sound(talk(), "mp2", start=start), start=start)
        for n, start in enumerate((5000, 30))
    ]
    source, _ = source_of(join(tmp_path / "both.ts", *parts))
    assert find_shots(source.path, damage=source.media.damage) == pytest.approx(range(1, 2 * SECONDS), abs=0.12)


def test_anamorphic_pictures_get_square_pixels(tmp_path):
    source, _ = source_of(film(tmp_path / "a.mov", "mpeg4", Sound(talk()), aspect=Fraction(4, 3)))
    write_mp4(source, tmp_path / "copy.mp4", QUALITY, Span(0, 1))
    with av.open(str(tmp_path / "copy.mp4")) as container:
        assert next(container.decode(video=0)).to_ndarray(format="gray").shape == (48, 96)


@pytest.mark.parametrize(
    ("name", "codec", "expected"),
    [
        ("a.wav", "pcm_s16le", "audio/wav"),
        ("a.mp3", "libmp3lame", "audio/mpeg"),
        ("a.m4a", "aac", "video/mp4"),
        ("a.m4a", "alac", None),
        ("a.wma", "wmav2", None),
    ],
)
def test_only_what_every_browser_plays_is_served_as_it_is(tmp_path, name, codec, expected):
    assert playable_type(source_of(write(tmp_path / name, Sound(speech(1), codec)))[0]) == expected
