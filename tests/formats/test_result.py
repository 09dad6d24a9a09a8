import json
from dataclasses import replace
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given, settings

from asrun.core.errors import InputError
from asrun.core.time import Span
from asrun.core.transcript import Transcript
from asrun.formats.result import read_result, to_document, to_json
from asrun.formats.schema import schema
from asrun.formats.text_file import read_text
from tests.formats.samples import AWKWARD, BULLETIN, sentence, spoken, transcripts

PUBLISHED = Path(__file__).parents[2] / "docs" / "reference" / "result.schema.json"


@pytest.fixture
def reread(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "news.json").write_bytes(text.encode(encoding))
        return read_result(tmp_path / "news.json")

    return read


def test_the_published_schema_is_current():
    assert json.loads(PUBLISHED.read_bytes()) == schema(), (
        "run: python -m asrun.formats.schema > docs/reference/result.schema.json"
    )


@pytest.mark.parametrize("transcript", [BULLETIN, AWKWARD, Transcript(duration=0)])
def test_results_are_valid_and_come_back_the_same(transcript, reread):
    jsonschema.validate(json.loads(to_json(transcript)), schema())
    assert reread(to_json(transcript)) == transcript


@settings(max_examples=25)
@given(transcripts())
def test_any_result_comes_back_the_same(tmp_path_factory, transcript):
    path = tmp_path_factory.getbasetemp() / "any.json"
    path.write_bytes(to_json(transcript).encode())
    assert to_document(read_result(path)) == to_document(transcript)


def test_whispers_names_and_absent_stages():
    document = json.loads(to_json(BULLETIN))
    assert document["text"].startswith("Good evening. The harbour")
    assert document["segments"][0]["text"] == "Good evening."
    assert document["segments"][0]["words"][0] == {"start": 12, "end": 12.4, "word": " Good", "probability": 0.98}
    assert document["music"][1] == {"start": 29.5, "end": 33, "title": None}
    bare = to_document(Transcript(duration=np.float32(1.23456), speech=(Span(0, 1 / 3),)))
    assert (bare["duration"], bare["speech"]) == (1.235, [{"start": 0, "end": 0.333}])
    assert not bare.keys() & {"text", "segments", "turns", "music", "language"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(encoding, reread, tmp_path):
    assert reread(to_json(BULLETIN).replace("\n", "\r\n"), encoding) == BULLETIN
    assert read_text(tmp_path / "news.json") == to_json(BULLETIN)


def test_a_corrected_text_is_taken_and_the_other_words_keep_their_times(reread):
    corrected = reread(
        to_json(BULLETIN).replace("harbour bridge will", "old Harbor Bridge will").replace("North Quay", "Northkey")
    )
    words = {word.word: word for word in corrected.segments[1].words}
    assert corrected.segments[1].text.startswith("The old Harbor Bridge will close")
    assert (words[" old"].start, words[" Bridge"].end) == pytest.approx((13.4, 14.2))
    assert words[" close"] == BULLETIN.segments[1].words[4]
    assert (words[" Northkey."].start, words[" Northkey."].end) == pytest.approx((18.6, 19.4))


def test_a_corrected_word_is_taken(reread):
    assert reread(to_json(BULLETIN).replace('" Quay."', '" Key."')).segments[1].text.endswith("North Key.")


def test_a_corrected_text_without_spaces(reread):
    corrected = reread(to_json(spoken(sentence(["今日", "は", "雨", "です"], 0))).replace("は雨", "は晴れ"))
    assert corrected.text == "今日は晴れです"
    assert [word.start for word in corrected.words if word.word in "晴で"] == [0.8, 1.2]


def test_a_new_segment_needs_no_words(reread):
    document = to_document(replace(BULLETIN, segments=()))
    document["segments"].append({"start": 2, "end": 3, "text": "Hello again"})
    assert [(word.word, word.start) for word in reread(json.dumps(document)).words] == [(" Hello", 2), (" again", 2.5)]


def test_correcting_only_the_whole_text_is_pointed_out(reread, caplog):
    reread(to_json(BULLETIN).replace("Good evening. The", "Good morning. The"))
    assert "top-level text" in caplog.text


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({'"language": "en",': '"language": "en"'}, "not valid JSON.* line 5 column 3"),
        ({'"format_version": 1': '"format_version": 2'}, "format_version 2.*upgrade"),
        ({'"format_version": 1,': ""}, "not a result"),
        ({'{"start": 12.4,': '{"start": "soon",'}, r"at segments\[0\]\.words\[1\]\.start"),
        ({'{"start": 12.4,': '{"start": 99,'}, r"at segments\[0\]\.words\[1\]: times"),
        ({'"duration": 34.8': '"duration": 1e999'}, "at duration"),
        ({"2026-03-01T": "March "}, r"at media\.start_time"),
        (
            {'"Good evening."': '"Good night."', '" evening."': '" day."'},
            r"segments\[0\]: its text and its words differ",
        ),
    ],
)
def test_a_broken_result_is_refused_with_the_place(edits, message, reread):
    text = to_json(BULLETIN)
    for old, new in edits.items():
        text = text.replace(old, new)
    with pytest.raises(InputError, match=message):
        reread(text)


def test_another_encoding_is_refused_not_guessed(reread):
    with pytest.raises(InputError, match="save it as UTF-8"):
        reread(to_json(BULLETIN), "cp1252")
