"""The figures that belong to one recogniser, and that another would need measured afresh."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ConfidenceThreshold:
    """A sentence is trusted at this mean probability and length. Other speech is in doubt if it lasts `seconds`."""

    confidence: float
    words: int
    seconds: float


@dataclass(frozen=True, kw_only=True)
class RoutingThresholds:
    """How a recogniser's confidence shows speech in a language that it lacks."""

    first_look: ConfidenceThreshold
    """What is sent to the language identifier."""
    closer_look: ConfidenceThreshold
    """What is sent once a foreign language is established."""
    unintelligible: ConfidenceThreshold
    """What is left untranscribed when there is no identifier, and in a foreign programme is foreign too."""
    plainly_foreign: float
    """In a foreign programme, speech is passed over if the identifier finds its own languages less likely than this."""


@dataclass(frozen=True, kw_only=True)
class Calibration:
    languages: tuple[str, ...]
    """The codes of those that it writes. Empty where each model states its own."""
    frame_seconds: float
    """The step of its word times."""
    window_seconds: float
    """The length of window that suits it best. Unless it pads, it takes up to 3.5 s more."""
    lookahead: float = 0.0
    """Seconds of the next window that it needs in order to tell whether a sentence ends at the cut."""
    pads: bool
    """Whether it takes as long over one sentence as over a whole window."""
    batch: int = 1
    """Above 1, it batches this many windows from as many threads, and shares the cores among them itself."""
    hallucination_bounds: tuple[tuple[float, float], ...]
    """A sentence is dropped if the probabilities of speech and of its words are both under one of these pairs."""
    drifts: bool = False
    """Whether it cannot be told a language, and so may stray into English."""
    routing: RoutingThresholds | None = None
    """None if no other recogniser takes over from it."""
