"""Folders, through `asrun segment`, which shares everything with `transcribe` but the large models."""

import json
import os
import shutil
import threading
from pathlib import Path

import pytest

from asrun.batch import plan
from asrun.batch.ledger import Ledger
from asrun.batch.options import BatchOptions
from asrun.batch.run import Batch
from asrun.cli.app import app
from asrun.formats.options import ExportOptions
from asrun.pipeline.jobs import JobOptions
from tests.batch.archives import identities, put, results
from tests.batch.faulty import CrashingWork
from tests.formats.samples import BULLETIN

OUT = Path("out")


@pytest.fixture(scope="module")
def after_one_run(clips, tmp_path_factory):
    root = tmp_path_factory.mktemp("finished")
    for name, clip in zip(("a.wav", "2026/b.wav"), clips, strict=False):
        put(root / "in" / name, clip)
    assert not app(["segment", str(root / "in"), "-o", str(root / OUT)], standalone_mode=False)
    return root


@pytest.fixture
def finished(asrun, after_one_run):
    shutil.copytree(after_one_run, Path(), dirs_exist_ok=True)
    return identities(OUT)


def batch(*, overwrite=False, **options):
    export = ExportOptions(formats=("json",), overwrite=overwrite)
    return Batch([Path("in")], OUT, JobOptions("segment", export), BatchOptions(**options))


def test_a_tree_is_mirrored_and_only_recordings_are_processed(asrun, clips):
    put(Path("in/news.wav"), clips[0])
    put(Path("in/news.xml"), b"<notes/>")
    put(Path("in/._news.wav"), b"a Mac's resource fork")
    put(Path("in/2026/Köln 1/news.wav"), clips[1])
    put(Path("in/2026/Köln 1/news.bwf"), clips[2])
    put(Path("in/2026/logger.s48"), clips[3])
    put(Path("in/2026/README"), b"not a recording")
    put(Path("in/2026/damaged.mp3"), b"not a recording either")

    run = asrun("segment in -o out --workers 2")

    assert sorted(results(OUT)) == [
        "2026/Köln 1/news.bwf.segment.json",
        "2026/Köln 1/news.wav.segment.json",
        "2026/logger.segment.json",
        "news.segment.json",
    ]
    assert json.loads(results(OUT)["2026/logger.segment.json"])["media"]["path"] == "../../in/2026/logger.s48"
    assert "7 files: 4 done, 1 failed, 2 passed over" in run.err
    assert "damaged.mp3 is not audio" in run.err
    assert run.status == 1


def test_a_rerun_opens_neither_recordings_nor_results(asrun, finished, monkeypatch):
    monkeypatch.delattr(plan, "assess")
    Path("in").rename("moved")
    run = asrun("segment moved -o out")
    assert (run.status, run.err) == (0, "2 files: 2 already finished.\n")
    assert identities(OUT) == finished


@pytest.mark.parametrize("ledger", [None, '{"format_version": 99}\n["a.wav"]\n', '{"format_version": 1}\n["a.wav",[1'])
def test_a_copied_archive_is_known_by_its_content(asrun, finished, ledger):
    shutil.copytree("in", "copy", copy_function=shutil.copyfile)
    if ledger:
        (OUT / ".asrun-segment.jsonl").write_text(ledger, encoding="utf-8")
    assert asrun("segment copy -o out").err == "2 files: 2 already finished.\n"
    assert identities(OUT) == finished


def test_a_deleted_result_is_made_again_and_an_edited_one_is_kept(asrun, finished):
    (OUT / "2026/b.segment.json").unlink()
    edited = (OUT / "a.segment.json").read_bytes() + b"\n\n"
    (OUT / "a.segment.json").write_bytes(edited)
    assert "1 done, 1 already finished" in asrun("segment in -o out").err
    assert results(OUT)["a.segment.json"] == edited


def test_results_of_other_audio_or_options_are_reported_and_left(asrun, finished, clips):
    run = asrun("segment in -o out --channel 1")
    assert run.status == 1
    assert run.err.count("was made with other options (--channel)") == 2

    put(Path("in/a.wav"), clips[5])
    run = asrun("segment in -o out")
    assert run.status == 1
    assert "a.segment.json was not made from" in run.err
    assert identities(OUT) == finished


def test_a_namesake_coming_or_going_redoes_nothing(asrun, finished, clips):
    put(Path("in/a.bwf"), clips[4])
    assert "1 done, 2 already finished" in asrun("segment in -o out").err
    assert sorted(results(OUT)) == ["2026/b.segment.json", "a.bwf.segment.json", "a.segment.json"]
    Path("in/a.wav").unlink()
    assert asrun("segment in -o out").err == "2 files: 2 already finished.\n"


def test_an_interrupted_overwrite_resumes_and_a_whole_one_starts_afresh(finished):
    running = batch(overwrite=True).run()
    assert next(running).source.name == "b.wav"  # The longer.
    running.close()
    assert [result.source.name for result in batch(overwrite=True).run()] == ["a.wav"]
    assert len(batch(overwrite=True).plan.pending) == 2


def test_an_interrupted_overwrite_that_was_finished_without_the_flag_starts_afresh(asrun, finished):
    running = batch(overwrite=True).run()
    next(running)
    running.close()
    assert asrun("segment in -o out").status == 0
    assert len(batch(overwrite=True).plan.pending) == 2


@pytest.mark.parametrize("version", ["03e3625", "5bf7ffc"])
def test_a_ledger_of_an_earlier_version_is_read(asrun, version):
    shutil.copytree(Path(__file__).parents[1] / "stored" / version / "batch", Path(), dirs_exist_ok=True)
    entries = Ledger(OUT, "segment").entries
    tone = entries["2026/tone.mp3"]
    assert (tone.seconds, tone.options, entries["README"].seconds) == (1.0, {}, None)
    assert 0.8 < tone.core_seconds < 0.9
    times = {"in/2026/tone.mp3": tone.source, "in/README": tone.source, "out/2026/tone.segment.json": tone.result}
    for name, (_, modified) in times.items():  # Git keeps no times.
        os.utime(name, ns=(modified, modified))
    before = results(OUT)
    run = asrun("segment in -o out")
    assert (run.status, run.err) == (0, "2 files: 1 already finished, 1 passed over as not audio or video.\n")
    assert results(OUT) == before
    assert Ledger(OUT, "segment").entries["2026/tone.mp3"].core_seconds == tone.core_seconds


def test_named_files_keep_their_order_and_leave_no_ledger(asrun, clips, monkeypatch):
    monkeypatch.delattr("asrun.batch.run.in_processes")
    put(Path("short.wav"), clips[0])
    put(Path("long.wav"), clips[5])
    run = asrun("segment short.wav missing.wav long.wav -o out")
    starts = [line.partition(":")[0] for line in run.err.splitlines() if not line.startswith(("Wrote", "Note"))]
    assert (run.status, starts) == (1, ["short.wav", "asrun", "long.wav"])
    assert sorted(path.name for path in OUT.iterdir()) == ["long.segment.json", "short.segment.json"]


def test_a_second_batch_keeps_out_of_the_folder(asrun, finished):
    running = batch(overwrite=True).run()
    next(running)
    assert "another batch is writing in out" in asrun("segment in -o out").err
    running.close()


def test_a_growing_file_waits_and_a_fresh_one_does_not(asrun, clips):
    growing, stop = put(Path("in/live.wav"), clips[0]), threading.Event()

    def record():
        with growing.open("ab", buffering=0) as file:
            while file.write(bytes(320)) and not stop.wait(0.01):
                pass

    recorder = threading.Thread(target=record)
    recorder.start()
    try:
        Path("in/fresh.wav").write_bytes(clips[1])
        run = asrun("segment in -o out --settle 1")
    finally:
        stop.set()
        recorder.join()
    assert (run.status, list(results(OUT))) == (3, ["fresh.segment.json"])
    assert "live.wav is still being written" in run.err


def test_a_file_that_grows_after_the_plan_gets_no_result(asrun, clips):
    put(Path("in/live.wav"), clips[0])
    late = batch()
    assert late.plan.pending
    put(Path("in/live.wav"), clips[1])
    assert [result.state for result in late.run()] == ["growing"]
    assert not results(OUT)


def test_a_file_that_kills_its_worker_stops_no_other(asrun, clips, monkeypatch):
    monkeypatch.setattr("asrun.batch.run.Work", CrashingWork)
    put(Path("in/crash.wav"), clips[5])
    put(Path("in/fine.wav"), clips[0])
    run = asrun("segment in -o out")
    assert (run.status, list(results(OUT))) == (1, ["fine.segment.json"])
    assert "crash.wav ended its worker 3 times" in run.err


def test_a_fault_that_every_file_would_meet_stops_the_batch(asrun, clips):
    for number, clip in enumerate(clips):
        put(Path(f"in/{number}.wav"), clip)
    Path("empty").mkdir()
    run = asrun("transcribe in -o out --music empty")
    assert run.status == 1
    assert "empty holds no readable audio" in run.err.splitlines()[-1]
    assert "4 to do" in run.err


@pytest.mark.parametrize("flag", ["--music", "--spots", "--voices", "--vocabulary", "--replace"])
@pytest.mark.parametrize("command", ["update out", "update out --dry-run", "transcribe a.wav b.wav"])
def test_an_option_that_names_nothing_stops_the_command_once(asrun, command, flag):
    for name in ("a", "b"):
        put(Path(f"{name}.wav"), b"")
        BULLETIN.save(OUT, "json", name=name)
    run = asrun(f"{command} {flag} nowhere")
    assert (run.status, run.err) == (1, f"cannot find nowhere; check the name that {flag} gives\n")


def test_a_dry_run_lists_and_estimates_but_writes_nothing(asrun, clips):
    put(Path("in/short.wav"), clips[0])
    hour = clips[0][: clips[0].index(b"data") + 4] + b"\xff" * 4
    os.truncate(put(Path("in/hour.wav"), hour), 3600 * 48_000)
    put(Path("in/jingles/theme.wav"), clips[1])
    run = asrun("transcribe in -o out --dry-run --music in/jingles --settle 0 --threads 2")
    assert run.out.splitlines() == [f"process\t{Path('in/hour.wav')}", f"process\t{Path('in/short.wav')}"]
    assert "2 files to process (01:00:0" in run.err
    assert "Time: about 00:0" in run.err
    assert " MB of results" in run.err
    assert not OUT.exists()


def test_missing_formats_are_written_without_transcribing(asrun, archive):
    shutil.copytree(archive.root / "expected", OUT)
    run = asrun(f"transcribe {archive.root / 'archive'} -o out -f srt")
    assert (run.status, len(list(OUT.rglob("*.srt")))) == (0, 6)
    assert "6 results to export" in run.err
    assert "took" not in run.err
    for name, content in results(OUT).items():
        result = json.loads(content)
        assert [export["format"] for export in result["exports"]] == ["srt"]
        assert result["segments"] == json.loads(archive.expected[name])["segments"]


def test_a_new_jingle_redoes_nothing(asrun, clips):
    put(Path("in/a.wav"), clips[0][:200].ljust(len(clips[0]), b"\0"))
    put(Path("jingles/one.wav"), clips[5])
    assert asrun("transcribe in -o out --music jingles").status == 0
    put(Path("jingles/two.wav"), clips[4])
    assert asrun("transcribe in -o out --music jingles").err == "1 file: 1 already finished.\n"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("in -o -", "cannot print"),
        ("in - -o out", "a pipe cannot be part of a batch"),
        ("in --ray local", "give --workers N instead"),
        ("in --workers 0", "give at least 1"),
        ("in other/in -o out", "two of the folders are called in"),
        ("in --start-time 2026-03-01", "--name-pattern"),
        ("other -o out", "there is no recording"),
        ("in -o in/a.wav/out", "cannot write in"),
        ("in -o out --ray 127.0.0.1", "no Ray cluster answers at 127.0.0.1 (it has no port)"),
    ],
)
def test_refusals(asrun, clips, command, message):
    put(Path("in/a.wav"), clips[0])
    Path("other/in").mkdir(parents=True)
    run = asrun(f"segment {command}")
    assert run.status == 1
    assert message in run.err


def test_without_the_extra_ray_gives_the_remedy(asrun, monkeypatch):
    monkeypatch.setattr("asrun.core.extras.find_spec", lambda name: None)
    assert asrun("segment . --ray 127.0.0.1").err.endswith('pip install ".[ray]"\n')
