import unicodedata
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrun.core.time import Timeline
from asrun.formats.options import ExportOptions
from asrun.formats.subtitles.cues import make_cues, reading_speed_note
from asrun.formats.subtitles.styles import STYLES
from tests.formats.samples import BULLETIN, exported, sentence, spoken, transcripts

LONG = (
    "The council has agreed to spend more on the sea wall after the storms of last winter, although the leader of"
    " the opposition, Margaret Okafor, said that the money would have been better spent on homes for people who"
    " lost theirs."
)


def cues_of(transcript, **options):
    return make_cues(transcript, ExportOptions(**options), Fraction(25))


def lines_of(cues):
    return [line for cue in cues for line in cue.lines]


def letters(text):
    return "".join(text.split())


def full_widths(line):
    return sum(1 if unicodedata.east_asian_width(character) in "WF" else 0.5 for character in line)


@pytest.mark.parametrize("style", STYLES)
@given(transcripts(), st.none() | st.integers(4, 60), st.none() | st.integers(1, 4))
def test_no_word_is_lost_and_no_cue_overlaps_or_overflows(style, transcript, width, count):
    cues = cues_of(transcript, style=style, max_line_width=width, max_line_count=count)
    for speaker in "ABCDE":
        said = letters("".join(segment.text for segment in transcript.segments if segment.speaker == speaker))
        shown = letters("".join(lines_of(cue for cue in cues if cue.speaker == speaker))).replace(f"{speaker}:", "")
        assert Counter(shown) == Counter(said)
        talk = [segment for segment in transcript.segments if segment.speaker == speaker]
        if all(one.end <= other.start for one, other in pairwise(talk)):
            assert shown == said
    for cue in cues:
        assert cue.start >= 0
        assert STYLES[style].shortest <= cue.end - cue.start <= 7000
        assert 1 <= len(cue.lines) <= (count or 2)
        for line in cue.lines:
            assert line == line.strip() != ""
            is_latin = full_widths(line) * 2 == len(line)
            size = (
                len(line)
                if is_latin and not any(map("東京のニュースっ한글".__contains__, transcript.text))
                else full_widths(line)
            )
            assert size <= (width or STYLES[style].width)
    for gap in (after.start - before.end for before, after in pairwise(cues)):
        assert {"general": gap >= 0, "bbc": gap == 0 or gap >= 1500, "netflix": gap == 80 or gap >= 500}[style]


@pytest.mark.parametrize("style", STYLES)
def test_a_forty_word_sentence_breaks_by_sense(style):
    transcript = spoken(sentence(LONG, 1))
    cues = cues_of(transcript, style=style)
    assert " ".join(lines_of(cues)) == LONG
    assert not {line.split()[-1] for line in lines_of(cues)} & {"the", "of", "to", "has", "have", "would", "Margaret"}
    assert any(line.endswith("winter,") for line in lines_of(cues))
    assert not any(cue.missing_time for cue in cues)
    assert {cue.start for cue in cues} <= {round(1000 * word.start) for word in transcript.words}
    assert 0 <= cues[-1].end - 1000 * transcript.words[-1].end <= 500


@pytest.mark.parametrize(
    ("language", "text", "limit"),
    [
        ("ja", "今日、東京で「新しいニュース」が発表され、ちょっとした騒ぎになりました。", 13),
        ("zh", "今天上午，市政府宣布了（新的）交通计划，预计明年开始施工，并在三年内完成全部工程。", 16),
    ],
)
def test_east_asian_lines(language, text, limit):
    pieces = [*text * 2, " Maria", " Schmidt", *text * 2]
    lines = lines_of(cues_of(spoken(sentence(pieces, 0, pace=0.3), language=language), style="netflix"))
    assert len(pieces) > 120
    assert letters("".join(lines)) == letters("".join(pieces))
    assert max(map(full_widths if language == "ja" else len, lines)) <= limit
    assert not {line[0] for line in lines} & set("、。，」）ょっュー")
    assert not {line[-1] for line in lines} & set("「（")
    assert any("Maria Schmidt" in line for line in lines)
    assert sum(line.count(" ") for line in lines) <= 2


def test_korean_breaks_at_its_spaces():
    text = "오늘 서울에서 새로운 교통 계획이 발표되었고 내년부터 공사가 시작될 예정입니다."
    lines = lines_of(cues_of(spoken(sentence(text, 0), language="ko")))
    assert " ".join(lines) == text
    assert max(map(full_widths, lines)) <= 16


def test_brief_sentences_share_a_cue_unless_the_speaker_changes():
    cues = cues_of(spoken(sentence("Yes.", 0, "A"), sentence("Quite so.", 0.4, "A"), sentence("No.", 1.3, "B")))
    assert [(cue.lines, cue.speaker) for cue in cues] == [(("Yes. Quite so.",), "A"), (("No.",), "B")]


def test_a_brief_sentence_does_not_trail_the_end_of_a_long_one():
    long = sentence(LONG, 0)
    assert cues_of(spoken(long, sentence("Good evening.", long.end + 0.4)))[-1].lines == ("Good evening.",)


def test_a_cue_does_not_hang_over_a_long_pause():
    first, second = sentence("And the winner is", 0), sentence("Norway.", 5)
    cues = cues_of(spoken(replace(first, end=second.end, words=first.words + second.words)))
    assert [(cue.lines, cue.start) for cue in cues] == [(("And the winner is",), 0), (("Norway.",), 5000)]


@pytest.mark.parametrize(
    ("style", "pause", "times"),
    [
        ("netflix", 0.3, [(0, 1420), (1500, 3000)]),
        ("netflix", 0.8, [(0, 1920), (2000, 3500)]),
        ("netflix", 2.0, [(0, 1700), (3200, 4700)]),
        ("bbc", 1.4, [(0, 2600), (2600, 4100)]),
        ("bbc", 1.6, [(0, 2700), (2700, 4300)]),
        ("bbc", 2.5, [(0, 1640), (3700, 5200)]),
    ],
)
def test_a_short_blank_is_closed(style, pause, times):
    first, second = (
        sentence("Extraordinarily unsatisfactory agreements", 0, "A"),
        sentence("So it is.", 1.2 + pause, "B"),
    )
    assert [(cue.start, cue.end) for cue in cues_of(spoken(first, second), style=style)] == times


def test_fast_speech_is_reported_and_kept():
    cues = cues_of(spoken(sentence(LONG, 61, pace=0.15)), style="netflix")
    assert " ".join(lines_of(cues)) == LONG
    assert all(cue.missing_time for cue in cues)
    assert "at 00:01:01, " in next(reading_speed_note(cues, "netflix"))


@pytest.mark.parametrize(
    ("style", "label"),
    [("general", "[Music: Evening theme]"), ("bbc", "MUSIC: Evening theme"), ("netflix", '["Evening theme" playing]')],
)
def test_only_long_music_without_speech_is_labelled(style, label):
    labels = [cue for cue in cues_of(BULLETIN, style=style) if not cue.speaker]
    assert [cue.lines for cue in labels] == [(label,)]
    assert not Timeline(BULLETIN.segments) & Timeline([replace(BULLETIN.music[0], end=labels[0].end / 1000)])


def test_bbc_colours_stay_with_a_person_and_a_shared_one_brings_a_name():
    order = "ABCDEACEBDA"  # Five people who have each followed every other cannot all differ.
    cues = cues_of(spoken(*(sentence("So it is.", 2 * n, name) for n, name in enumerate(order))), style="bbc")
    assert len({(cue.speaker, cue.colour) for cue in cues}) == 5
    assert cues[0].colour == "white"
    named = [after.lines[0].startswith(f"{after.speaker}: ") for after in cues[1:]]
    assert named == [before.colour == after.colour for before, after in pairwise(cues)]
    assert sum(named) == 1


def test_names_on_request():
    text = " ".join(lines_of(cues_of(BULLETIN, speaker_names=True)))
    assert text.count("Anna Reyes: ") == 2
    assert "SPEAKER_01: We expect" in text


@pytest.mark.parametrize(
    "name", ["East Timor's", "Ursula von der Leyen", "John F. Kennedy", "New York", "U.S. Senate", "Bashar al-Assad"]
)
def test_no_name_is_parted_wherever_it_falls(name):
    words = "officials spoke yesterday evening while reporters waited outside hoping somebody would answer".split()  # noqa: SIM905
    for style in STYLES:
        for place in range(len(words)):
            said = sentence(" ".join([*words[:place], name, *words[place:]]), 0, pace=0.5)
            assert any(name in line for line in lines_of(cues_of(spoken(said), style=style)))


def test_a_brief_cue_starts_early_before_it_delays_the_next():
    exchange = spoken(sentence("Yes.", 5, "A", pace=0.2), sentence("So it is, I think.", 5.2, "B"))
    assert [cue.start for cue in cues_of(exchange)] == [4500, 5200]
    assert [cue.start for cue in cues_of(exchange, style="netflix")] == [4500, 4500 + 834 + 80]


def test_a_name_that_is_longer_than_a_line_is_parted_after_the_office():
    said = sentence("Australian Deputy Prime Minister Margaret Anne Okafor", 0)
    assert lines_of(cues_of(spoken(said))) == ["Australian Deputy Prime Minister", "Margaret Anne Okafor"]


@pytest.mark.parametrize("width", [12, 16, 20, 25])
def test_no_line_opens_with_a_dash_that_would_pass_for_a_new_speaker(width):
    text = exported(
        spoken(sentence("The bridge – so we hear – will close - or so they say.", 1)), "srt", max_line_width=width
    )
    assert not [line for line in text.splitlines() if line.startswith(("-", "–"))]
