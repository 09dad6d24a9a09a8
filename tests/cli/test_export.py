import json
import os
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.core.errors import OptionError
from asrun.formats.options import SUFFIXES, ExportOptions
from asrun.formats.result import to_json
from asrun.formats.writing import write_formats
from tests.formats.samples import BULLETIN, sentence, spoken


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("news.v1.json", BULLETIN)


def save(name, transcript):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(to_json(transcript).encode())


def export(command):
    return CliRunner().invoke(app, ["export", *command.split()])


def names(folder="."):
    return {path.name for path in Path(folder).iterdir()}


def test_every_format_into_another_folder_still_finds_the_media():
    run = export("news.v1.json -f all -o out/deep")
    assert run.exit_code == 0
    assert names("out/deep") == {f"news.v1{suffix}" for suffix in SUFFIXES.values()}
    assert json.loads(Path("out/deep/news.v1.json").read_bytes())["media"]["path"] == "../../news.wav"
    assert "assumes 25" in run.stderr


def test_an_edited_file_is_replaced_only_on_request():
    assert export("news.v1.json").exit_code == export("news.v1.json").exit_code == 0
    assert names() == {"news.v1.json", "news.v1.txt", "news.v1.srt", "news.v1.html"}
    Path("news.v1.srt").write_bytes(b"mine")
    run = export("news.v1.json -f srt,vtt")
    assert (run.exit_code, Path("news.v1.srt").read_bytes(), "news.v1.vtt" in names()) == (1, b"mine", True)
    assert "--overwrite" in run.stderr
    assert export("news.v1.json -f srt --overwrite").exit_code == 0
    assert b"Good evening." in Path("news.v1.srt").read_bytes()


def test_one_failure_spares_the_other_formats_and_results():
    save("hindi.json", spoken(sentence("आज के समाचार", 1)))
    Path("broken.json").write_bytes(b"{")
    run = export("broken.json missing.json hindi.json news.v1.json -f stl,srt -o out")
    assert run.exit_code == 1
    assert names("out") == {"hindi.srt", "news.v1.srt", "news.v1.stl"}
    assert [line.startswith("asrun: ") for line in run.stderr.splitlines()].count(True) == 3


def test_two_results_with_one_name_do_not_share_files():
    save("other/news.v1.json", spoken(sentence("Another.", 1)))
    assert export("news.v1.json other/news.v1.json -f txt --overwrite").exit_code == 1
    assert b"Good evening." in Path("news.v1.txt").read_bytes()


def test_printing_and_whispers_spellings():
    run = export("news.v1.json --output_format srt --output_dir - --max_line_width 12 --max_line_count 1")
    assert all(len(cue.splitlines()) == 3 >= len(cue.splitlines()[2]) / 4 for cue in run.stdout.strip().split("\n\n"))
    assert names() == {"news.v1.json"}
    assert "one format" in export("news.v1.json -f srt,vtt -o -").stderr


@pytest.mark.parametrize(
    "flags",
    [
        "-f pdf",
        "--style itv",
        "--fps fast",
        "--start-timecode 10",
        "--max-line-width 0",
        "--stl-header title",
        "--stl-header a=b",
    ],
)
def test_a_bad_option_writes_nothing(flags):
    assert isinstance(export(f"news.v1.json {flags}").exception, OptionError)
    assert names() == {"news.v1.json"}


def test_unrelated_channels_get_their_own_subtitles():
    both = spoken(sentence("On the left.", 1, channel=1), sentence("On the right.", 1, channel=2))
    report = write_formats(both, Path("out"), "logger", ExportOptions(formats=("srt", "txt")))
    assert [path.name for path in report.written] == ["logger.txt", "logger.channel1.srt", "logger.channel2.srt"]
    assert Path("out/logger.channel2.srt").read_bytes() == b"1\n00:00:01,000 --> 00:00:02,500\nOn the right.\n\n"


def test_unrelated_channels_are_never_printed_as_one_subtitle_file():
    save("logger.json", spoken(sentence("On the left.", 1, channel=1), sentence("On the right.", 1, channel=2)))
    run = export("logger.json -f srt -o -")
    assert (run.exit_code, run.stdout) == (1, "")
    assert "give -o a folder" in run.stderr
    assert "[channel 2] On the right." in export("logger.json -f txt -o -").stdout


def test_an_unwritable_folder_is_one_error():
    report = write_formats(replace(BULLETIN, music=None), Path("news.v1.json/below"), "news", ExportOptions())
    assert not report.written
    assert len(report.errors) == 1


def correct(name="news.v1.json", old="three weeks", new="four weeks"):
    Path(name).write_bytes(Path(name).read_bytes().replace(old.encode(), new.encode()))


def test_one_command_updates_every_file_in_its_own_place_and_layout():
    export("news.v1.json -f all")
    export("news.v1.json -f srt --speaker-names --max-line-width 24")
    export("news.v1.json -f srt,html -o web --max-line-count 1")
    before = {name: Path(name).read_bytes() for name in ("news.v1.srt", "web/news.v1.srt")}
    correct(new="seven weeks")
    assert export("news.v1.json").exit_code == 0
    assert not [path for path in Path().glob("**/news.*") if b"three" in path.read_bytes() and len(path.parts) < 3]
    assert all(Path(name).read_bytes() == old.replace(b"three", b"seven") for name, old in before.items())
    assert "Wrote" not in export("news.v1.json").stderr


def test_a_recorded_layout_can_be_changed_and_forgotten():
    export("news.v1.json -f srt")
    plain = Path("news.v1.srt").read_bytes()
    for flags in ("--no-speaker-names --style general", "--reset-layout"):
        export("news.v1.json --speaker-names --style bbc")
        export("news.v1.json -f srt --overwrite")
        assert b"anna reyes" in Path("news.v1.srt").read_bytes().lower()
        export(f"news.v1.json {flags}")
        assert Path("news.v1.srt").read_bytes() == plain


def test_an_edited_deliverable_is_named_as_stale_and_never_lost():
    export("news.v1.json -f srt,vtt,txt")
    Path("news.v1.vtt").write_bytes(b"mine")
    assert "vtt" not in export("news.v1.json -f txt").stderr
    correct()
    assert "news.v1.vtt stale" in export("news.v1.json -f txt --overwrite").stderr
    assert (export("news.v1.json").exit_code, Path("news.v1.vtt").read_bytes()) == (1, b"mine")
    assert b"four weeks" in Path("news.v1.srt").read_bytes()
    run = export("news.v1.json --overwrite")
    (copy,) = Path(".asrun-copies").glob("*/news.v1.vtt")
    assert (run.exit_code, copy.read_bytes(), str(copy) in run.stderr) == (0, b"mine", True)


def test_a_page_that_stays_open_may_save_an_outdated_record():
    export("news.v1.json")
    in_page = Path("news.v1.json").read_bytes()
    for words in (b"four weeks", b"five weeks"):
        Path("news.v1.json").write_bytes(in_page.replace(b"three weeks", words))
        assert export("news.v1.json").exit_code == 0
        export("news.v1.json -f vtt" if words == b"four weeks" else "news.v1.json -f txt")
        assert words in Path("news.v1.srt").read_bytes()
        assert words in Path("news.v1.vtt").read_bytes()


def test_a_copy_of_a_result_leaves_the_originals_files_alone():
    export("news.v1.json")
    Path("short.json").write_bytes(Path("news.v1.json").read_bytes())
    correct("short.json")
    assert export("short.json").exit_code == 0
    assert (b"three" in Path("news.v1.srt").read_bytes(), b"four" in Path("short.srt").read_bytes()) == (True, True)


def test_a_result_exported_to_another_folder_can_be_corrected_there():
    export("news.v1.json -o out")
    correct("out/news.v1.json")
    assert export("out/news.v1.json").exit_code == 0
    assert export("news.v1.json").exit_code == 1
    assert all(b"four" in path.read_bytes() for path in Path("out").glob("news.*") if path.suffix != ".csv")


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_modes_and_unknown_keys_are_kept():
    export("news.v1.json -f srt,txt")
    correct(old='"duration"', new='"asset_id": "A7", "duration"')
    for path in Path().iterdir():
        path.chmod(0o600)
    assert export("news.v1.json -f all --overwrite").exit_code == 0
    assert {path.stat().st_mode & 0o777 for path in Path().rglob("news.*")} == {0o600}
    assert json.loads(Path("news.v1.json").read_bytes())["asset_id"] == "A7"


def test_a_read_only_result_is_exported_and_left_alone():
    correct()
    before = Path("news.v1.json").read_bytes()
    Path("news.v1.json").chmod(0o444)
    assert export("news.v1.json").exit_code == export("news.v1.json").exit_code == 0
    assert (Path("news.v1.json").read_bytes(), b"four" in Path("news.v1.srt").read_bytes()) == (before, True)


def test_yesterdays_stl_is_up_to_date():
    export("news.v1.json -f stl")
    content = Path("news.v1.stl").read_bytes()
    today = date.today().strftime("%y%m%d").encode()
    Path("news.v1.stl").write_bytes(yesterdays := content.replace(today, b"991231"))
    assert yesterdays != content
    assert (export("news.v1.json -f stl").exit_code, Path("news.v1.stl").read_bytes()) == (0, yesterdays)


def test_a_folder_is_exported_beside_each_result_or_mirrored():
    save("archive/one.json", BULLETIN)
    save("archive/may/one.json", BULLETIN)
    for _ in range(2):
        assert export("archive -f txt,podcast").exit_code == 0
    assert export("archive -f srt -o out").exit_code == 0
    assert names("archive/may") == {"one.json", "one.txt", "one.podcast.json"}
    assert (names("out"), names("out/may")) == ({"one.srt", "may"}, {"one.srt"})
    assert "no result in out" in export("out").stderr


def test_a_deliverable_or_recording_gets_the_right_command():
    export("news.v1.json -f srt,podcast")
    Path("news.mp3").write_bytes(b"\xff\xfb")
    for name in ("news.v1.srt", "news.v1.podcast.json"):
        assert "`asrun export news.v1.json`" in export(name).stderr
    assert "`asrun transcribe news.mp3`" in export("news.mp3").stderr


def test_a_result_is_not_replaced_unasked_by_one_without_its_corrections():
    correct()
    before = Path("news.v1.json").read_bytes()
    assert write_formats(BULLETIN, Path(), "news.v1", ExportOptions(formats=("json",))).kept == [Path("news.v1.json")]
    report = write_formats(BULLETIN, Path(), "news.v1", ExportOptions(formats=("json",), overwrite=True))
    assert [copy.read_bytes() for copy in report.copies] == [before]


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
@pytest.mark.parametrize("command", ["export .", "update .", "update latest.json"])
def test_a_link_to_a_result_stays_a_link_and_the_result_gets_the_files(command):
    Path("latest.json").symlink_to("news.v1.json")
    assert CliRunner().invoke(app, [*command.split(), "-f", "srt"]).exit_code == 0
    assert Path("latest.json").is_symlink()
    assert {name for name in names() if name.endswith(".srt")} == {"news.v1.srt"}
