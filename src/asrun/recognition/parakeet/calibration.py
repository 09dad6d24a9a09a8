"""Parakeet TDT 0.6B v3's languages, frame rate and thresholds."""

from dataclasses import dataclass

from asrun.models.parakeet.layout import FRAME_SECONDS
from asrun.recognition.calibration import Calibration, ConfidenceThreshold, RoutingThresholds


@dataclass(frozen=True, kw_only=True)
class ParakeetCalibration(Calibration):
    """The probabilities are means over the words that are found when wordless speech is decoded again."""

    convincing: float
    """No further attempt is made, and even one or two words are kept."""
    plausible: float
    """Three words or more are kept."""
    garbled: float
    """Below this the speech is drowned or foreign, and only a sample of it is encoded again."""
    shortest_loss: float
    """Seconds of wordless speech that are decoded again."""
    shortest_to_encode: float
    """Seconds of wordless speech that are also encoded again."""
    opening_seconds: float
    """How far into a wordless stretch its first word may begin."""


PARAKEET_CALIBRATION = ParakeetCalibration(
    # The published model's.
    languages=(
        *("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "fi", "et", "hu", "pl"),
        *("cs", "sk", "sl", "hr", "ro", "lv", "lt", "mt", "el", "ru", "uk", "bg"),
    ),
    frame_seconds=FRAME_SECONDS,
    pads=False,
    drifts=True,
    # Chosen on 50 minutes of the real recordings. Context before a window, unlike after it, did harm.
    window_seconds=30.0,
    lookahead=1.8,
    # Set by hand, with no recorded sweep. tests/pipeline/test_no_lost_speech.py checks them on spliced read speech.
    hallucination_bounds=((0.65, 0.7), (0.35, 0.85)),
    convincing=0.8,
    plausible=0.55,
    garbled=0.42,
    shortest_loss=0.7,
    shortest_to_encode=1.5,
    opening_seconds=1.4,
    # Set by hand, with no recorded sweep. benchmarks/languages.py checks them on FLEURS and AISHELL-1. The closer look
    # is stricter because Parakeet can be fairly sure of a few foreign words, above all in a sister language.
    routing=RoutingThresholds(
        first_look=ConfidenceThreshold(confidence=0.86, words=1, seconds=1.0),
        closer_look=ConfidenceThreshold(confidence=0.95, words=4, seconds=0.3),
        unintelligible=ConfidenceThreshold(confidence=0.6, words=1, seconds=4.0),
        plainly_foreign=0.05,
    ),
)
