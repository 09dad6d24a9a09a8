"""Adding recordings, their jobs, and the bin."""

import threading
from types import SimpleNamespace

import asrun
from asrun.core.progress import Activity
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.formats.writing import write_formats
from asrun.pipeline.jobs import Job
from asrun.workspace.folder import Folder
from asrun.workspace.jobs import Jobs
from asrun.workspace.uploads import Uploads, stem_of
from tests.batch.archives import until
from tests.formats.samples import BULLETIN
from tests.pipeline.stand_ins import HARBOUR
from tests.workspace.calling import NEWS, retyped


def files(root):
    return sorted(
        path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file() and ".asrun" not in path.parts
    )


def held(go):
    """A transcriber that reports progress until `go` is set."""
    real = asrun.Transcriber()

    def with_options(*, progress, **changes):
        while not go.wait(0.01):
            progress(Activity.RECOGNISING, 1, 4)
        return real.with_options(progress=progress, **changes)

    return SimpleNamespace(with_options=with_options, options=real.options, networks=real.networks)


def test_an_upload_becomes_what_transcribe_writes_and_replaces_nothing(root, anna, tones):
    for path in ('New/"Zoë" #1.flac', 'New/"Zoë" #1.flac', "Radio/NEWS.flac", "capture.dat"):
        anna.upload(path, tones.read_bytes(), modified=1_600_000_000).raise_for_status()
    assert {job["state"] for job in anna.ended_jobs().values()} == {"done"}
    assert sorted(anna.names()) == ['"Zoë" #1', "NEWS (2)", "capture", "news"]
    assert [name.rpartition(".")[2] for name in files(root / "New")] == ["flac", "html", "json", "srt", "txt"]
    result = read_result(root / "capture.json")
    assert (result.segments[0].text, result.media.path) == (HARBOUR, "capture.dat.recording")
    assert anna.get("days")[0]["count"] == 3


def test_an_upload_goes_only_where_it_will_be_listed(root, anna, tones):
    (root / ".old").mkdir()
    (root / "old").symlink_to(".old")
    (root / "latest").symlink_to("Radio")
    before = files(root)
    for folder, named in (("@eaDir", "@eaDir"), ("Radio/#recycle/May", "#recycle"), ("old", ".old")):
        response = anna.upload(f"{folder}/a.flac", tones.read_bytes())
        assert response.status_code == 400
        assert f"does not list what is in {named};" in response.text
    assert files(root) == before
    assert anna.upload("latest/a.flac", tones.read_bytes()).json() == {"name": "Radio/a.flac"}


def test_two_uploads_of_one_name_without_a_suffix_are_both_kept(root, tones, capture):
    (folder := Folder(root)).state.mkdir()
    uploads, jobs = Uploads(folder), []
    for recording in (tones, capture):
        with uploads.receiving() as received:
            received.write_bytes(recording.read_bytes())
            jobs.append(uploads.accept(received, uploads.place_for("Radio"), None))
    assert [job.source.read_bytes() for job in jobs] == [tones.read_bytes(), capture.read_bytes()]
    assert [job.stem for job in jobs] == [stem_of(job.source.name) for job in jobs] == ["Radio", "Radio (2)"]


def test_a_job_can_be_cancelled_and_tried_again_and_goes_on_after_a_stop(root, start, tones):
    with start(held(threading.Event())) as anna:
        for name in "abc":
            anna.upload(f"{name}.flac", tones.read_bytes())
        until(lambda: anna.jobs()["a.flac"]["step"] == {"task": "Recognising", "done": 1, "total": 4})
        for name in "ca":
            anna.call("POST", f"jobs/{anna.jobs()[f'{name}.flac']['id']}/cancel")
        until(lambda: anna.get("status")["jobs"] == {"cancelled": 2, "running": 1})
    with start() as anna:
        jobs = anna.ended_jobs()
        assert anna.names() == ["b", "news"]
        anna.call("POST", f"jobs/{jobs['a.flac']['id']}/retry")
        anna.call("DELETE", f"jobs/{jobs['c.flac']['id']}")
        assert (list(anna.ended_jobs()), [item["name"] for item in anna.get("bin")]) == (["b.flac", "a.flac"], ["c"])
        assert not (root / "c.flac").exists()
        assert anna.call("POST", f"jobs/{2**63}/retry").status_code == 400


def test_a_job_that_kills_the_server_is_given_up(tmp_path):
    (folder := Folder(tmp_path)).state.mkdir()
    states = []
    for _ in range(4):
        jobs = Jobs(folder)
        if not states:
            jobs.add(Job(tmp_path / "a.wav", tmp_path, "a"), None, "")
        states.append(jobs.listed()[0]["state"])
        if states[-1] == "waiting":
            jobs._next()  # It starts, and never ends.
        jobs.close()
    assert states == ["waiting", "waiting", "waiting", "failed"]


def test_bad_uploads_say_why(root, start, tones):
    with start(max_upload_mb=1, max_hours=0.001) as anna:
        assert anna.upload("big.wav", bytes(1_100_000)).status_code == 413
        assert "lacks the model for Korean" in anna.upload("a.flac", tones.read_bytes(), language="ko").text
        anna.upload("Radio/noise.mp3", b"not sound")
        anna.upload("long.flac", tones.read_bytes())
        jobs = anna.ended_jobs()
        assert jobs["Radio/noise.mp3"]["message"].startswith("Radio/noise.mp3 is not audio or video")
        assert "lasts over" in jobs["long.flac"]["message"]
        assert not list((root / ".asrun" / "incoming").iterdir())


def test_the_bin_gives_everything_back(root, anna):
    before = files(root)
    anna.edit(retyped("Just typed."))
    item = anna.call("DELETE", NEWS).json()["item"]
    assert (files(root), anna.names(), anna.call("GET", NEWS).status_code) == ([], [], 404)
    assert [(one["name"], one["folder"], one["who"]) for one in anna.get("bin")] == [("news", "Radio", "Anna")]

    (root / "Radio" / "news.srt").write_text("another", encoding="utf-8")
    assert anna.refusal("POST", f"bin/{item}/restore") == (
        409,
        "Radio/news.srt is in the way; delete or move that first",
    )
    (root / "Radio" / "news.srt").unlink()
    anna.call("POST", f"bin/{item}/restore").raise_for_status()
    assert (files(root), anna.sentences()[0], anna.get("bin")) == (before, "Just typed.", [])
    until(lambda: "Just typed." in (root / "Radio" / "news.srt").read_text(encoding="utf-8"))


def test_deleting_for_good_leaves_no_word_and_spares_a_shared_recording(root, start, tmp_path):
    with start() as anna:
        anna.edit(retyped("Confidential."))
        until(lambda: "Confidential" in anna.get("recordings")["recordings"][0]["opening"])
        assert anna.get("search", q="confidential")["count"] == 1
        write_formats(BULLETIN, root / "Radio", "second", ExportOptions(formats=("json",)))
        until(lambda: len(anna.names()) == 2)
        anna.call("DELETE", f"bin/{anna.call('DELETE', NEWS).json()['item']}").raise_for_status()
        assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"onfidential" in path.read_bytes()]
    assert files(root) == ["Radio/news.wav", "Radio/second.json"]
