"""Recurring voices: listing them, and naming them in past and future recordings."""

import io
import os
import re
import shutil
import stat
import threading
from dataclasses import replace

import av
import numpy as np
import pytest

import asrun
from asrun.audio.recording import load_audio
from asrun.core.errors import ModelError
from asrun.formats.edits import renamed
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.formats.writing import write_formats
from asrun.pipeline.enrol import Enroller
from asrun.speakers.embedder import VOICE, unit
from asrun.speakers.store import VoiceStore
from asrun.workspace.folder import id_of
from asrun.workspace.people.groups import Groups
from tests.batch.archives import until
from tests.pipeline.stand_ins import HARBOUR, MINISTER, WEATHER, FirstRecogniser, programme, saved, say

ADA = "Ada Lovelace"


def record(root, stem, *voices, change=lambda result: result):
    """A recording and its result, as another program would leave them. Each voice talks for about 10 s."""
    sound = programme(*(say(voice, text) for voice in voices for text in (HARBOUR, WEATHER)))
    result = asrun.Transcriber().transcribe(saved(sound, root / f"{stem}.flac"))
    result = replace(result, media=replace(result.media, path=f"{stem}.flac"))
    write_formats(change(result), root, stem, ExportOptions(formats=("json", "txt")))


@pytest.fixture
def root(tmp_path, stand_ins, monkeypatch):
    """Voice 0 is in three recordings, 1 in two and 2 in one."""
    monkeypatch.setattr("asrun.workspace.people.people._IDLE_SECONDS", 0.02)
    (root := tmp_path / "archive").mkdir()
    for stem, voices in {"monday": (0, 1), "tuesday": (1, 0), "wednesday": (2, 0)}.items():
        record(root, stem, *voices)
    return root


def settled(caller):
    def is_settled():
        overview = caller.get("voices")
        is_editing = any(
            {"waiting", "undoing"} & one["states"].keys() or one["is_enrolling"] > one["is_undone"]
            for one in overview["namings"]
        )
        return not (overview["is_indexing"] or is_editing)

    until(is_settled)
    return caller.get("voices")


def speakers_of(caller, place=0):
    """The speakers of a listed voice, by recording."""
    voice = settled(caller)["voices"][place]
    return {one["recording"]["name"]: one for one in caller.get(f"voices/{voice['id']}")["speakers"]}


def give(caller, name, ticked, unticked=(), **more):
    ids = {"ticked": [one["id"] for one in ticked], "unticked": [one["id"] for one in unticked]}
    return caller.call("POST", "namings", json={"name": name, **ids, **more})


def talking(root, stem):
    return list(dict.fromkeys(turn.speaker for turn in read_result(root / f"{stem}.json").turns))


def counts(caller):
    return [voice["count"] for voice in settled(caller)["voices"]]


def test_only_voices_that_recur_are_listed_each_with_a_clip_of_its_own(anna, stand_ins):
    assert counts(anna) == [3, 2]
    speakers = speakers_of(anna, 1)
    assert {stem: one["speaker"] for stem, one in speakers.items()} == {"monday": "SPEAKER_01", "tuesday": "SPEAKER_00"}
    clip = anna.call("GET", f"voices/{speakers['monday']['id']}/clip").content
    with av.open(io.BytesIO(clip)) as opened:
        assert 3 < opened.duration / av.time_base <= 8
    voice = stand_ins.embedder.embed(load_audio(io.BytesIO(clip)))[:, VOICE].sum(axis=0)
    assert unit(voice) == pytest.approx([0, 1, 0, 0])


def test_a_name_reaches_ticked_and_new_recordings_and_is_undone_in_all(root, anna):
    speakers = speakers_of(anna)
    naming = give(anna, ADA, [speakers["monday"], speakers["tuesday"]], [speakers["wednesday"]]).json()["id"]
    until(lambda: all(ADA in (root / f"{stem}.txt").read_text() for stem in ("monday", "tuesday")))
    assert talking(root, "tuesday") == ["SPEAKER_00", ADA]
    assert [record.kind for record in read_result(root / "monday.json").corrections] == ["name"]
    assert anna.get(f"recordings/{id_of('monday.json')}/history")["versions"][0]["who"] == "Anna"
    until(lambda: sorted(anna.names(person=ADA)) == ["monday", "tuesday"])
    assert counts(anna) == [2]

    record(root, "thursday", 3, 0)
    anna.upload("friday.flac", saved(programme(say(0, MINISTER), say(0, WEATHER)), root.parent / "f.flac").read_bytes())
    until(lambda: len(anna.names(person=ADA)) == 4)
    assert (talking(root, "thursday"), talking(root, "friday")) == (["SPEAKER_00", ADA], [ADA])
    assert talking(root, "wednesday") == ["SPEAKER_00", "SPEAKER_01"]

    anna.call("DELETE", f"namings/{naming}").raise_for_status()
    until(lambda: not anna.names(person=ADA) and not VoiceStore(root / ".asrun/voices").people())
    assert settled(anna)["namings"][0]["states"] == {"undone": 4}
    assert counts(anna) == [5, 2]
    until(lambda: ADA not in (root / "monday.txt").read_text())
    assert not read_result(root / "monday.json").corrections


def test_jobs_use_the_servers_own_store_and_undoing_leaves_its_other_samples(root, start, tmp_path):
    Enroller(store := tmp_path / "voices").from_clip(
        ADA, saved(programme(say(0, f"{MINISTER} {HARBOUR}")), tmp_path / "a.flac")
    )
    before = sorted(store.glob("*/*"))
    with start(asrun.Transcriber(voices=store)) as anna:
        naming = give(anna, ADA, speakers_of(anna).values()).json()["id"]
        give(anna, "Bea", speakers_of(anna).values())
        until(lambda: not counts(anna))
        assert [len(person.samples) for person in VoiceStore(store).people()] == [2, 1]
        anna.upload("again.flac", (root / "monday.flac").read_bytes())
        anna.ended_jobs()
        assert (talking(root, "again"), read_result(root / "again.json").corrections) == ([ADA, "Bea"], ())
        anna.call("DELETE", f"namings/{naming}")
        until(lambda: sorted(before[0].parent.iterdir()) == before)


def test_a_typed_name_stays_and_is_offered_for_the_rest(root, anna):
    speakers, monday = speakers_of(anna), f"recordings/{id_of('monday.json')}"
    typed = {"id": "a", "kind": "name", "start": 3, "end": 5, "was": "SPEAKER_00", "name": "Augusta"}
    anna.call("POST", f"{monday}/edits", json={"seen": anna.get(monday)["version"], "records": [typed]})
    # The index has not yet heard of that edit.
    naming = give(anna, ADA, [speakers["monday"]]).json()["id"]
    until(lambda: talking(root, "monday")[0] == "Augusta" and "Augusta" in str(anna.get("voices")["voices"]))
    assert settled(anna)["namings"][0]["fault"] == "no recording was renamed"
    assert anna.get(f"namings/{naming}")[0]["reason"] == "this speaker is already named Augusta"
    assert anna.get(f"voices/{speakers['tuesday']['id']}")["name"] == "Augusta"
    assert give(anna, ADA, speakers.values()).status_code == 409


def test_two_speakers_share_a_name_only_if_the_user_says_so(root, anna):
    give(anna, ADA, speakers_of(anna).values())
    second = [speakers_of(anna)["monday"]]
    assert "two speakers of monday" in give(anna, ADA.lower(), second).json()["error"]["message"]
    give(anna, ADA.lower(), second, merging=[id_of("monday.json")]).raise_for_status()
    until(lambda: talking(root, "monday") == [ADA])


def test_a_new_recording_that_says_otherwise_or_an_old_one_is_not_named_unasked(root, anna, tmp_path):
    def introduced(result):
        return replace(result, speakers=(replace(result.speakers[0], introduced_as="Mary Somerville"),))

    give(anna, ADA, speakers_of(anna).values())
    settled(anna)
    record(root, "introduced", 0, change=introduced)
    record(root, "taken", 0, 2, change=lambda result: renamed(result, "SPEAKER_01", ADA))
    record(tmp_path, "old", 0)
    os.utime(tmp_path / "old.json", (0, 0))
    for name in ("old.flac", "old.json"):
        shutil.move(tmp_path / name, root)
    until(lambda: len(anna.names()) == 6 and counts(anna)[0] == 3)
    doubts = {stem: one["doubt"] for stem, one in speakers_of(anna).items()}
    assert doubts == {"introduced": "Introduced by another name", "taken": None, "old": None}
    assert settled(anna)["namings"][0]["states"] == {"done": 3, "skipped": 1}


def test_vectors_are_private_made_once_and_erased_with_their_result(root, start, stand_ins):
    with start() as anna:
        assert counts(anna) == [3, 2]
    stand_ins.forget_calls()
    with start() as anna:
        os.utime(root / "monday.json")
        assert (counts(anna), stand_ins.embedder.seconds) == ([3, 2], 0)
        files = list((root / ".asrun").glob("voices-1.sqlite*"))
        assert os.name == "nt" or {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
        fingerprint = read_result(root / "wednesday.json").media.fingerprint.encode()
        assert any(fingerprint in file.read_bytes() for file in files)
        anna.call("DELETE", f"recordings/{id_of('wednesday.json')}")
        assert counts(anna) == [2, 2]
        assert not any(fingerprint in file.read_bytes() for file in files)
    stand_ins.embedder.version = "another"
    with start() as anna:
        until(lambda: counts(anna) == [2, 2] and stand_ins.embedder.seconds)


def test_embedding_waits_for_jobs_and_a_missing_recording_holds_up_no_other(root, anna, stand_ins, monkeypatch):
    go, recognise = threading.Event(), FirstRecogniser.recognise
    monkeypatch.setattr(FirstRecogniser, "recognise", lambda *given: go.wait(30) and recognise(*given))
    anna.upload("again.flac", (root / "monday.flac").read_bytes())
    (root / "wednesday.flac").unlink()
    until(lambda: anna.get("voices")["is_paused"])
    assert anna.get("voices")["due"] == 3
    go.set()
    anna.ended_jobs()
    assert counts(anna) == [3, 3]
    (fault,) = anna.get("voices")["faults"]
    assert re.match(r"wednesday.json: its recording, \S+, is missing;", fault)


def test_without_the_model_it_names_the_remedy(anna, stand_ins, monkeypatch):
    def missing(*_):
        raise ModelError("not stored")

    monkeypatch.setattr(stand_ins.embedder, "embed", missing)
    until(lambda: "asrun models fetch" in (anna.get("voices")["fault"] or ""))


def test_bad_requests_are_refused(anna):
    speakers = speakers_of(anna).values()
    refused = [give(anna, " ", speakers), give(anna, "speaker_03", speakers), give(anna, ADA, [])]
    assert [response.status_code for response in refused] == [400] * 3
    assert give(anna, ADA, [{"id": 10**30}]).status_code == 409
    assert anna.refusal("GET", "voices/999/clip")[0] == anna.refusal("DELETE", "namings/none")[0] == 404


@pytest.mark.parametrize("seed", range(3))
def test_groups_recover_people_in_any_order(seed):
    random = np.random.default_rng(seed)
    people = random.integers(40, size=400)
    vectors = unit(unit(random.normal(size=(40, 128)))[people] + 0.5 * unit(random.normal(size=(400, 128))))
    groups, found = Groups(128), np.full(400, -1)
    for row, vector in enumerate(vectors.astype(np.float32)):
        found[row], merged = groups.add(vector, 0.7)
        found[np.isin(found, merged)] = found[row]
    assert len(set(zip(people, found, strict=True))) == len(set(people)) == len(set(found))


def test_a_voice_between_two_groups_may_join_them():
    groups, vectors = Groups(2), [np.array([np.cos(angle), np.sin(angle)], np.float32) for angle in (0, 0.8, 0.3)]
    assert [groups.add(vector, 0.75) for vector in vectors] == [(0, []), (1, []), (0, [1])]


def test_strangers_who_share_a_room_need_to_be_more_alike():
    def in_the_room(person, share):
        return np.sqrt(share * np.eye(9)[0] + (1 - share) * np.eye(9)[person]).astype(np.float32)

    alone, crowded = Groups(9), Groups(9)
    for person in range(3, 9):
        crowded.add(in_the_room(person, 0.65), 0.75)
    for groups, count in ((alone, 1), (crowded, 2)):
        assert len({groups.add(in_the_room(person, 0.78), 0.75)[0] for person in (1, 2)}) == count
