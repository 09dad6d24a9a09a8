"""The methods of Transcript."""

import json
import subprocess
import sys
from dataclasses import replace
from datetime import date
from html.parser import HTMLParser
from pathlib import Path
from typing import get_args
from unittest import mock

import pandas as pd
import pytest
import webvtt

import asrun
from asrun.core.errors import OptionError, OutputError
from asrun.core.transcript import Transcript
from asrun.core.transcript_methods import LayoutKeywords, TextFormat
from asrun.formats.options import LAYOUT, SUFFIXES
from asrun.formats.subtitles.cues import make_cues
from asrun.search import index
from tests.formats.samples import AWKWARD, AWKWARD_NAME, BULLETIN, MARKUP, sentence, spoken

NEWS = replace(BULLETIN, media=replace(BULLETIN.media, fingerprint="a" * 64))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_of(path):
    return Path(path).read_text("utf-8")


def edit(path, old, new):
    Path(path).write_text(text_of(path).replace(old, new), "utf-8")


def test_the_types_list_every_format_and_layout_option():
    assert {*get_args(TextFormat), "stl", "docx"} == SUFFIXES.keys()
    assert LayoutKeywords.__optional_keys__ == set(LAYOUT)


@pytest.mark.parametrize(
    ("formats", "suffixes"),
    [(None, "json txt srt html"), ("SRT, vtt", "json srt vtt"), (["stl"], "json stl"), ([], "json")],
)
def test_save_returns_the_files_that_it_wrote_and_can_be_repeated(formats, suffixes):
    wanted = [Path(f"out/news.{suffix}") for suffix in suffixes.split()]
    assert NEWS.save("out", formats=formats) == wanted
    assert set(Path("out").iterdir()) == set(wanted) == set(NEWS.save("out", formats=formats))


def test_a_result_that_was_read_keeps_its_name_and_finds_its_recording_from_anywhere(monkeypatch):
    NEWS.save("out", name="evening")
    read = asrun.read_result("out/evening.json")
    monkeypatch.chdir("out")
    assert read.save("a/b", []) == [Path("a/b/evening.json")]
    document = json.loads(text_of("a/b/evening.json"))
    assert document["media"]["path"] == "../../../news.wav"
    assert "read_from" not in document


def test_a_result_without_words_does_not_take_the_transcripts_name():
    assert replace(NEWS, segments=None).save() == [Path("news.diarize.json")]
    assert replace(NEWS, segments=None, turns=None).save() == [Path("news.segment.json")]


def test_a_new_name_reaches_every_file_in_its_layout_and_outlasts_a_new_transcript():
    NEWS.save("out", "srt", speaker_names=True)
    asrun.read_result("out/news.json").rename_speaker("SPEAKER_01", "Tom Hale").save("out", "txt")
    assert "TOM HALE" in text_of("out/news.srt").upper()
    NEWS.save("out")
    saved = asrun.read_result("out/news.json")
    assert [speaker.name for speaker in saved.speakers] == ["Anna Reyes", "Tom Hale"]
    assert [record.kind for record in saved.corrections] == ["name"]
    NEWS.save("out", "srt", speaker_names=False)
    assert "TOM HALE" not in text_of("out/news.srt").upper()


def test_a_correction_saved_since_the_result_was_read_is_kept_beside_ones_own():
    NEWS.save("out")
    read = asrun.read_result("out/news.json")
    edit("out/news.json", '"We expect the work to take three weeks."', '"We expect the work to take four weeks."')
    read.rename_speaker("SPEAKER_01", "Tom").save("out")
    assert "Tom: We expect the work to take four weeks." in text_of("out/news.txt")


def test_a_script_that_renames_can_be_run_again_and_changed():
    for name in ("Tom", "Tom", "Thomas"):
        NEWS.rename_speaker("SPEAKER_01", name).save("out")
        assert f"{name}: We expect" in text_of("out/news.txt")
    assert len(asrun.read_result("out/news.json").corrections) == 2


def test_an_edited_file_is_replaced_only_when_asked_and_then_copied():
    NEWS.save("out")
    edit("out/news.srt", "harbour", "HARBOUR")
    with pytest.raises(OutputError, match=r"news\.srt.*overwrite=True"):
        NEWS.save("out")
    NEWS.save("out", overwrite=True)
    assert "HARBOUR" not in text_of("out/news.srt")
    assert sum("HARBOUR" in text_of(path) for path in Path("out").rglob("*.srt")) == 1


def test_nothing_is_written_beside_the_result_of_another_recording():
    NEWS.save("out", [])
    other = replace(NEWS, media=replace(NEWS.media, fingerprint="b" * 64))
    with pytest.raises(OutputError, match="this recording"):
        other.save("out")
    assert [path.name for path in Path("out").iterdir()] == ["news.json"]


@pytest.mark.parametrize("wrong", [{"formats": "sub"}, {"name": "../x"}, {"width": 3}, {"style": "itv"}])
def test_a_bad_option_is_refused_before_anything_is_written(wrong):
    with pytest.raises(OptionError):
        NEWS.save("out", **wrong)
    assert not Path("out").exists()


def test_render_gives_text_in_the_layout_asked_for_and_bytes_for_stl():
    cues = webvtt.from_string(replace(NEWS, music=()).render("vtt", max_line_width=20))
    assert " ".join(cue.text for cue in cues).replace("- ", "").split() == NEWS.text.split()
    assert max(len(line) for cue in cues for line in cue.text.splitlines()) <= 20
    assert NEWS.render("stl", fps=25)[3:11] == b"STL25.01"


def test_rows_make_data_frames():
    words, segments = pd.DataFrame(NEWS.word_rows()), pd.DataFrame(NEWS.segment_rows())
    assert words.groupby("speaker").size().to_dict() == {"Anna Reyes": 25, "SPEAKER_01": 8}
    assert words.groupby("segment").word.agg(" ".join).tolist() == segments.text.tolist()
    assert segments.story.tolist() == ["Bridge to close"] * 3 + ["Café reopens"]
    assert segments.start.tolist() == [12, 13, 20.5, 30]
    assert Transcript(duration=1).word_rows() == []


def test_the_repr_is_one_short_line():
    assert repr(NEWS) == (
        "<Transcript news.wav, 00:00:34, en, 33 words, 2 speakers, 2 stories, 2 pieces of music: "
        "'Good evening. The harbour bridge will close for re…'>"
    )
    assert repr(Transcript(duration=61)) == "<Transcript 00:01:01>"


def test_the_notebook_view_shows_markup_as_text():
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed(replace(AWKWARD, notes=("<script>",), media=replace(NEWS.media, path="<u>.wav"))._repr_html_())
    assert tags == {"div", "p", "b", "table", "tr", "td"}
    assert {MARKUP, AWKWARD_NAME} <= set(texts)


def test_the_notebook_view_of_a_long_transcript_is_cut():
    view = spoken(*(sentence("Hello there.", 10 * number) for number in range(100)))._repr_html_()
    assert view.count("<tr>") == 40
    assert "60 more rows, from 00:06:40" in view


def test_search_takes_strings_and_gives_moments_with_links(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "cache_folder", lambda: tmp_path / "cache")
    NEWS.save("out")
    (moment,) = asrun.search("zurich", "out", speaker="reyes", date="2026-03-02")
    assert (moment.result, moment.time, moment.story) == (Path("out/news.json"), 31.2, "Café reopens")
    assert moment.link == f"{(tmp_path / 'out' / 'news.html').resolve().as_uri()}#t=31.200"
    assert "café in Zürich has" in moment.context
    assert asrun.search("zurich", "out", until=date(2026, 3, 1)) == []
    with pytest.raises(OptionError, match="2026-03-01"):
        asrun.search("zurich", "out", date="2 March")


@pytest.mark.parametrize("first", ["import asrun", "import asrun.search.query", "from asrun import search"])
def test_search_is_the_function_whatever_is_imported_first(first):
    program = f"{first}\nimport asrun, asrun.search\nfrom asrun.search import index\nprint(asrun.search.__module__)"
    source = Path(asrun.__file__).parents[1]
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=source)
    assert run.stdout.strip() == "asrun.search.moments"


@pytest.mark.parametrize("layout", [{}, {"verbatim": True}, {"style": "bbc"}])
def test_files_of_one_layout_share_their_cues(tmp_path, layout):
    with mock.patch("asrun.formats.context.make_cues", wraps=make_cues) as counted:
        BULLETIN.save(tmp_path, "srt,vtt,ttml,html", **layout)
    assert counted.call_count == 1
