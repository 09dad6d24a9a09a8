import json
import logging

import numpy as np
import pytest
import soundfile

from asrun.core.errors import InputError
from asrun.training.corpus import Clip, hold_out, load_clips
from asrun.training.manifest import Fault, read_manifest
from tests.training.tiny import say

FORMS = {
    "lines": '{"audio": "clips/a.wav", "text": "Çay, \\"iki\\"!", "speaker": 7}\n\n',
    "commas": 'audio,text,speaker\nclips/a.wav,"Çay, ""iki""!",7\n',
    "typed": 'audio, text, speaker\nclips/a.wav, "Çay, iki", 7\n',
    "spreadsheet": "My clips;;;\n;;;\nSpeaker;Audio;Text;\n7;clips\\a.wav;Çay, iki;\n;;;\n",
    "spreadsheet tabs": 'audio\ttext\tspeaker\nclips/a.wav\t"Çay, ""iki"""\t7\n',
    "common voice": 'client_id\tpath\tsentence\tup_votes\n7\ta.wav\t"Çay, iki\t2\n',
}


@pytest.fixture
def manifest(tmp_path):
    (tmp_path / "clips").mkdir()
    soundfile.write(tmp_path / "clips" / "a.wav", say("do re"), 16000)

    def write(text, encoding="utf-8"):
        (tmp_path / "list").write_bytes(text.replace("\n", "\r\n").encode(encoding))
        return tmp_path / "list"

    return write


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_manifests_are_read_as_people_save_them(manifest, tmp_path, form, encoding):
    (entry,) = read_manifest(manifest(FORMS[form], encoding))
    assert (entry.audio, entry.words, entry.speaker) == (tmp_path / "clips" / "a.wav", ("Çay", "iki"), "7")


def test_a_number_is_a_text(manifest):
    assert read_manifest(manifest('{"audio": "a.wav", "text": 0}'))[0].words == ("0",)


def test_line_numbers_count_blank_lines_and_cells_of_several_lines(manifest):
    entries = read_manifest(manifest('audio,text\n\na.wav,"one\ntwo"\na.wav,one, two\n'))
    assert [(entry.line, isinstance(entry, Fault)) for entry in entries] == [(3, False), (5, True)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        ("a.wav,do re\n", "no header"),
        ('audio,text\na.wav,"do\na.wav,re\n', ":2: .*quotation marks"),
        ("audio,text\na.wav,do\n", "too few"),
    ],
)
def test_unusable_manifests_are_refused(manifest, text, message):
    with pytest.raises(InputError, match=message):
        load_clips(manifest(text), "filterbank")


@pytest.mark.parametrize("front_end", ["filterbank", "mfcc"])
def test_every_fault_is_reported_with_its_line(manifest, tmp_path, caplog, front_end):
    soundfile.write(tmp_path / "silent.wav", np.zeros(8000), 16000)
    soundfile.write(tmp_path / "long.wav", np.zeros(8000 * 121), 8000)
    (tmp_path / "notes.wav").write_bytes(b"not sound")
    rows = [
        ("gone.wav", "do", "no clip gone.wav"),
        ("a.wav", " ... ", "text is empty"),
        ("a.wav", "far too many words for so short a clip", "too long"),
        ("silent.wav", "do", "silent"),
        ("long.wav", "do", "lasts 121 s"),
        ("notes.wav", "do", "not audio"),
        (None, "do", "names no clip"),
    ]
    lines = [json.dumps({"audio": audio, "text": text}) for audio, text, *_ in [("a.wav", "do re"), *rows]]
    with caplog.at_level(logging.WARNING), pytest.raises(InputError, match="8 of the 9 clips"):
        load_clips(manifest("\n".join([*lines, "[1]"])), front_end)
    expected = [*(problem for *_, problem in rows), "not a JSON object"]
    for line, (message, problem) in enumerate(zip(caplog.messages, expected, strict=True), 2):
        assert f"list:{line}: " in message
        assert problem in message


def clips_by(speakers):
    return [Clip(np.zeros((8, 1), np.float32), ("do",), speaker) for speaker in speakers]


def test_validation_speakers_are_not_trained_on():
    training, validation = hold_out(clips_by("abcdefghij" * 10), 0.3, seed=1)
    assert (len(training), len(validation)) == (70, 30)
    assert {clip.speaker for clip in training}.isdisjoint(clip.speaker for clip in validation)


@pytest.mark.parametrize("speakers", ["a" * 100, "ab" * 50, "a" * 95 + "bcdef"])
def test_with_few_speakers_single_clips_are_held_out(speakers):
    assert [len(part) for part in hold_out(clips_by(speakers), 0.1, seed=0)] == [90, 10]
