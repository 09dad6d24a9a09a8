import tracemalloc
from itertools import combinations, pairwise, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asrun.core.errors import OptionError
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.dsp.viterbi import best_path
from asrun.metrics.speakers import score_diarization
from asrun.speakers.calibration import HEAD_CALIBRATION
from asrun.speakers.clustering import Scorer, Segments
from asrun.speakers.embedder import unit
from asrun.speakers.grid import ChangeGrid, segment_starts
from asrun.speakers.neural import NeuralDiarizer
from asrun.speakers.options import SpeakerOptions
from asrun.speakers.overlap import exclusive
from tests.speakers.made_up import Show, voices


def diarize(show, words=(), speech=None, excerpts=None, **options):
    return NeuralDiarizer(SimpleNamespace(calibration=HEAD_CALIBRATION), SpeakerOptions(**options)).diarize(
        show, speech or show.speech, words, excerpts
    )


def count(turns):
    return len({turn.speaker for turn in turns})


def error(show, turns):
    score = score_diarization(show.turns, turns, collar=0.1)
    return (score.missed + score.false_alarm + score.confusion) / score.total


@given(st.integers(0, 1000))
def test_viterbi_is_as_good_as_trying_every_path(seed):
    random = np.random.default_rng(seed)
    scores, costs = random.normal(size=(5, 3)), random.uniform(0, 2, 5)

    def value(path):
        return scores[range(5), path].sum() - costs[1:] @ (np.diff(path) != 0)

    assert value(best_path(scores, costs)) == pytest.approx(max(map(value, product(range(3), repeat=5))))


@given(st.integers(0, 1000))
def test_the_segments_are_as_good_as_trying_every_cut(seed):
    random = np.random.default_rng(seed)
    cells = ChangeGrid(np.arange(7.0), random.normal(size=(6, 3)), np.ones(6), random.uniform(0.1, 2, 6))

    def value(starts):
        return np.linalg.norm(np.add.reduceat(cells.embeddings, starts), axis=1).sum() - cells.costs[starts].sum()

    every = ([0, *cuts] for number in range(6) for cuts in combinations(range(1, 6), number))
    assert value(segment_starts(cells)) == pytest.approx(max(map(value, every)))


@given(st.lists(st.tuples(st.integers(0, 5), st.floats(3, 25)), min_size=1, max_size=8))
def test_distinct_voices_are_found_and_numbered_as_they_appear(script):
    show = Show(script, voices(6))
    turns = diarize(show)
    assert error(show, turns) < 0.02
    labels = list(dict.fromkeys(turn.speaker for turn in turns))
    assert labels == [f"SPEAKER_{number:02d}" for number in range(len(set(show.speakers)))]
    assert all(one.end <= other.start for one, other in pairwise(turns))


def test_voices_that_all_share_a_studio_must_be_more_alike_to_be_one():
    def log_odds(others):
        cast = np.concatenate([voices(2, similarity=0.55), others])
        segments = Segments(30 * cast, np.full(len(cast), 8, np.float32))
        first, second, *_ = segments.statistics()
        return Scorer(segments, HEAD_CALIBRATION).log_odds(first, second[None])[0]

    assert log_odds(voices(12, similarity=0.55)[2:]) < 0 < log_odds(voices(14)[3:])


class Excerpts:
    """Gives a show's true voices for excerpts, and fixed overlaps."""

    def __init__(self, show, cast, overlaps=()):
        self.show, self.cast, self.known, self.asked = show, cast, Timeline(overlaps), []

    def embeddings(self, spans):
        self.asked += spans
        speakers = self.show.speakers[np.searchsorted(self.show.edges, [span.middle for span in spans]) - 1]
        return np.pad(self.cast[speakers], ((0, 0), (0, 2)))[:, None]

    def overlaps(self, spans):
        return self.known


def test_voices_that_blend_within_a_window_are_embedded_again_and_parted():
    show = Show([(0, 7), (1, 6)], voices(2, similarity=0.62))
    assert (count(diarize(show)), count(diarize(show, excerpts=Excerpts(show, voices(2))))) == (1, 2)


def test_plain_cases_are_not_embedded_again():
    show = Show([(0, 7), (1, 6)] * 9, voices(2))
    turns = diarize(show, excerpts=(excerpts := Excerpts(show, voices(2))))
    assert (excerpts.asked, {turn.unsure for turn in turns}) == ([], {None})


def test_a_voice_that_only_just_joins_a_speaker_is_marked_unsure():
    first, second, other = voices(3)
    cast = unit(np.stack([first, second, first + 1.4 * other]))
    turns = diarize(Show([(0, 9), (1, 9), (0, 9), (1, 9), (2, 4)], cast))
    assert [(turn.speaker[-1], turn.unsure) for turn in turns[2:]] == [("0", None), ("1", None), ("0", True)]


def test_an_interruption_gives_overlapping_turns():
    show = Show([(0, 10), (1, 10), (0, 10), (2, 60)], voices(3))
    turns = diarize(show, excerpts=Excerpts(show, voices(3), [Span(9, 10.1), Span(14, 15)]))
    found = [(round(turn.start), round(turn.end), turn.speaker[-1], turn.unsure) for turn in turns]
    assert found[:4] == [(0, 10, "0", None), (9, 20, "1", None), (14, 15, "0", True), (20, 30, "0", None)]


def test_each_word_of_an_overlap_has_one_speaker_and_sentences_stay_whole():
    said = "it is not so. Yes it is and you know"
    words = [Word(n, n + 0.9, f" {word}") for n, word in enumerate(said.split())]
    turns = [Turn(0, 5.5, "A"), Turn(2.5, 10, "B"), Turn(7, 8, "A", unsure=True)]
    assert exclusive(turns, words) == [Turn(0, 4, "A"), Turn(4, 10, "B")]


def test_a_moment_of_an_odd_voice_is_no_new_speaker():
    assert count(diarize(Show([(0, 9), (1, 0.75), (0, 9)], voices(2)))) == 1


@pytest.mark.parametrize(("asked", "expected"), [(1, 1), (2, 2), (6, 6), ("2-3", 3), ("5-9", 5), ("1-9", 4)])
def test_the_count_can_be_fixed_or_bounded(asked, expected):
    assert count(diarize(Show([(0, 30), (1, 30), (2, 30), (3, 30)], voices(4)), speakers=asked)) == expected


def test_too_low_a_count_gives_up_the_brief_guest_and_not_a_host():
    cast = np.concatenate([voices(2, similarity=0.5), voices(5)[4:]])
    show = Show([(0, 30), (1, 30), (2, 3), (0, 30), (1, 30)], cast)
    assert error(show, diarize(show, speakers=2)) < 0.03


def test_a_count_that_cannot_be_met_is_reported(caplog):
    assert count(diarize(Show([(0, 5)], voices(1)), speakers=3)) == 1
    assert "Only 1 of the 3" in caplog.text


@pytest.mark.parametrize("asked", [0, -1, "3-2", "two", "1-", "", 10_000, 2.5])
def test_an_impossible_count_is_refused(asked):
    with pytest.raises(OptionError, match="not a count"):
        SpeakerOptions(speakers=asked)


@given(st.floats(3, 36))
def test_changes_fall_between_words(change):
    words = [Word(start, start + 0.6, " word") for start in np.arange(0.1, 39, 0.7)]
    first, second = diarize(Show([(0, change), (1, 40 - change)], voices(2)), words)
    assert first.end == second.start == pytest.approx(change, abs=0.7)
    assert not any(word.start < first.end < word.end for word in words)


def test_turns_hold_only_speech():
    speech = Timeline([Span(1, 6), Span(6.3, 9), Span(12, 18)])
    turns = diarize(Show([(0, 10), (1, 10)], voices(2)), speech=speech)
    assert [(turn.start, turn.end) for turn in turns] == [(1, 9), (12, 18)]


def test_overlapping_windows_give_turns_that_do_not_overlap():
    show = Show([(0, 19), (1, 11)], voices(2))
    _, frames = Show([(0, 19), (1, 11)], voices(2), window=30)[0]
    turns = diarize([(Span(0, 20), frames[:250]), (Span(18, 30), frames[225:])], speech=show.speech)
    assert [turn.end for turn in turns] == pytest.approx([19, 30], abs=0.2)
    assert turns[1].start == turns[0].end


@pytest.mark.parametrize("frames", [0, 1, 3])
def test_a_sliver_of_silent_frames_does_no_harm(frames):
    turns = diarize([(Span(0, 0.2), np.zeros((frames, 130), np.float32))], speech=Timeline([Span(0, 0.2)]))
    assert len(turns) == min(frames, 1)


def test_a_long_show_keeps_its_speakers_in_little_memory():
    show = Show([(number * 7 % 30, 6.5) for number in range(1100)], voices(30))
    tracemalloc.start()
    turns = diarize(show)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count(turns) == 30
    assert peak < 8e6, "two hours of frames alone would take 47 MB"
