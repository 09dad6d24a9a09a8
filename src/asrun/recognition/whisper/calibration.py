"""Whisper's languages, frame rate and thresholds, which all its sizes share."""

from dataclasses import dataclass

from asrun.recognition.calibration import Calibration
from asrun.recognition.languages import NAMES


@dataclass(frozen=True, kw_only=True)
class WhisperCalibration(Calibration):
    looping: float
    """Text that compresses by more than this ratio repeats itself."""
    looping_wide: float
    """The same for scripts of several bytes to a letter, which compress better."""
    guessing: float
    """The mean log probability of a token below which the text is a guess."""
    no_speech: float
    """The probability of no speech above which a guess is a hallucination."""
    shortest_loss: float
    """Seconds of wordless speech in a window for which it is decoded again."""


WHISPER_CALIBRATION = WhisperCalibration(
    # The published models'. A window stays just under their 30 s.
    languages=tuple(NAMES),
    frame_seconds=0.02,
    window_seconds=29.5,
    pads=True,
    # Each takes about 70 MB, and more gain little.
    batch=8,
    # From Radford et al. (2022).
    looping=2.4,
    guessing=-1.0,
    no_speech=0.6,
    # Set by hand, with no recorded sweep.
    looping_wide=3.2,
    shortest_loss=2.5,
    # Parakeet's. They have not been measured for Whisper.
    hallucination_bounds=((0.65, 0.7), (0.35, 0.85)),
)
