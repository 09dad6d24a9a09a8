"""The pipeline's logic, with stand-ins for the networks."""

from types import SimpleNamespace

import numpy as np
import pytest

import asrun
from asrun.core.audio import Audio
from asrun.core.errors import InputError
from asrun.speakers import neural
from asrun.speakers.store import VoiceStore
from tests.pipeline.stand_ins import HARBOUR, LYRICS, MINISTER, MUMBLE, TURKISH, WEATHER, programme, saved, say

pytestmark = pytest.mark.usefixtures("stand_ins")


def transcribe(*sentences, on_text=None, **options):
    return asrun.Transcriber(sample_rate=16_000, **options).transcribe(programme(*sentences), on_text)


def lines(result):
    return [(segment.speaker, segment.language, segment.text) for segment in result.segments]


def test_only_foreign_speech_goes_to_the_second_recogniser(stand_ins):
    result = transcribe(say(0, HARBOUR), say(1, TURKISH), say(0, WEATHER))
    assert lines(result) == [
        ("SPEAKER_00", "en", HARBOUR),
        ("SPEAKER_01", "tr", TURKISH),
        ("SPEAKER_00", "en", WEATHER),
    ]
    (window,) = stand_ins.second.windows
    assert window.duration < result.segments[1].duration + 1


def test_a_transcript_holds_the_waveform_of_its_whole_recording():
    result = transcribe(say(0, HARBOUR))
    assert len(result.waveforms["1"]) == pytest.approx(25 * result.duration, abs=1)
    assert result.waveforms["1"][int(25 * result.words[0].middle)] > "0"


def test_a_given_language_is_not_identified(stand_ins):
    assert {line[1] for line in lines(transcribe(say(0, HARBOUR), say(1, TURKISH), language="en"))} == {"en"}
    assert stand_ins.second.windows == []


def test_without_the_second_recogniser_foreign_speech_is_listed_and_the_rest_kept(stand_ins):
    stand_ins.second.available = False
    result = transcribe(say(0, HARBOUR), say(1, TURKISH))
    assert (result.text, len(result.untranscribed), result.unrecognised) == (HARBOUR, 1, None)
    assert "Turkish" in result.notes[-1]


def test_hallucinations_go_only_after_the_language_is_settled():
    result = transcribe(say(0, HARBOUR), say(1, TURKISH, murky=True), say(2, LYRICS, murky=True))
    assert [segment.text for segment in result.segments] == [HARBOUR, TURKISH]


def test_a_singer_does_not_use_up_one_of_the_speakers():
    result = transcribe(*[say(2, LYRICS, murky=True)] * 3, say(0, HARBOUR), say(1, WEATHER), speakers=2)
    assert lines(result) == [("SPEAKER_00", "en", HARBOUR), ("SPEAKER_01", "en", WEATHER)]


def test_speakers_are_clustered_once_though_the_words_change(monkeypatch):
    calls, cluster = [], neural.cluster
    monkeypatch.setattr(neural, "cluster", lambda *arguments: calls.append(1) or cluster(*arguments))
    transcribe(say(0, HARBOUR), say(1, TURKISH), say(2, LYRICS, murky=True))
    assert len(calls) == 1


@pytest.mark.parametrize("second", [say(1, LYRICS), say(1, LYRICS, murky=True), say(1, TURKISH)])
def test_streamed_text_adds_up_to_the_result(second):
    parts = []
    result = transcribe(say(0, HARBOUR), second, say(0, WEATHER), say(0, HARBOUR), on_text=parts.append)
    assert len(parts) > 1
    assert "".join(parts).strip() == result.text


def test_streaming_goes_on_past_a_doubtful_sentence(stand_ins):
    parts = []

    def on_text(text):
        parts.append((len(stand_ins.parakeet.windows), text))

    transcribe(say(0, HARBOUR), say(1, LYRICS), say(0, WEATHER), *[say(0, HARBOUR)] * 8, on_text=on_text)
    assert "Rain" in "".join(text for windows, text in parts if windows < 11)


def test_speech_without_words_is_listed():
    result = transcribe(say(0, HARBOUR), say(1, MUMBLE))
    (span,) = result.unrecognised
    assert result.text == HARBOUR
    assert (span.start, span.end) == pytest.approx((10.08, 12.0), abs=0.2)


def test_an_interrupted_job_resumes(stand_ins, tmp_path):
    path, recogniser = (
        saved(programme(say(0, HARBOUR), say(1, WEATHER), say(0, HARBOUR)), tmp_path / "a.flac"),
        stand_ins.parakeet,
    )
    recogniser.limit.windows = 2
    with pytest.raises(KeyboardInterrupt):
        asrun.transcribe(path)
    recogniser.limit.windows = np.inf
    resumed = asrun.transcribe(path)
    assert len(recogniser.windows) == 3
    assert resumed == asrun.transcribe(path)


def test_a_vocabulary_may_be_a_list_an_iterator_or_a_path_as_a_string(tmp_path):
    (tmp_path / "names.txt").write_text("Kowalski\n", "utf-8")
    for vocabulary in (["Kowalski"], iter(["Kowalski"]), str(tmp_path / "names.txt")):
        transcriber = asrun.Transcriber(vocabulary=vocabulary).with_options(sample_rate=16_000)
        assert transcriber.transcribe(programme(say(0, MINISTER))).text == MINISTER
    assert "Covalsky" in transcribe(say(0, MINISTER), vocabulary=[]).text
    with pytest.raises(InputError, match="item 2"):
        asrun.Transcriber(vocabulary=["Kowalski", 7])


def test_a_result_says_who_is_named_and_what_made_it(tmp_path):
    VoiceStore(tmp_path / "voices").add("Ada", Audio(say(1, HARBOUR)))
    result = transcribe(say(0, HARBOUR), say(1, WEATHER), voices=str(tmp_path / "voices"))
    assert [(speaker.name, speaker.named) for speaker in result.speakers] == [("SPEAKER_00", False), ("Ada", True)]
    assert result.made_with["asrun"] == asrun.__version__
    assert result.made_with["embedder"].startswith("head.onnx@")
    assert str(tmp_path) not in asrun.to_json(result)


FOREIGN_PROGRAMME = [say(1, TURKISH)] * 5 + [say(0, HARBOUR)] + [say(1, TURKISH)] * 6


def test_in_a_foreign_programme_the_first_recogniser_gets_only_samples_and_its_own_language(stand_ins):
    parts = []
    result = transcribe(*FOREIGN_PROGRAMME, on_text=parts.append)
    turkish, english = ("SPEAKER_00", "tr", TURKISH), ("SPEAKER_01", "en", HARBOUR)
    assert lines(result) == [turkish] * 5 + [english] + [turkish] * 6
    assert "".join(parts).strip() == result.text
    assert len(stand_ins.parakeet.windows) == 5 + 1


def test_an_accent_that_misleads_the_identifier_stays_with_the_first_recogniser(stand_ins, monkeypatch):
    monkeypatch.setattr(stand_ins.identifier, "identify", lambda samples: {"cy": 1.0})
    assert lines(transcribe(*[say(0, HARBOUR)] * 8)) == [("SPEAKER_00", "en", HARBOUR)] * 8
    assert stand_ins.second.windows == []


def test_speech_that_was_passed_over_by_mistake_is_still_written(stand_ins):
    stand_ins.identifier = SimpleNamespace(identify=lambda samples: {"tr": 1.0})
    sentences = [say(1, TURKISH)] * 24 + [say(0, HARBOUR)] * 9
    result = transcribe(*sentences)
    assert [segment.text for segment in result.segments] == [TURKISH] * 24 + [HARBOUR] * 9
    assert result.segments[-1].language == "en"


def test_a_foreign_programme_without_the_second_recogniser_is_listed_as_untranscribed(stand_ins):
    stand_ins.second.available = False
    result = transcribe(*FOREIGN_PROGRAMME)
    assert (result.text, len(result.untranscribed)) == (HARBOUR, 11)
