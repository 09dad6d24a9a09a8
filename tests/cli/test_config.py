"""What the commands take from asrun.toml."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.core.errors import OptionError
from asrun.pipeline.jobs import JobOptions
from asrun.search import moments
from tests.formats.samples import BULLETIN


@pytest.fixture
def station(tmp_path, monkeypatch):
    """Writes asrun.toml one folder above the working one."""
    for name in ("work", "jingles", "people"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return lambda *lines: (tmp_path / "asrun.toml").write_text("\n".join(lines), "utf-8")


@pytest.fixture
def given(monkeypatch):
    """Runs a command up to its work, and returns what the work would be given."""
    calls = []

    def run(task, inputs, folder, export, keywords, batch, **more):
        calls.append({"folder": folder, "export": export, "batch": batch, **keywords, **more})

    def serve(server, export, keywords, *_):
        calls.append({"server": server, "export": export, **keywords})

    monkeypatch.setattr("asrun.cli.running.run", run)
    monkeypatch.setattr("asrun.server.serve.serve", serve)
    return lambda command: invoke(command) and calls.pop()


def invoke(command):
    run = CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
    return run


def layouts(path="news.json"):
    return {one["format"]: one["layout"] for one in json.loads(Path(path).read_bytes())["exports"]}


def test_settings_fill_in_what_the_flags_leave_out(station, given, tmp_path):
    station('music = "jingles"', 'language = "fr"', 'output-dir = "out"', 'format = ["vtt"]', 'vocabulary = ["Zoë"]')
    taken = given("transcribe a.mp3 --language de")
    assert (taken["music"], taken["folder"]) == (tmp_path / "jingles", tmp_path / "out")
    assert (taken["language"], taken["vocabulary"], taken["export"].formats) == ("de", ["Zoë"], ("vtt",))
    assert given("transcribe a.mp3 -o .")["folder"] == Path()
    assert given("transcribe a.mp3 --no-config")["music"] is None
    assert "language" not in given("diarize a.mp3")


def test_the_file_and_what_was_taken_from_it_are_named(station, given):
    station('language = "fr"', "threads = 1")
    assert invoke("segment a.mp3").stderr == f"Settings from {Path('../asrun.toml')}: threads\n"


def test_a_named_file_replaces_the_one_that_would_be_found(station, given):
    station("not even TOML")
    Path("night.toml").write_bytes(b"track = 2")
    assert given("segment a.mp3 --config night.toml")["track"] == 2


@pytest.mark.parametrize(
    ("settings", "flags", "dropped"),
    [
        ('voices = "people"', "--diarizer bic", "voices"),
        ("speakers = 3", "--diarizer none", "speakers"),
        ('diarizer = "bic"', "--voices ../people", "diarizer"),
        ('diarizer = "none"', "--speakers 2", "diarizer"),
        ('removal = "nmf"\nnmf-music = "jingles"', "--removal none", "nmf_music"),
    ],
)
def test_a_flag_displaces_a_setting_that_cannot_go_with_it(station, given, settings, flags, dropped):
    station(settings)
    assert given(f"transcribe a.mp3 {flags}")[dropped] is None


def test_printing_takes_the_layout_but_not_the_formats(station):
    station('format = "all"', "speaker-names = true")
    BULLETIN.save(".", [])
    assert invoke("export news.json -o -").stdout.startswith("[00:00:12] Anna Reyes")
    assert "ANNA REYES" in invoke("export news.json -f srt -o -").stdout.upper()
    assert "ANNA REYES" not in invoke("export news.json -f srt -o - --no-speaker-names").stdout.upper()


def test_a_recorded_layout_wins_over_the_settings_until_it_is_reset(station):
    BULLETIN.save(".", "srt", max_line_width=20)
    station("max-line-width = 30", "max-line-count = 1", "[stl-header]", 'title = "News"', 'editor = "Ann"')
    invoke("export news.json -f srt,stl --stl-header editor=Bo")
    header = {"title": "News", "editor": "Bo"}
    assert layouts()["srt"] == {"max_line_width": 20, "stl_header": {"editor": "Bo"}}
    assert layouts()["stl"] == {"max_line_width": 30, "max_line_count": 1, "stl_header": header}
    invoke("export news.json -f srt --reset-layout")
    assert layouts()["srt"]["max_line_width"] == 30


def test_a_bare_export_refreshes_files_where_they_are(station):
    station('output-dir = "out"', 'format = "vtt"')
    BULLETIN.save("old", "srt")
    invoke("export old/news.json")
    assert not Path("../out").exists()
    BULLETIN.save("new", [])
    invoke("export new/news.json")
    assert Path("../out/news.vtt").is_file()


@pytest.mark.parametrize(
    ("recorded", "wanted"),
    [
        ({}, {"voices": "people", "music": "jingles", "time_zone": "UTC"}),
        ({"diarizer": "bic", "time_zone": "Asia/Tokyo"}, {"voices": None, "time_zone": "Asia/Tokyo"}),
        ({"music": "jingles 00000000", "voices": "guests 00000000"}, {"music": "jingles", "voices": None}),
    ],
)
def test_an_update_keeps_a_results_own_options(station, given, recorded, wanted):
    station('voices = "people"', 'music = "jingles"', 'time-zone = "UTC"', 'language = "fr"', 'model = "small"')
    keywords = {name: value for name, value in given("update out").items() if name not in ("folder", "batch")}
    export, defaults = (
        keywords.pop("export"),
        {name: keywords.pop(name) for name in ("default_layout", "default_keywords")},
    )
    options = JobOptions("update", export, keywords, **defaults).stages_for(replace(BULLETIN, options=recorded))
    voices, music = options.diarization.voices, options.separation.music
    found = {"voices": voices and voices.name, "music": music and music.name, "time_zone": options.audio.time_zone}
    assert found.items() >= wanted.items()
    assert (options.recognition.language, options.recognition.model) == (None, None)


def test_the_server_takes_the_stations_options_and_its_own_table(station, given):
    station("workers = 8", 'style = "bbc"', 'language = "fr"', "[serve]", "port = 9000")
    taken = given("serve")
    assert (taken["server"].port, taken["server"].workers) == (9000, 1)
    assert (taken["export"].style, taken["language"]) == ("bbc", "fr")


def test_only_a_named_file_may_reach_beyond_this_machine(station, given, monkeypatch):
    monkeypatch.setenv("ASRUN_API_KEY", "k" * 16)
    station('ray = "auto"', "[serve]", 'host = "0.0.0.0"')
    for command, key in (("serve", "host"), ("transcribe a.mp3", "ray")):
        with pytest.raises(OptionError, match=f"{key} would.*--config"):
            given(command)
    assert given("serve --host localhost")["server"].host == "localhost"
    assert given("serve --config ../asrun.toml")["server"].host == "0.0.0.0"
    assert given("transcribe a.mp3 --config ../asrun.toml")["batch"].ray == "auto"


def test_a_missing_folder_is_named_by_its_key_where_it_is_needed(station, given):
    station('music = "gone"', 'voices = "people"')
    with pytest.raises(OptionError, match="music is wrong: there is no"):
        given("transcribe a.mp3")
    assert "Nobody is enrolled" in invoke("voices list").stderr
    assert CliRunner().invoke(app, ["voices", "list", "--no-config"]).exit_code == 2


def test_corrections_are_discarded_only_with_both_flags(station, given):
    assert not given("transcribe a.mp3 --overwrite")["discard_corrections"]
    assert given("transcribe a.mp3 --overwrite --discard-corrections")["discard_corrections"]
    with pytest.raises(OptionError, match="add --overwrite"):
        given("transcribe a.mp3 --discard-corrections")


def test_a_search_takes_only_the_settings_of_its_model(station, monkeypatch):
    calls = []
    monkeypatch.setattr(moments, "search", lambda *_, **options: calls.append(options) or moments.Moments())
    station('model-dir = "models"', "threads = 1", 'music = "jingles"')
    invoke("search jobs . --about")
    assert [calls[0][name] for name in ("model_dir", "threads", "music")] == [Path.cwd().parent / "models", 1, None]
    station("not even TOML")
    assert "Settings" not in invoke("search jobs .").stderr
