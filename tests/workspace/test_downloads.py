"""Subtitles from the server follow shot changes, in the styles that ask for it."""

import shutil
from dataclasses import replace

import httpx2 as httpx

from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.workspace.folder import id_of
from asrun.workspace.shots import Shots
from tests.formats.samples import BULLETIN
from tests.pipeline.test_shots import result as result
from tests.server.serving import Scripted, client_of, serving

ON_THE_CUT = "00:00:01,000 -->"


def test_a_download_finds_the_shots_once_and_changes_no_result(root, start, result):
    for file in (result, result.with_suffix(".mp4")):
        shutil.copy(file, root)
    with start(style="netflix") as anna:
        assert ON_THE_CUT in anna.call("GET", f"recordings/{id_of('a.json')}/downloads/srt").text
        (root / "a.mp4").unlink()
        assert ON_THE_CUT in anna.call("GET", f"recordings/{id_of('a.json')}/downloads/srt").text
    assert (root / "a.json").read_bytes() == result.read_bytes()


def test_an_upload_is_searched_for_shots(result):
    video = ("a.mp4", result.with_suffix(".mp4").read_bytes())
    with serving(Scripted(read_result(result)), style="bbc") as url:
        assert ON_THE_CUT in client_of(url).audio.transcriptions.create(
            file=video, model="asrun", response_format="srt"
        )
        assert '"shots": [1' in httpx.post(f"{url}/page/transcriptions", files={"file": video}).text


def test_results_without_a_fingerprint_do_not_share_their_shots(monkeypatch, tmp_path):
    cuts = {"a.json": (1.0,), "b.json": (2.0,)}
    monkeypatch.setattr(
        "asrun.workspace.shots.with_shots", lambda result, path, *_, **__: replace(result, shots=cuts[path.name])
    )
    shots = Shots()
    assert {name: shots.added(BULLETIN, tmp_path / name, ExportOptions()).shots for name in cuts} == cuts
