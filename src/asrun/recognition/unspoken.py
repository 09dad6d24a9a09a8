"""What was taken for speech but was not: a song's edge, a crowd, a voice-like instrument.

It takes both the segmenter and the recogniser to be unsure. Either alone is often unsure of real speech under music.
"""

from collections.abc import Sequence
from statistics import fmean

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.recognition.sentences import confidence, split_sentences
from asrun.recognition.windows import Pauses

_UNSURE = ((0.65, 0.7), (0.35, 0.85))
"""Bounds on the probability of speech and on that of the words: the lower the one, the higher the other may be."""
_SURELY_SPEECH = _UNSURE[0][0]
_CLEARLY_SPEECH = 0.8
_MOST_LETTERS_A_SECOND = 22
_STOCK_WORDS = 3


def unspoken(speech: Timeline, words: Sequence[Word], sound: Pauses) -> Timeline:
    """The parts of one window's `speech` that neither sound spoken nor have clear words."""
    # A stock phrase is sure of its ending whatever was heard, so one that stands alone is judged by its weakest word.
    sureness = confidence if len(words) > _STOCK_WORDS else _weakest
    unclear = [
        Span(sentence[0].start, sentence[-1].end)
        for sentence in split_sentences(words)
        if any(
            fmean(map(sound.confidence, sentence)) < spoken and sureness(sentence) < clear for spoken, clear in _UNSURE
        )
    ]
    written = Timeline(words) - Timeline(unclear)
    wordless = [span for span in speech if not written.within(span) and sound.confidence(span) < _SURELY_SPEECH]
    invented = [
        span.padded(0.2)
        for span in speech
        if sound.confidence(span) < _CLEARLY_SPEECH
        and _crammed([w for w in words if written.within(span.padded(0.2)).covers(w.middle)])
    ]
    return Timeline(unclear + wordless + invented)


def _weakest(words: Sequence[Word]) -> float:
    return min(word.probability for word in words)


def _crammed(words: Sequence[Word]) -> bool:
    """A stock phrase that a recogniser invents comes out faster than anyone could say it."""
    letters = sum(len(word.letters) for word in words)
    return len(words) > 2 and letters > _MOST_LETTERS_A_SECOND * (words[-1].end - words[0].start)
