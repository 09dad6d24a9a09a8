import json
import logging
import os
import random
from dataclasses import replace
from datetime import date

import pytest
from typer.testing import CliRunner

from asrun.cli.app import app
from asrun.core.errors import InputError, OptionError, OutputError
from asrun.formats import result
from asrun.formats.result import to_json
from asrun.search import index
from asrun.search.moments import search
from tests.formats.samples import AWKWARD, BULLETIN, exported, sentence, spoken
from tests.search.archives import command, stored_bytes, write

WORLD = spoken(
    sentence(["今天", "北京", "市", "下雨。"], 1),
    sentence("서울에서 Straße Łódź ΟΔΌΣ C++ and NEAR or not, 50% don’t", 10),
    sentence("Plain C again, and the harbour.", 20, "Bo"),
)


@pytest.fixture
def archive(folder):
    (folder / "2026").mkdir(parents=True)
    for name, transcript in {"2026/news.json": BULLETIN, "world.json": WORLD, "odd.json": AWKWARD}.items():
        (folder / name).write_bytes(to_json(transcript).encode())
    (folder / "2026/news.podcast.json").write_bytes(exported(BULLETIN, "podcast").encode())
    return folder


def found(archive, phrase="", **filters):
    return [(hit.result.stem, hit.time) for hit in search(phrase, archive, **filters)]


@pytest.mark.parametrize(
    ("phrase", "moments"),
    [
        ("harbour", [("news", 13.4), ("world", 22)]),
        ("CAFE in zurich", [("news", 30.4)]),
        ("evening the harbour", [("news", 12.4)]),
        ("north quay we expect", [("news", 18.6)]),
        ("bridge harbour", []),
        ("harb", []),
        ("京市", [("world", 1.4)]),
        ("서울", [("world", 10)]),
        ("strasse lodz οδος", [("world", 10.4)]),
        ("c++", [("world", 11.6)]),
        ('AND near "OR" (NOT)*', [("world", 12)]),
        ("50% don't", [("world", 13.6)]),
        ("=1+1 <b>bold", [("odd", 12)]),
        ("'; DROP TABLE files; --", []),
    ],
)
def test_phrases(archive, phrase, moments):
    assert found(archive, phrase) == moments


def test_filters(archive, caplog):
    assert found(archive, "the", speaker="anna") == [("news", 13), ("news", 30)]
    assert found(archive, speaker="speaker_01") == [("news", 20.5)]
    assert found(archive, "evening", music="evening theme") == [("news", 12.4)]
    assert found(archive, "ferries", music="evening theme") == []
    assert found(archive, music="THEME") == [("news", 0)]
    assert not caplog.text
    assert found(archive, "the", since=date(2026, 3, 2)) == [("news", 30)]
    assert found(archive, "the", until=date(2026, 3, 1)) == [("news", 13), ("news", 21.3)]
    assert "no start time" in caplog.text


def test_the_index_follows_the_folder_and_reads_only_what_changed(archive, monkeypatch, caplog):
    assert len(found(archive, "harbour")) == 2
    read, original = [], result.read_result
    monkeypatch.setattr(result, "read_result", lambda path: read.append(path.name) or original(path))
    (archive / "2026/news.json").write_bytes(to_json(BULLETIN).replace("harbour", "railway").encode())
    (archive / "world.json").rename(archive / "earth.json")
    (archive / "broken.json").write_bytes(b'{"format_version": 1,')
    for _ in range(2):
        caplog.clear()
        assert found(archive, "harbour") == [("earth", 22)]
        assert [(record.levelno, "broken.json" in record.message) for record in caplog.records] == [
            (logging.WARNING, True)
        ]
    assert found(archive, "railway") == [("news", 13.4)]
    assert read == ["news.json", "broken.json", "earth.json"]


def test_a_segment_without_words_does_no_harm(archive):
    (archive / "world.json").write_bytes(to_json(spoken(replace(sentence("x", 1, "Bo"), words=()))).encode())
    assert found(archive, speaker="Bo") == []


def test_the_command_links_to_a_page_whether_or_not_one_was_written(archive):
    (archive / "2026/news.html").write_bytes(exported(BULLETIN, "html").encode())
    before = set(archive.rglob("*"))
    run = CliRunner().invoke(app, ["search", "harbour", str(archive), "--json"])
    first, second = map(json.loads, run.stdout.splitlines())
    assert (first["story"], first["speaker"], first["aired"]) == (
        "Bridge to close",
        "Anna Reyes",
        "2026-03-01T23:59:48+01:00",
    )
    assert first["context"].startswith("Good evening. The harbour bridge will close")
    assert first["link"] == f"{(archive / '2026/news.html').as_uri()}#t=13.400"
    (made,) = index.index_folder(archive).glob("*.html")
    assert second["link"] == f"{made.as_uri()}#t=22.000"
    assert set(archive.rglob("*")) == before
    run = CliRunner().invoke(app, ["search", "harbour", str(archive), "--limit", "1"])
    assert (
        "00:00:13  2026-03-01 23:59:48  Bridge to close\n  Anna Reyes: Good evening. The harbour bridge" in run.stdout
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("harbour --limit 1", "This is the first"),
        ("harbour --limit 1 --sounds-like", "This is the best"),
        ("the --limit 2", "These are the first 2"),
    ],
)
def test_a_list_that_is_cut_says_so(archive, arguments, said):
    run = CliRunner().invoke(app, ["search", *arguments.split(), str(archive)])
    assert run.stderr == f"{said}; --limit 0 lists all\n"


def test_refusals(archive, tmp_path):
    for phrase, options in (
        ("", {}),
        ("?!", {}),
        ("word " * 40, {}),
        ([f"word{number}" for number in range(101)], {}),
        ("harbour", {"about": True, "sounds_like": True}),
        ("", {"about": True, "speaker": "Anna"}),
        ("x" * 61, {"sounds_like": True}),
        ("word " * 200, {"about": True}),
        ("harbour", {"threads": -1}),
    ):
        with pytest.raises(OptionError):
            found(archive, phrase, **options)
    with pytest.raises(OptionError, match="--any"):
        command("harbour", "bridge", archive)
    (tmp_path / "empty").mkdir()
    for folder in ("missing", "empty"):
        with pytest.raises(InputError):
            found(tmp_path / folder, "harbour")
    found(archive, "harbour")
    (index.index_folder(archive) / "index.sqlite").write_bytes(b"damaged" * 100)
    with pytest.raises(OutputError, match="delete that folder"):
        found(archive, "harbour")


def test_a_linked_folder_is_searched_and_a_recycle_bin_is_not(archive, tmp_path):
    for folder in (tmp_path / "other disk", archive / "#recycle"):
        folder.mkdir()
        (folder / f"{folder.name[-4:]}.json").write_text(to_json(spoken(sentence("Quokkas.", 2))), encoding="utf-8")
    (archive / "older").symlink_to(tmp_path / "other disk")
    (archive / "broken.json").symlink_to(tmp_path / "nowhere")
    assert found(archive, "quokkas") == [("disk", 2)]


def test_an_index_of_another_version_is_deleted(archive, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(index, "FORMAT_VERSION", 1)
        assert found(archive, "lodz")
        earlier = index.index_folder(archive)
    index.forget_deleted_results()
    assert not earlier.exists()


def test_a_hit_has_its_end_and_its_recording(archive):
    (hit,) = search("harbour bridge", archive)
    assert (hit.time, hit.end, hit.recording, hit.score) == (13.4, 14.2, archive / "2026/news.wav", None)
    assert [(hit.time, hit.end) for hit in search("", archive, music="theme")] == [(0, 13)]
    assert [(hit.time, hit.end) for hit in search("", archive, speaker="speaker_01")] == [(20.5, 23.7)]


@pytest.mark.parametrize(
    ("phrase", "written", "language"),
    [
        ("twenty seventeen", "2017", "en"),
        ("Twenty Seventeen", "2017", "en"),
        ("twenty seventeen", "twenty seventeen", "en"),
        ("two thousand and seventeen", "2017", "en"),
        ("forty five percent", "45%", "en"),
        ("45 percent", "45%", "en"),
        ("three hundred dollars", "$300", "en"),
        ("covid nineteen", "COVID-19", "en"),
        ("4100", "4,100", "en"),
        ("4,100", "4100", "en"),
        ("deux mille dix-sept", "2017", "fr"),
        ("zweitausendsiebzehn", "2017", "de"),
    ],
)
def test_a_number_is_found_in_digits(folder, phrase, written, language):
    write(folder, "news", f"Not 17 but {written} then", language=language)
    assert [hit.match.strip() for hit in search(phrase, folder)] == [written]


def test_any_of_several_phrases(folder):
    write(folder, "a", "Ferries pass the harbour bridge and 1,000 boats in the harbour.")
    wanted = [("Ferries", "ferries"), ("harbour bridge", "harbour bridge"), ("1,000", "1,000"), ("harbour.", "harbour")]
    phrases = ["harbour", "harbour bridge", "1,000", "ferries", "trams"]
    assert [(hit.match.strip(), hit.phrase) for hit in search(phrases, folder)] == wanted
    for given in (phrases, [", ".join(phrases) + ","]):
        hits = map(json.loads, command(*given, folder, "--any", "--json").stdout.splitlines())
        assert [(hit["match"], hit["phrase"]) for hit in hits] == wanted


def test_hits_are_charted_by_day(folder):
    write(folder, "a", "rain", day="2026-03-02")
    write(folder, "b", *["rain"] * 25, day="2026-03-01")
    write(folder, "c", "rain")
    assert list(search("rain", folder).by_day().items()) == [(date(2026, 3, 1), 25), (date(2026, 3, 2), 1)]
    run = command("rain", folder, "--by-day")
    assert run.stdout == f"2026-03-01  25  {'#' * 25}\n2026-03-02   1  #\n"
    assert "Left out 1 " in run.stderr
    assert json.loads(command("rain", folder, "--by-day", "--json").stdout.splitlines()[1])["count"] == 1


def test_with_no_hit_near_spellings_are_offered(folder):
    write(folder, "a", ("Premier Anna Bly's government opened the Harbour Bridge, in 2017.", "Bo"), ("Hello.", "Cy"))
    for phrase, near in {
        "Anna Bligh": ["Anna Bly"],
        "goverment": ["government"],
        "harbor brigde": ["Harbour Bridge"],
        "2018": [],
        "zebra": [],
        "government": [],
    }.items():
        assert search(phrase, folder).near_spellings == near
    assert search("goverment", folder, speaker="Cy").near_spellings == []
    run = command("Anna Bligh", folder, "--json")
    assert (run.exit_code, run.stdout) == (0, "")
    assert '"Anna Bly"' in run.stderr


def test_shards_give_what_reading_every_result_gives(folder, small_shards):
    rng, texts = random.Random(0), {}
    for _ in range(25):
        name = rng.choice("abcdefgh")
        if texts.pop(name, None) and rng.random() < 0.4:
            (folder / f"{name}.json").unlink()
        else:
            texts[name] = rng.choices(["red", "green", "blue"], k=rng.randint(1, 12))
            write(folder, name, " ".join(texts[name]))
        places = [(name, place) for name in sorted(texts) for place, word in enumerate(texts[name]) if word == "red"]
        limit = rng.choice([None, 1, 3, 8])
        assert found(folder, "red", limit=limit) == [(name, round(0.4 * place, 3)) for name, place in places][:limit]
    assert len(list(index.index_folder(folder).glob("shard-*"))) > 3


def test_a_deletion_rewrites_one_shard_and_keeps_words_that_others_have(folder, small_shards):
    write(folder, "a", "Xyzzyplugh met Kowalsky")
    write(folder, "b", "Kowalsky left")
    assert found(folder, "xyzzyplugh")
    other = index.index_folder(folder) / "shard-1.sqlite"
    before = other.stat().st_mtime_ns
    (folder / "a.json").unlink()
    index.forget_deleted_results()
    assert b"yzzyplug" not in stored_bytes(folder)
    assert other.stat().st_mtime_ns == before
    assert found(folder, "Kowalski", sounds_like=True) == [("b", 0)]


def test_an_interrupted_build_carries_on(folder, small_shards):
    def stop_at_the_third(activity, done, total):
        if done == 2:
            raise KeyboardInterrupt

    for name in "abcd":
        write(folder, name, "rain")
    with pytest.raises(KeyboardInterrupt):
        search("rain", folder, progress=stop_at_the_third)
    totals = set()
    assert len(search("rain", folder, progress=lambda activity, done, total: totals.add(total))) == 4
    assert totals == {2}


def test_the_command_lists_its_archive_once_even_with_no_hit(folder, monkeypatch):
    write(folder, "a", "The government fell.")
    write(folder, "b", "Rain.")
    search("rain", folder)
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(str(path)) or scandir(path))
    assert '"government"' in command("goverment", folder).stderr
    assert listed.count(str(folder)) == 1
