"""Sentences that Parakeet wrote in English although another of its languages was spoken.

It cannot be told a language, but it keeps to the one that a window starts in. So such a sentence is heard again just
after one that it got right. Real English stays English.
"""

from collections.abc import Callable, Sequence

from asrun.core.audio import Audio
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.recognition.sentences import confidence, split_sentences
from asrun.recognition.splice import Splice
from asrun.recognition.written_language import LANGUAGES, evidence

_LONGEST_PRIMER = 8.0
_CLEAR_LEAD = 2
_PLAUSIBLE = 0.6


def drifted(words: Sequence[Word], language: str) -> dict[Span, Span]:
    """Each sentence that reads as English, with a stretch that is surely in `language`."""
    primers, strays = [], []
    for sentence in split_sentences(words):
        span, lead = Span(sentence[0].start, sentence[-1].end), _lead_over_english(sentence, language)
        if lead >= _CLEAR_LEAD and confidence(sentence) >= 0.9:
            primers.append(span.within(Span(span.end - _LONGEST_PRIMER, span.end)))
        elif lead <= -1:
            strays.append(span)
    return {stray: min(primers, key=lambda primer: abs(primer.start - stray.start)) for stray in strays if primers}


def redone(
    stray: Audio, primer: Audio, language: str, recognise: Callable[[Audio, Timeline], Sequence[Word]]
) -> list[Word]:
    """The stray sentence in `language`; nothing if it still reads as English."""
    splice = Splice([primer, stray])
    heard = map(splice.back, recognise(splice.audio, Timeline([splice.audio.span])))
    words = [word for word in heard if stray.span.start <= word.middle <= stray.span.end]
    return words if _lead_over_english(words, language) > 0 and confidence(words) >= _PLAUSIBLE else []


def _lead_over_english(words: Sequence[Word], language: str) -> float:
    votes = evidence("".join(word.word for word in words))
    return float(votes[LANGUAGES.index(language)] - votes[LANGUAGES.index("en")])
