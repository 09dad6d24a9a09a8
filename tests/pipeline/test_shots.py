"""Shot changes of small made-up videos, from the picture to the subtitles."""

import json
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from scipy.ndimage import zoom
from typer.testing import CliRunner

from asrun.audio.fingerprint import fingerprint
from asrun.audio.shots import find_shots
from asrun.cli.app import app
from asrun.core.media import Damage, Media
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result, to_json
from asrun.pipeline.jobs import Job, JobOptions
from asrun.pipeline.run_job import run_job
from tests.formats.samples import sentence, spoken


def shot(seed, length, pan=1):
    scene = zoom(np.random.default_rng(seed).uniform(30, 220, (4, 24, 3)), (18, 20, 1), order=1)
    return [scene[:, pan * number : pan * number + 128] for number in range(length)]


def faded(frames, *, out):
    light = np.minimum(np.arange(len(frames)) / 10, 1)[:: -1 if out else 1]
    return [frame * level for frame, level in zip(frames, light, strict=True)]


def write(path, frames, first=0):
    with av.open(path, "w") as file:
        video = file.add_stream("libx264", 25, options={"preset": "ultrafast"}, width=128, height=72)
        audio = file.add_stream("aac", 8000, layout="mono")
        for number, pixels in enumerate(frames, first):
            picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels, np.uint8))
            sound = av.AudioFrame.from_ndarray(np.zeros((1, 320), np.float32), "fltp", "mono")
            picture.pts, picture.time_base = number, Fraction(1, 25)
            sound.pts, sound.rate, sound.time_base = 320 * number, 8000, Fraction(1, 8000)
            file.mux([*video.encode(picture), *audio.encode(sound)])
        file.mux([*video.encode(), *audio.encode()])
    return path


def test_cuts_and_fades_are_found_but_not_flashes_or_pans(tmp_path):
    flashed = shot(1, 50)
    for number, level in {15: 1, 30: 0.8, 31: 0.4, 32: 0.2}.items():
        flashed[number] = flashed[number] + (255 - flashed[number]) * level
    frames = [*flashed, *shot(2, 25, pan=8), *faded(shot(3, 25), out=True), *faded(shot(4, 25), out=False)]
    assert find_shots(write(tmp_path / "a.mp4", frames)) == pytest.approx((2, 3, 4), abs=0.021)


def test_plain_colours_of_one_brightness_are_told_apart(tmp_path):
    frames = [np.full((72, 128, 3), colour) for colour in ((200, 60, 60), (60, 130, 60)) for _ in range(25)]
    assert find_shots(write(tmp_path / "a.mp4", frames)) == (1,)


def test_repeated_frames_are_not_cuts(tmp_path):
    assert find_shots(write(tmp_path / "a.mp4", [frame for frame in shot(1, 25, pan=12) for _ in "ab"])) == ()


def test_times_count_from_the_start_of_a_capture(tmp_path):
    (found,) = find_shots(write(tmp_path / "a.ts", [*shot(1, 25), *shot(2, 25)], first=2500))
    assert found == pytest.approx(1.128, abs=0.01)  # AAC's first 1,024 samples come before the picture.


@pytest.fixture
def result(tmp_path):
    video = write(tmp_path / "a.mp4", [*shot(1, 25), *shot(2, 75)])
    media = Media(path="a.mp4", fingerprint=fingerprint(video), has_video=True, frame_rate="25/1")
    (tmp_path / "a.json").write_text(to_json(spoken(sentence("So it is.", 1.2), media=media)), encoding="utf-8")
    return tmp_path / "a.json"


def export(result, *arguments):
    run = CliRunner().invoke(app, ["export", str(result), "-o", str(result.parent), "-f", "srt", *arguments])
    assert run.exit_code == 0, run.output
    return json.loads(result.read_bytes()).get("shots"), result.with_suffix(".srt").read_text("utf-8").split()[1]


def test_export_finds_shots_only_for_a_style_that_asks_and_then_needs_no_video(result):
    assert export(result) == (None, "00:00:01,200")
    assert export(result, "--style", "netflix") == ([1], "00:00:01,000")
    result.with_suffix(".mp4").unlink()
    assert export(result, "--style", "bbc") == ([1], "00:00:01,000")


def test_another_video_in_its_place_is_not_used_until_it_is_put_back(result, caplog):
    video = result.with_suffix(".mp4")
    original = video.read_bytes()
    write(video, [*shot(1, 28), *shot(2, 75)])
    assert export(result, "--style", "bbc") == (None, "00:00:01,200")
    assert "has changed since it was transcribed" in caplog.text
    video.write_bytes(original)
    assert export(result) == ([1], "00:00:01,000")


def test_joined_captures_have_their_shots_on_the_results_clock(tmp_path):
    parts = [
        write(tmp_path / f"{n}.ts", [*shot(n, 50), *shot(n + 1, 50)], first) for n, first in ((1, 90_000), (3, 50))
    ]
    (video := tmp_path / "a.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    media = Media(path="a.ts", fingerprint=fingerprint(video), has_video=True, damage=(Damage(4, 4, "join"),))
    (tmp_path / "a.json").write_text(to_json(spoken(sentence("So it is.", 6.2), media=media)), encoding="utf-8")
    assert export(tmp_path / "a.json", "--style", "bbc")[0] == pytest.approx([2, 4, 6], abs=0.15)


def test_a_job_keeps_the_shots_in_its_result(result):
    class Transcriber:
        def transcribe(self, source):
            media = Media(path=str(source), fingerprint=fingerprint(source), has_video=True, frame_rate="25/1")
            return replace(spoken(sentence("So it is.", 1.2)), media=media)

    job = Job(result.with_suffix(".mp4"), result.parent / "out", "a")
    run_job(job, JobOptions("transcribe", ExportOptions(style="bbc")), Transcriber)
    assert json.loads(job.result.read_bytes())["shots"] == [1]
    run_job(Job.of_result(result), JobOptions("update", ExportOptions(formats=("srt",), style="bbc")), Transcriber)
    assert json.loads(result.read_bytes())["shots"] == [1]


def test_python_finds_shots_to_render_and_to_save(result):
    assert "00:00:01,000" in read_result(result).render("srt", style="netflix")
    read_result(result).save(result.parent / "out", "srt", style="netflix")
    assert read_result(result.parent / "out/a.json").shots == (1,)
