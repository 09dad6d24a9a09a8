"""A correction that someone saves while a command is at work on the same result."""

from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.core.corrections import Correction
from asrun.core.errors import OutputError
from asrun.formats import writing
from asrun.formats.edits import corrected
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.pipeline.jobs import Job, JobOptions
from asrun.pipeline.run_job import run_job
from tests.formats.samples import BULLETIN

NEWS = replace(BULLETIN, media=replace(BULLETIN.media, fingerprint="a" * 64))
RESULT = Path("news.json")
LATE = Correction(id="late", kind="text", start=30, end=32.8, text="Saved meanwhile.")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    NEWS.save(tmp_path, "srt,txt", name="news")


def correct_before(monkeypatch, name):
    """Have the correction saved just before the first call of one of the writer's functions."""
    function = getattr(writing, name)

    def interrupted(*arguments, **keywords):
        monkeypatch.setattr(writing, name, function)
        writing.refresh_exports(corrected(read_result(RESULT), [LATE]), RESULT)
        return function(*arguments, **keywords)

    monkeypatch.setattr(writing, name, interrupted)


@pytest.fixture(params=["_Writer", "to_json"], ids=["early", "late"])
def moment(request):
    """A function that is called before any file is written, or after all but the result are."""
    return request.param


def asrun(command):
    return CliRunner().invoke(app, command.split(), catch_exceptions=False)


def files_with(text):
    return sorted(path.suffix for path in Path().glob("news.*") if text in path.read_text("utf-8"))


@pytest.mark.parametrize("command", ["export news.json -o .", "update news.json"])
def test_a_command_starts_again_from_the_corrected_result(monkeypatch, moment, command):
    correct_before(monkeypatch, moment)
    run = asrun(f"{command} -f srt,vtt --max-line-width 25")
    assert run.exit_code == 0, run.stderr
    assert files_with("Saved meanwhile.") == [".json", ".srt", ".txt", ".vtt"]
    assert {export.format: export.layout for export in read_result(RESULT).exports}["srt"] == {"max_line_width": 25}
    assert not Path(".asrun-copies").exists()


def test_a_new_transcription_takes_the_correction_without_being_made_again(monkeypatch, moment):
    made = []

    class Transcriber:
        def transcribe(self, source):
            made.append(source)
            return NEWS

    Path("news.wav").touch()
    correct_before(monkeypatch, moment)
    run_job(Job(Path("news.wav"), Path(), "news"), JobOptions("transcribe", ExportOptions(overwrite=True)), Transcriber)
    assert (read_result(RESULT).segments[-1].text, len(made)) == ("Saved meanwhile.", 1)


def test_taking_back_edits_is_refused_and_the_edited_file_stays(monkeypatch, moment):
    subtitles = Path("news.srt")
    subtitles.write_bytes(edited := subtitles.read_bytes().replace(b"Good evening.", b"Good morning."))
    correct_before(monkeypatch, moment)
    with pytest.raises(OutputError, match=r"someone else changed news\.json meanwhile"):
        asrun("update news.json --from news.srt")
    assert subtitles.read_bytes() == edited
    assert asrun("update news.json --from news.srt").exit_code == 0
    assert files_with("Good morning.") == files_with("Saved meanwhile.") == [".json", ".srt", ".txt"]


def test_saving_from_python_is_refused_and_leaves_no_new_file(monkeypatch, moment):
    result = read_result(RESULT)
    correct_before(monkeypatch, moment)
    with pytest.raises(OutputError, match="run this again"):
        result.save(Path(), "vtt")
    assert (read_result(RESULT).segments[-1].text, Path("news.vtt").exists()) == ("Saved meanwhile.", False)
