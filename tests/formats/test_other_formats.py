"""Text, logs, podcast and research formats, read back by other people's readers."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from praatio import textgrid

from asrun.core.transcript import Transcript
from asrun.formats.options import SUFFIXES
from tests.formats.samples import AWKWARD, AWKWARD_NAME, BULLETIN, MARKUP, exported, transcripts


def table(transcript, format_name, **dialect):
    return list(csv.DictReader(io.StringIO(exported(transcript, format_name).removeprefix("\ufeff")), **dialect))


def saved(transcript, format_name, folder):
    path = folder / f"news{SUFFIXES[format_name]}"
    path.write_bytes(exported(transcript, format_name).encode())
    return str(path)


def test_no_two_formats_share_a_file():
    assert len({suffix.lower() for suffix in SUFFIXES.values()}) == len(SUFFIXES)


@pytest.mark.parametrize("format_name", SUFFIXES)
def test_a_result_with_nothing_in_it_can_be_exported(format_name):
    content = exported(Transcript(duration=0), format_name)
    assert bool(content) == (format_name not in ("txt", "srt", "rttm", "ctm", "audacity"))


def test_text_has_a_paragraph_for_each_turn():
    first, second, third = exported(BULLETIN, "txt").split("\n\n")
    assert first.startswith("[00:00:12] Anna Reyes: Good evening. The harbour")
    assert second == "[00:00:20] SPEAKER_01: We expect the work to take three weeks."
    assert third.endswith("Zürich has opened again.\n")


def test_the_log_is_in_order_with_the_time_of_day():
    assert [(row["start"], row["time_of_day"], row["kind"], row["name"]) for row in table(BULLETIN, "log")] == [
        ("00:00:00", "2026-03-01 23:59:35+01:00", "music", "Evening theme"),
        ("00:00:12", "2026-03-01 23:59:47+01:00", "story", "Bridge to close"),
        ("00:00:12", "2026-03-01 23:59:47+01:00", "speech", "Anna Reyes"),
        ("00:00:20", "2026-03-01 23:59:55+01:00", "speech", "SPEAKER_01"),
        ("00:00:29", "2026-03-02 00:00:04+01:00", "story", "Café reopens"),
        ("00:00:29", "2026-03-02 00:00:04+01:00", "music", ""),
        ("00:00:30", "2026-03-02 00:00:05+01:00", "speech", "Anna Reyes"),
    ]


def test_the_cue_sheet_tells_background_from_foreground():
    rows = [
        (row["title"], row["duration_seconds"], row["usage"], row["composer"]) for row in table(BULLETIN, "cuesheet")
    ]
    assert rows == [("Evening theme", "13.0", "foreground", ""), ("", "3.5", "background", "")]


def test_a_spreadsheet_finds_no_formula():
    rows = table(AWKWARD, "log") + table(AWKWARD, "cuesheet") + table(AWKWARD, "tsv", delimiter="\t")
    cells = {cell for row in rows for cell in row.values()}
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert {f"'{MARKUP}", f"'{AWKWARD_NAME}", f"'{AWKWARD.music[0].title}", AWKWARD.segments[1].text} <= cells
    assert exported(AWKWARD, "log").startswith("\ufeff")


def test_tsv_is_whispers():
    assert exported(BULLETIN, "tsv").startswith("start\tend\ttext\n12000\t12800\tGood evening.\n")


def test_podcast_files():
    transcript, chapters = (json.loads(exported(BULLETIN, name)) for name in ("podcast", "chapters"))
    assert (transcript["version"], chapters["version"]) == ("1.0.0", "1.2.0")
    assert transcript["segments"][0] == {
        "speaker": "Anna Reyes",
        "startTime": 12,
        "endTime": 12.8,
        "body": "Good evening.",
    }
    assert chapters["chapters"][1] == {"startTime": 29, "endTime": 34.8, "title": "Café reopens"}


@pytest.mark.parametrize("transcript", [BULLETIN, AWKWARD])
def test_pyannote_reads_the_rttm(transcript, tmp_path):
    from pyannote.database.util import load_rttm

    read = list(load_rttm(saved(transcript, "rttm", tmp_path))["news"].itertracks(yield_label=True))
    for (span, _, speaker), turn in zip(read, transcript.turns, strict=True):
        assert (span.start, span.end) == pytest.approx((turn.start, turn.end))
        assert speaker.split("_") == turn.speaker.replace('"', "'").replace("_", " ").split()


def test_ctm_has_a_line_for_each_word():
    rows = [line.split(" ") for line in exported(BULLETIN, "ctm").splitlines()]
    assert rows[0] == ["news", "1", "12.000", "0.400", "Good", "0.980"]
    assert [row[4] for row in rows] == BULLETIN.text.split()
    assert [float(row[2]) + float(row[3]) for row in rows] == pytest.approx([word.end for word in BULLETIN.words])


def test_audacity_labels():
    rows = [line.split("\t") for line in exported(AWKWARD, "audacity").splitlines()]
    assert [len(row) for row in rows] == [3] * 4
    assert rows[2] == ["12.000", "16.000", f"{AWKWARD_NAME}: {MARKUP}"]


@pytest.mark.parametrize("transcript", [BULLETIN, AWKWARD])
def test_praatio_reads_the_textgrid(transcript, tmp_path):
    grid = textgrid.openTextgrid(saved(transcript, "textgrid", tmp_path), includeEmptyIntervals=False)
    words = sorted(tuple(entry) for tier in grid.tiers if tier.name.endswith("words") for entry in tier.entries)
    assert words == [(word.start, word.end, word.word.strip()) for word in transcript.words]
    assert grid.getTier("music").entries[0].label == transcript.music[0].title


@settings(max_examples=25)
@given(transcripts())
def test_textgrid_tiers_are_tiled_and_lose_no_word(tmp_path_factory, transcript):
    grid = textgrid.openTextgrid(
        saved(transcript, "textgrid", tmp_path_factory.getbasetemp()), includeEmptyIntervals=True
    )
    for tier in grid.tiers:
        assert [entry.start for entry in tier.entries] + [grid.maxTimestamp] == [0] + [
            entry.end for entry in tier.entries
        ]
    labels = "".join(entry.label for tier in grid.tiers if tier.name.endswith("words") for entry in tier.entries)
    assert sorted(labels) == sorted("".join(transcript.text.split()))
