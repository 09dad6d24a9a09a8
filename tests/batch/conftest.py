import sys
from types import SimpleNamespace

import pytest

from asrun.audio.recording import load_audio
from asrun.audio.writer import write_audio
from asrun.cli.app import app
from asrun.core.audio import SAMPLE_RATE
from asrun.core.errors import AsrunError
from asrun.core.time import Span
from tests.batch.archives import put, results


@pytest.fixture(scope="package")
def clips(example, tmp_path_factory):
    """Six WAV files of speech, each longer than the last."""
    audio, path, made = load_audio(example), tmp_path_factory.mktemp("clips") / "clip.wav", []
    for number, start in enumerate((8.3, 15.1, 20.0, 31.0, 35.4, 40.0)):
        with write_audio(path, SAMPLE_RATE, 1) as write:
            write(audio.read(Span(start, start + 2 + number / 5)).samples)
        made.append(path.read_bytes())
    return made


@pytest.fixture
def asrun(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, from the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(command):
        try:
            app(command.split())
        except SystemExit as stop:
            status = stop.code
        except AsrunError as error:
            print(error, file=sys.stderr)
            status = 1
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture(scope="package")
def archive(clips, tmp_path_factory):
    """Six recordings, and the results of a plain run over them. Other runs write beside `expected`."""
    root = tmp_path_factory.mktemp("whole")
    for number, clip in enumerate(clips):
        put(root / "archive" / f"day{number % 2}" / f"news{number}.wav", clip)
    command = ["transcribe", str(root / "archive"), "-o"]
    assert not app([*command, str(root / "expected")], standalone_mode=False)
    expected = results(root / "expected")
    assert len(expected) == 6
    assert b"opened again" in expected["day0/news0.json"].lower()
    return SimpleNamespace(root=root, command=command, expected=expected)
