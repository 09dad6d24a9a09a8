"""With the real segmenter, on real voices and music."""

import json

import numpy as np
import pytest
import soundfile
from typer.testing import CliRunner

from asrun.audio.recording import load_audio
from asrun.cli.app import app
from asrun.core.errors import OutputError
from asrun.core.time import Span
from asrun.pipeline.learn_music import learn_music
from asrun.segmentation.neural import NeuralSegmenter
from tests.separation.studio import Mix, cut, levelled, save


@pytest.fixture(scope="module")
def sounds(corpus):
    def load(name, keep):
        rows = map(json.loads, (corpus / "dev" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines())
        return [levelled(load_audio(corpus / "dev" / row["audio"]).samples) for row in list(filter(keep, rows))[:3]]

    voices = [cut(samples, 0.4, 7.4) for samples in load("speech", lambda row: row["duration"] > 8)]
    return voices, load("music", lambda row: not row["vocals"])


def find_speech(audio):
    return NeuralSegmenter().segment(audio).speech


def asrun(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--threads", "1"], catch_exceptions=False)


@pytest.mark.parametrize("second_bed", [0, 2], ids=["an advert", "a headline over another bed"])
def test_speech_that_is_played_twice_is_never_cancelled(sounds, second_bed):
    voices, tracks = sounds
    mix = Mix(18).play(0, cut(tracks[0], 5, 13), -3).play(9, cut(tracks[second_bed], 5, 13), -3)
    plan = mix.say(0.5, voices[0]).say(9.5, voices[0]).plan(find_speech, removal="cancel")
    for span in mix.speech:
        said, cleaned = voices[0], plan.clean(span)[0].samples
        assert cleaned @ said / (said @ said) > 0.95


def test_bars_that_are_only_alike_are_left(sounds, corpus):
    bed = cut(load_audio(corpus / "dev" / "music" / "opsound_system.opus").samples, 10, 25)
    mix = Mix(15).play(0, bed, 5).say(0.5, sounds[0][0]).say(7.7, sounds[0][1])
    np.testing.assert_array_equal(mix.plan(find_speech).clean(Span(0, 15))[0].samples, mix.audio.samples)


def test_a_voiced_promo_in_the_library_is_named_and_keeps_its_words(sounds, tmp_path):
    voices, tracks = sounds
    promo = Mix(8).play(0, cut(tracks[0], 5, 13), -6).say(0.5, voices[0]).audio.samples
    save(tmp_path / "library" / "promo.wav", promo)
    mix = Mix(16).say(0, voices[1]).say(7.2, promo)
    cleaned, removals = mix.plan(find_speech, music=tmp_path / "library").clean(Span(0, 16))
    assert {removal.title for removal in removals} == {"promo"}
    assert cleaned.read(Span(7.7, 14.7)).samples @ voices[0] / (voices[0] @ voices[0]) > 0.95


def test_separate_sums_to_the_input_says_what_is_left_and_replaces_nothing(sounds, tmp_path):
    voices, tracks = sounds
    save(tmp_path / "library" / "bed.flac", tracks[0])
    mix = Mix(18).play(0, cut(tracks[0], 5, 13)).play(9, cut(tracks[1], 5, 13)).say(0.5, voices[0]).say(9.5, voices[1])
    source = save(tmp_path / "news.wav", np.outer(mix.audio.samples, [1, 0.5]))
    command = ("separate", source, "--music", tmp_path / "library", "-o", tmp_path / "out")
    assert "unknown music" in asrun(*command).stderr

    speech, music = (soundfile.read(tmp_path / "out" / f"news.{stem}.wav")[0] for stem in ("speech", "music"))
    np.testing.assert_allclose(speech + music, soundfile.read(source)[0], atol=1e-6)
    assert np.std(cut(speech[:, 0] - mix.voices, 1, 7)) < 0.2 * np.std(voices[0])
    with pytest.raises(OutputError, match="--overwrite"):
        asrun(*command)
    assert asrun(*command, "--overwrite", "--removal", "none").exit_code == 0


def test_learn_adds_what_recurs_once_and_goes_on_past_a_bad_episode(sounds, tmp_path):
    voices, tracks = sounds
    episodes = [
        save(tmp_path / f"{day}.wav", Mix(16).play(day / 3, cut(tracks[0], 5, 11)).say(8, voices[day]).audio.samples)
        for day in range(2)
    ]
    library = tmp_path / "library"
    taken = save(library / "music-001.flac", cut(tracks[1], 0, 5))
    before = taken.read_bytes()
    assert "no new music" in asrun("music", "learn", episodes[0], episodes[0], "--into", library).stderr

    result = asrun("music", "learn", episodes[0], tmp_path / "absent.mp3", episodes[1], "--into", library)
    assert (result.exit_code, "absent.mp3" in result.stderr) == (1, True)
    assert soundfile.info(library / "music-002.flac").duration == pytest.approx(6, abs=0.4)
    (library / "music-002.flac").rename(library / "Theme.flac")
    assert "no new music" in asrun("music", "learn", *episodes, "--into", library).stderr
    assert (taken.read_bytes(), len(list(library.iterdir()))) == (before, 2)


def test_learn_takes_the_recordings_in_a_folder(sounds, tmp_path):
    voices, tracks = sounds
    for day in range(2):
        episode = Mix(16).play(day / 3, cut(tracks[0], 5, 11)).say(8, voices[day])
        save(tmp_path / f"day{day}" / "news.wav", episode.audio.samples)
    (tmp_path / "day1" / "news.wav").rename(tmp_path / "day1" / "news.0900")
    for name in ("news.json", "README"):
        (tmp_path / name).write_text("{}", encoding="utf-8")
    command = ("music", "learn", tmp_path, "--into", tmp_path / "library")
    assert asrun(*command).exit_code == 0
    assert soundfile.info(tmp_path / "library" / "music-001.flac").duration == pytest.approx(6, abs=0.4)

    for name in ("damaged.mp3", "library/no episode.mp3"):
        (tmp_path / name).touch()
    result = asrun(*command)
    assert (result.exit_code, "damaged.mp3" in result.stderr, "no new music" in result.stderr) == (1, True, True)
    assert len(learn_music([tmp_path], tmp_path / "library").errors) == 1

    (tmp_path / "empty").mkdir()
    result = asrun("music", "learn", tmp_path / "empty", "--into", tmp_path / "library")
    assert (result.exit_code, "no recording in" in result.stderr, "no new music" in result.stderr) == (1, True, False)


def test_learn_offers_a_recurring_advert_and_saves_it_only_among_spots(sounds, tmp_path):
    voices, tracks = sounds
    advert = Mix(8).play(0, cut(tracks[0], 5, 13), -9).say(0.5, voices[2]).audio.samples
    episodes = [
        save(tmp_path / f"{n}.wav", Mix(17).say(0, voices[n]).say(8 + n / 3, advert).audio.samples) for n in (0, 1)
    ]
    command = ("music", "learn", *episodes, "--into", tmp_path / "music")
    assert asrun(*command).stderr.count("A spot recurs") == 1
    asrun(*command, "--spots", tmp_path / "spots")
    assert soundfile.info(tmp_path / "spots" / "spot-001.flac").duration == pytest.approx(8, abs=0.4)
    assert "spot" not in asrun(*command, "--spots", tmp_path / "spots").stderr
    assert not (tmp_path / "music").exists()
