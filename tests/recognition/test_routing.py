import pytest

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn, Word
from asrun.recognition.parakeet.calibration import PARAKEET_CALIBRATION
from asrun.recognition.routing import Router

TURNS = [Turn(5 * number, 5 * number + 4, f"SPEAKER_0{number}") for number in range(5)]


@pytest.mark.parametrize(("english", "routed"), [(0, 5), (3, 1)])
def test_a_wordless_unclear_turn_is_routed_only_in_a_programme_that_is_mostly_foreign(english, routed):
    def identify(pieces):
        return {piece: {"la": 0.54, "lv": 0.40, "tr": 0.05} if piece.start > 19 else {"tr": 0.99} for piece in pieces}

    words = [Word(turn.start + n, turn.start + n + 1, " Yes") for turn in TURNS[:english] for n in range(4)]
    passages = Router(
        Timeline(TURNS), None, words, TURNS, PARAKEET_CALIBRATION.languages, PARAKEET_CALIBRATION.routing
    ).foreign(identify)
    assert {passage.language for passage in passages} == {"tr"}
    assert Timeline(passages) == Timeline(Span(turn.start, turn.end) for turn in TURNS[english:][:routed])


@pytest.mark.parametrize(
    ("english", "confidence", "is_routed"), [(0.5, 0.8, True), (0.5, 0.9, False), (0.95, 0.5, True), (0.95, 0.7, False)]
)
def test_in_a_foreign_programme_a_guess_is_routed_and_a_sentence_is_not(english, confidence, is_routed):
    def identify(pieces):
        return {piece: {"en": english, "ro": 1 - english} if piece.start > 19 else {"tr": 0.99} for piece in pieces}

    words = [Word(20 + n, 21 + n, " yes", confidence) for n in range(4)]
    passages = Router(
        Timeline(TURNS), None, words, TURNS, PARAKEET_CALIBRATION.languages, PARAKEET_CALIBRATION.routing
    ).foreign(identify)
    assert Timeline(passages).covers(22) == is_routed
