"""Saving edits, their history, and two people at once."""

import shutil
import time
from dataclasses import replace
from unittest.mock import Mock

import pytest

from asrun.core.corrections import Correction
from asrun.formats import writing
from asrun.formats.edits import corrected
from asrun.formats.options import SUFFIXES, ExportOptions
from asrun.formats.result import read_result, to_json
from asrun.formats.writing import refresh_exports, write_formats
from asrun.server.downloads import MENU
from asrun.workspace.document import Author, EditConflictError
from asrun.workspace.documents import Documents
from asrun.workspace.folder import Folder, id_of
from asrun.workspace.workspace import Workspace
from tests.batch.archives import until
from tests.workspace.calling import NEWS, retyped

LAST = {"start": 30, "end": 32.8}


def text_of(path):
    return path.read_text(encoding="utf-8")


def correct_on_disk(path, record):
    refresh_exports(corrected(read_result(path), [Correction(**record)]), path)


def test_an_edit_is_in_every_download_at_once_and_soon_in_the_files(root, anna):
    record = retyped("Good morning.")
    assert anna.edit(record).json() == anna.edit(record, seen=1).json() == {"version": 2}
    files = {name: anna.call("GET", f"{NEWS}/downloads/{name}").raise_for_status().content for name in SUFFIXES}
    assert all(b"morning" in files[name] for name in ("json", "txt", "html", "srt", "vtt", "ttml", "stl", "tsv"))
    until(lambda: "Good morning." in text_of(root / "Radio" / "news.srt"))

    anna.call("DELETE", f"{NEWS}/edits/{record['id']}").raise_for_status()
    until(lambda: "Good evening." in text_of(root / "Radio" / "news.srt"))
    assert read_result(root / "Radio" / "news.json").corrections == ()
    assert sorted(path.name for path in (root / "Radio").iterdir()) == ["news.json", "news.srt", "news.wav"]


def test_any_version_can_be_restored_and_none_is_lost_by_it(root, start):
    with start() as anna:
        anna.edit(retyped("One."))
        anna.edit(retyped("Two.", **LAST))
        assert anna.refusal("POST", f"{NEWS}/history/2/restore?seen=2")[0] == 409
        anna.call("POST", f"{NEWS}/history/2/restore?seen=3").raise_for_status()
        assert anna.sentences()[::3] == ["One.", "The café in Zürich has opened again."]
    with start() as anna:
        versions = anna.get(f"{NEWS}/history")["versions"]
        assert [(one["kind"], one["who"]) for one in versions] == [
            ("restore", "Anna"),
            *[("edit", "Anna")] * 2,
            ("opened", ""),
        ]
        anna.call("POST", f"{NEWS}/history/3/restore?seen=4").raise_for_status()
    assert "Two." in text_of(root / "Radio" / "news.srt")


RENAMING = {"kind": "name", "was": "SPEAKER_01", "start": 20.5, "end": 23.7}
TITLE = {"kind": "title", "of": "story", "start": 12, "end": 29}


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ({}, {}, 409),
        ({}, LAST, 200),
        ({}, {"start": 13, "end": 19.4}, 200),
        ({}, TITLE | {"title": "B"}, 200),
        (TITLE | {"title": "A"}, TITLE | {"title": "B"}, 409),
        (RENAMING | {"name": "Tom"}, RENAMING | {"name": "Thomas"}, 409),
        (RENAMING | {"name": "Tom"}, {"kind": "speaker", "speaker": "SPEAKER_01"}, 409),
        (RENAMING | {"name": "Tom"}, {"start": 20.5, "end": 23.7}, 200),
    ],
)
def test_two_people_conflict_only_over_the_same_thing(anna, first, second, status):
    ben, seen = replace(anna, who="Ben"), anna.get(NEWS)["version"]
    anna.edit(retyped("Hers.") | first, seen=seen).raise_for_status()
    assert ben.get(f"{NEWS}/changes", seen=seen)["others"] == ["Anna"]
    answer = ben.edit(retyped("His.") | second, seen=seen)
    assert answer.status_code == status
    if status == 409:
        assert answer.json()["error"]["message"] == "Anna changed this in the meantime"
        ben.edit(retyped("His.") | second).raise_for_status()


def test_an_undo_does_not_take_someone_elses_edit_with_it(anna):
    anna.edit(record := retyped("Hers."))
    replace(anna, who="Ben").edit(retyped("His."))
    assert anna.refusal("DELETE", f"{NEWS}/edits/{record['id']}") == (409, "Ben changed this in the meantime")
    assert anna.sentences()[0] == "His."


def test_a_change_by_another_program_is_kept_beside_the_edits(root, start, monkeypatch):
    monkeypatch.setattr("asrun.workspace.documents.Documents.write_soon.__defaults__", (60,))
    with start() as anna:
        seen = anna.edit(retyped("Not yet written.")).json()["version"]
        correct_on_disk(root / "Radio" / "news.json", retyped("From a terminal.", **LAST))
        assert "another program" in anna.edit(retyped("Late.", **LAST), seen=seen).text
        anna.edit(retyped("Elsewhere.", start=20.5, end=23.7), seen=seen).raise_for_status()
    texts = [sentence.text for sentence in read_result(root / "Radio" / "news.json").segments]
    assert [texts[0], *texts[2:]] == ["Not yet written.", "Elsewhere.", "From a terminal."]


@pytest.fixture
def document(root):
    """The bulletin with an edit that is in its files. Nothing writes them in the background."""
    with Workspace(root, ExportOptions()) as workspace:
        workspace.catalogue.scan()
        document = workspace.documents[id_of("Radio/news.json")]
        document.edit([Correction(**retyped("A mistake.", id="mistake"))], 1, Author("Anna"))
        document.write()
        yield document


def test_what_another_program_writes_while_the_exports_are_rendered_is_kept(root, monkeypatch):
    result, render = root / "Radio" / "news.json", writing.render_context

    def interrupted(*arguments):
        monkeypatch.setattr(writing, "render_context", render)
        result.write_bytes(result.read_bytes().replace(b"Bridge to close", b"Bridge to shut"))
        return render(*arguments)

    with Workspace(root, ExportOptions()) as workspace:
        workspace.catalogue.scan()
        document = workspace.documents[id_of("Radio/news.json")]
        document.edit([Correction(**retyped("Good morning."))], 1, Author("Anna"))
        monkeypatch.setattr(writing, "render_context", interrupted)
        workspace.documents.write_soon(document, 0)
        workspace.documents.write_due()
        workspace.documents.write_due()
        assert (read_result(result).stories[0].title, document.notes) == ("Bridge to shut", [])
        assert "Good morning." in text_of(result.with_suffix(".srt"))


TAKING_BACK = pytest.mark.parametrize(
    "take_back",
    [lambda document: document.undo("mistake", Author("Anna")), lambda document: document.restore(1, 2, Author())],
    ids=["undo", "restore"],
)


def first_and_last(path):
    return [sentence.text for sentence in read_result(path).segments[::3]]


@TAKING_BACK
def test_an_undo_or_a_restore_survives_a_change_that_follows_at_once(document, take_back):
    version = take_back(document)
    document.edit([Correction(**retyped("Not yet written.", start=20.5, end=23.7))], version, Author())
    correct_on_disk(document.path, retyped("From a terminal.", **LAST))
    document.write()
    assert first_and_last(document.path) == ["Good evening.", "From a terminal."]
    subtitles = text_of(document.path.with_suffix(".srt"))
    assert "Not yet written." in subtitles
    assert "mistake" not in subtitles


@TAKING_BACK
def test_an_undo_or_a_restore_that_meets_a_change_is_refused(document, take_back, monkeypatch):
    def interrupted(result):
        correct_on_disk(document.path, retyped("From a terminal.", **LAST))
        return to_json(result)

    monkeypatch.setattr("asrun.workspace.document.to_json", interrupted)
    with pytest.raises(EditConflictError, match="another program"):
        take_back(document)
    assert first_and_last(document.path) == ["A mistake.", "From a terminal."]
    assert [entry.kind for entry in document.history.entries] == ["opened", "edit"]


@TAKING_BACK
def test_the_exports_follow_an_undo_or_a_restore_after_a_kill(root, document, take_back):
    take_back(document)
    documents = Documents(Folder(root), Mock())
    documents.recover()
    documents.write_due()
    assert "Good evening." in text_of(document.path.with_suffix(".srt"))


def test_an_export_by_another_program_keeps_undo_and_is_kept_up_to_date(root, start):
    result = root / "Radio" / "news.json"
    with start() as anna:
        anna.edit(record := retyped("Good morning."))
        until(
            lambda: (
                anna.get("recordings")["recordings"][0]["corrections"]
                and "morning" in text_of(result.with_suffix(".srt"))
            )
        )
        anna.get(NEWS)
        write_formats(read_result(result), result.parent, "news", ExportOptions(formats=("vtt",)), source=result)
        anna.call("DELETE", f"{NEWS}/edits/{record['id']}").raise_for_status()
    assert "Good evening." in text_of(result.with_suffix(".vtt"))


def test_the_editor_shows_a_layout_that_was_exported_after_it_opened(root, anna):
    result = root / "Radio" / "news.json"
    anna.get(NEWS)
    write_formats(read_result(result), result.parent, "news", ExportOptions(formats=("vtt",), style="bbc"), result)
    assert [layout["label"] for layout in anna.get(NEWS)["layouts"]] == ["general: SRT", "bbc: VTT"]


def test_an_edit_is_written_once_its_folder_is_back(root, anna, monkeypatch):
    monkeypatch.setattr("asrun.workspace.documents._RETRY_SECONDS", 0.1)
    anna.edit(retyped("Good morning.")).raise_for_status()
    (root / "Radio").rename(root / ".away")
    time.sleep(1.5)  # Past the time at which it was due.
    (root / ".away").rename(root / "Radio")
    until(lambda: "Good morning." in text_of(root / "Radio" / "news.srt"))


def test_every_format_is_on_the_menu():
    assert sorted(name for group in MENU.values() for name in group) == sorted(SUFFIXES)


def test_an_edit_outlives_a_kill_that_tears_the_log(root, start, tmp_path, monkeypatch):
    monkeypatch.setattr("asrun.workspace.documents.Documents.write_soon.__defaults__", (60,))
    with start() as anna:
        anna.edit(retyped("Acknowledged."))
        shutil.copytree(root / ".asrun" / "history", tmp_path / "history")
        before = (root / "Radio" / "news.json").read_bytes(), (root / "Radio" / "news.srt").read_bytes()
    (root / "Radio" / "news.json").write_bytes(before[0])
    (root / "Radio" / "news.srt").write_bytes(before[1])
    shutil.copytree(tmp_path / "history", root / ".asrun" / "history", dirs_exist_ok=True)
    with next(root.glob(".asrun/history/*/log.jsonl")).open("ab") as log:
        log.write(b'{"kind":"edit","records":[{"id":"half of a very long line' + b"x" * 500)
    with start() as anna:
        until(lambda: "Acknowledged." in text_of(root / "Radio" / "news.srt"))
        anna.edit(retyped("Afterwards.", **LAST)).raise_for_status()
    with start() as anna:
        assert anna.sentences()[::3] == ["Acknowledged.", "Afterwards."]


def test_a_subtitle_file_that_was_edited_by_hand_is_left_and_named(root, anna):
    (root / "Radio" / "news.srt").write_text("by hand", encoding="utf-8")
    anna.edit(retyped("Good morning."))
    assert "Radio/news.srt was changed by hand" in until(lambda: anna.get(f"{NEWS}/changes", seen=1)["notes"])[0]
    assert text_of(root / "Radio" / "news.srt") == "by hand"


def test_an_edit_that_would_spoil_the_result_is_refused(root, anna):
    for fault in ({"end": 1}, {"start": -1}, {"new_start": 99}, {"kind": "cue", "text": None}, {"kind": "other"}):
        assert anna.edit(retyped("Text.") | fault).status_code == 400
    assert anna.edit().status_code == 400
    (root / "Radio" / "news.json").chmod(0o444)
    assert "Radio/news.json is read-only" in anna.edit(retyped("Text.")).json()["error"]["message"]
