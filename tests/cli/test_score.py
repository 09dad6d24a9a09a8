import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.core.errors import InputError
from asrun.formats.result import to_json
from tests.formats.samples import BULLETIN, exported


@pytest.fixture
def score(tmp_path):
    def run(name, reference, *flags, encoding="utf-8", result=BULLETIN):
        (tmp_path / "news.json").write_bytes(to_json(result).replace("three weeks", "three days").encode())
        (tmp_path / name).write_bytes(reference.replace("\n", "\r\n").encode(encoding))
        arguments = ["score", str(tmp_path / name), str(tmp_path / "news.json"), *flags]
        output = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
        return json.loads(output) if "--json" in flags else output

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("format_name", "style"), [("txt", "general"), ("srt", "bbc"), ("vtt", "netflix"), ("json", "bbc")]
)
def test_any_corrected_output_serves_as_a_reference(score, format_name, style, encoding):
    figures = score(f"true.{format_name}", exported(BULLETIN, format_name, style=style), "--json", encoding=encoding)
    assert (figures["wer"], figures["ser"]) == (round(100 / 33, 2), 25)
    assert ("der" in figures) == (format_name == "json")


def test_subtitles_without_blank_lines_between_cues(score):
    assert score("true.srt", exported(BULLETIN, "srt").replace("\n\n", "\n"), "--json")["wer"] == round(100 / 33, 2)


def test_unpunctuated_lines_are_sentences(score):
    lines = "".join(f"{segment.text.upper().rstrip('.')}\n" for segment in BULLETIN.segments)
    assert "1 of 4 sentences" in score("true.txt", lines)


def test_rttm_picks_the_recording_and_states_its_policy(score):
    rttm = ";; two recordings\nSPEAKER other 1 0 9 <NA> <NA> Z <NA> <NA>\n" + exported(BULLETIN, "rttm")
    assert score("all.rttm", rttm, "--json") == {"der": 0, "missed_changes": 0, "false_changes": 0}
    merged = rttm.replace("SPEAKER_01", "Anna_Reyes")
    assert score("all.rttm", merged, "--json", "--collar", "0")["der"] == round(100 * 3.2 / 13.2, 2)
    assert "collar 0.25 s each side, overlap scored" in score("all.rttm", rttm)


@pytest.mark.parametrize(
    ("name", "reference", "message"),
    [
        ("true.txt", "\n", "no words and no speaker turns"),
        ("true.srt", "Just text.", "no subtitle times"),
        ("true.rttm", "\nSPEAKER news 1 0,5 2 <NA> <NA> A <NA> <NA>", "line 2"),
        ("true.rttm", "SPEAKER news 1 0 2 <NA> <NA> A <NA> <NA>", "no speaker turns to compare"),
        ("true.ctm", "news 1 0 1 word", "cannot be scored"),
    ],
)
def test_what_cannot_be_scored_is_refused(score, name, reference, message):
    with pytest.raises(InputError, match=message):
        score(name, reference, result=replace(BULLETIN, turns=None))
