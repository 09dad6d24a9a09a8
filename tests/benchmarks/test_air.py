"""The benchmark on real air: its sources, its clones and its measure."""

import json
import shutil
import subprocess

import pytest

from benchmarks.air.gather import ENTRIES, KINDS
from benchmarks.air.repositories import SOURCES, open_repository
from benchmarks.air.score import figures


@pytest.fixture
def remote(tmp_path, monkeypatch, unavailable):
    """A local repository that stands for github.com/radio/news, and has moved on from the pinned commit."""
    if not shutil.which("git"):
        unavailable("git is not on the PATH")
    tree, bare = tmp_path / "tree", tmp_path / "hub" / "radio" / "news"
    settings = tmp_path / "gitconfig"
    settings.write_text(
        f'[url "{(tmp_path / "hub").as_uri()}/"]\ninsteadOf = https://github.com/\n'
        "[user]\nname = Anna\nemail = anna@example.org\n[uploadpack]\nallowFilter = true\n",
        encoding="utf-8",
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")

    def git(*arguments):
        return subprocess.run(["git", "-C", tree, *arguments], check=True, capture_output=True, text=True).stdout

    tree.mkdir()
    git("init")
    for text in ("pinned", "later"):
        for name in ("the script.txt", "unwanted.wav"):
            (tree / name).write_text(f"{text} {name}", encoding="utf-8")
        git("add", ".")
        git("commit", "-m", text)
    git("clone", "--bare", ".", bare)
    monkeypatch.setitem(SOURCES, "radio/news", {"commit": git("rev-parse", "HEAD~").strip(), "credit": "Anna"})
    return bare


def test_each_recording_has_a_kind_and_a_pinned_source():
    assert {entry["repo"] for entry in ENTRIES} == SOURCES.keys()
    assert {entry["name"].split("-")[0] for entry in ENTRIES} == KINDS.keys()
    assert all(len(source["commit"]) == 40 and source["credit"] for source in SOURCES.values())


def test_a_clone_has_the_pinned_commit_and_only_the_files_that_were_read(remote, tmp_path):
    clone = open_repository("radio/news", tmp_path / "repos", clone=True)
    assert clone.paths(r".*\.txt") == ["the script.txt"]
    assert clone.text("the script.txt") == "pinned the script.txt"
    remote.rename(tmp_path / "away")
    assert open_repository("radio/news", tmp_path / "repos", clone=True).text("the script.txt").startswith("pinned")
    with pytest.raises(SystemExit, match="git cat-file failed"):
        clone.read("unwanted.wav")


def test_a_failed_clone_is_made_again(remote, tmp_path):
    away = remote.rename(tmp_path / "away")
    with pytest.raises(SystemExit, match="git fetch failed"):
        open_repository("radio/news", tmp_path / "repos", clone=True)
    away.rename(remote)
    assert len(open_repository("radio/news", tmp_path / "repos", clone=True).paths(".*")) == 2


def test_nothing_is_cloned_among_the_users_own_copies(remote, tmp_path):
    with pytest.raises(SystemExit, match="clone radio/news there"):
        open_repository("radio/news", tmp_path / "repos", clone=False)
    assert not (tmp_path / "repos").exists()


def test_figures_that_were_worked_out_by_hand(tmp_path):
    def turns(first, second, change):
        return [{"start": 0, "end": change, "speaker": first}, {"start": change, "end": 10, "speaker": second}]

    truth = {"duration": 10, "text": "The U.S. bridge is shut.", "turns": turns("Anna", "Ben", 5)}
    result = {"segments": [{"text": "The US Bridge is open."}], "turns": turns("B", "A", 8)}
    (tmp_path / "live-a.truth.json").write_text(json.dumps(truth), encoding="utf-8")
    (tmp_path / "live-a.json").write_text(json.dumps(result), encoding="utf-8")
    row = figures(tmp_path, tmp_path)["live"]
    assert [row[name] for name in ("wer", "printed_wer", "confusion", "turns_wrong")] == [20, 40, 30, 50]

    shutil.copy(tmp_path / "live-a.truth.json", tmp_path / "live-b.truth.json")
    with pytest.raises(SystemExit, match="whole or not at all"):
        figures(tmp_path, tmp_path)
