"""Results, edited files and options with the mistakes that people make."""

import json
import re

import pytest

from asrun.core.errors import InputError, OptionError
from asrun.formats.result import read_result
from tests.formats.samples import BULLETIN


@pytest.fixture
def folder(tmp_path):
    BULLETIN.save(tmp_path, "srt", name="news")
    return tmp_path


def edited(folder, change):
    document = json.loads((folder / "news.json").read_bytes())
    change(document)
    (folder / "news.json").write_text(json.dumps(document))
    return read_result(folder / "news.json")


@pytest.mark.parametrize(
    ("number", "typed", "opening"),
    [
        (0, "A", "Good evening. A harbour bridge will"),
        (1, "harbor", "Good evening. The harbor bridge will"),
        (2, "bridge", "Good evening. The harbourbridge will"),
        (2, "-bridge", "Good evening. The harbour-bridge will"),
    ],
)
def test_a_retyped_word_keeps_its_space_unless_it_was_joined(folder, number, typed, opening):
    result = edited(folder, lambda document: document["segments"][1]["words"][number].update(word=typed))
    assert result.text.startswith(opening)
    assert [(record.kind, record.text) for record in result.corrections] == [("text", result.segments[1].text)]


@pytest.mark.parametrize("number", [1e308, -1e308])
@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda d, n: d["segments"][1]["words"][2].update(probability=n), "segments[1].words[2].probability"),
        (lambda d, n: d.update(shots=[1, n]), "shots[1]"),
        (lambda d, n: d["speakers"][0].update(talk_time=n), "speakers[0].talk_time"),
        (lambda d, n: d["media"].update(damage=[{"start": 0, "end": n, "kind": "gap"}]), "media.damage[0]"),
        (lambda d, n: d.update(script={"name": "a.txt", "sha256": "a", "matched": n}), "script.matched"),
    ],
)
def test_a_number_out_of_range_is_named(folder, change, place, number):
    with pytest.raises(InputError, match=re.escape(f"news.json, at {place}: ")):
        edited(folder, lambda document: change(document, number))


def test_a_result_without_its_segments_keeps_the_rest(folder):
    result = edited(folder, lambda document: document.pop("segments"))
    assert (result.segments, result.corrections, len(result.turns)) == (None, (), len(BULLETIN.turns))


@pytest.mark.parametrize("layout", [{"max_line_width": "wide"}, {"style": "fancy"}, {"stl_header": 3}, {"fps": 25}])
def test_a_wrong_recorded_layout_is_named(folder, layout):
    result = edited(folder, lambda document: document["exports"][0].update(layout=layout))
    with pytest.raises(InputError, match="wrong layout under exports"):
        result.with_edits(folder / "news.srt")
    with pytest.raises(InputError, match=r"news\.json has a wrong layout under exports"):
        result.save(folder, "srt")


def test_an_unknown_key_of_a_recorded_layout_is_ignored(folder):
    result = edited(folder, lambda document: document["exports"][0].update(layout={"font": "Arial"}))
    assert result.with_edits(folder / "news.srt").corrections == ()


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"max_line_width": 30.5}, "max_line_width cannot be 30.5"),
        ({"stl_header": {"revision": 2}}, "stl_header cannot be 2"),
        ({"fps": "1e999999999"}, "is not a frame rate"),
    ],
)
def test_an_option_of_the_wrong_kind_is_refused(layout, message):
    with pytest.raises(OptionError, match=message):
        BULLETIN.render("srt", **layout)


def test_a_colon_after_a_dash_is_no_speakers_name(folder):
    path = folder / "news.srt"
    path.write_bytes(path.read_bytes().replace(b"Good evening.", b"- : Hello."))
    result = read_result(folder / "news.json").with_edits(path)
    assert (result.segments[0].speaker, result.segments[0].words[-1].word) == ("Anna Reyes", " Hello.")


def test_a_transcript_of_only_times_is_refused(folder):
    (folder / "news.txt").write_text("[00:00:12]\n\n[00:00:20]\n")
    with pytest.raises(InputError, match="holds no text"):
        read_result(folder / "news.json").with_edits(folder / "news.txt")
