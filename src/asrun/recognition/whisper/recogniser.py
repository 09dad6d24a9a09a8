"""Whisper as a recogniser that neither loops nor hallucinates."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from rapidfuzz import fuzz, process

from asrun.core.audio import Audio, Floats
from asrun.core.errors import OptionError
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Word
from asrun.recognition.languages import NAMES, spoken
from asrun.recognition.recogniser import Hypothesis
from asrun.recognition.splice import recognise_spliced
from asrun.recognition.vocabulary import Vocabulary
from asrun.recognition.whisper.calibration import WHISPER_CALIBRATION
from asrun.recognition.whisper.model import Search, Whisper
from asrun.recognition.whisper.scripts import OPENINGS, written
from asrun.recognition.windows import in_order
from asrun.text.folding import folded

_MOST_TOKENS = 448
_MOST_TOKENS_A_SECOND = 25
_MOST_HINTS = 15
_NEAR_SPELLING = 70
_SHORTEST_STRETCH, _MARGIN = 1.5, 0.2
_LONGEST_WORD = 1.5


@dataclass(frozen=True)
class _Decoding:
    tokens: list[int]
    text: str
    looping: bool
    hallucinated: bool


class WhisperRecogniser:
    calibration = WHISPER_CALIBRATION

    def __init__(self, whisper: Whisper, vocabulary: Vocabulary) -> None:
        self._whisper, self._vocabulary = whisper, vocabulary

    def recognise(self, audio: Audio, speech: Timeline, language: str | None = None) -> Hypothesis:
        speech = speech.within(audio.span)
        if not speech or not audio.samples.any():
            return Hypothesis(language=language)
        if language and spoken(language) not in self._whisper.languages:
            raise OptionError(f"this Whisper model does not know {NAMES[spoken(language)]}; leave out --model")
        encoded = self._whisper.encode(audio.samples)
        if language is None:
            probabilities = self._whisper.languages_in(encoded)
            language = max(probabilities, key=probabilities.__getitem__)
        words = self._words(encoded, audio.span, speech, language)
        if _skipped(speech, words):
            again = self._words(encoded, audio.span, speech, language, timed=True)
            words = min(words, again, key=lambda found: _wordless(speech, found).duration)
        if lost := _skipped(speech, words):
            parts = [audio.read(span) for span in lost.padded(_MARGIN)]
            words += recognise_spliced(parts, lost, partial(self.recognise, language=language)).words
        return Hypothesis(tuple(in_order(words)), language)

    def _words(self, encoded: Floats, window: Span, speech: Timeline, language: str, timed: bool = False) -> list[Word]:
        """The words in one window. With `timed`, Whisper writes timestamps, and is less apt to skip a sentence."""
        model = self._whisper.model
        tokenizer = Tokenizer(model.hf_tokenizer, model.model.is_multilingual, "transcribe", spoken(language))
        entries, opening = list(self._vocabulary.spellings.values()), OPENINGS.get(language, "")
        hints = entries if len(entries) <= _MOST_HINTS else []
        decode = partial(self._decode, encoded, tokenizer, window, timed)
        decoded = decode(hints, opening)
        if entries and not hints and (hints := self._entries_like(decoded.text)):
            decoded = decode(hints, opening)
        if decoded.looping or decoded.hallucinated or not decoded.tokens or decoded.text.strip() in opening:
            decoded = decode([], "", beam_size=5, repetition_penalty=1.15)
        if decoded.looping:
            decoded = decode([], "", no_repeat_ngram_size=4)
        if decoded.hallucinated or not decoded.tokens:
            return []
        aligned = self._whisper.aligned(encoded, tokenizer, decoded.tokens, window.duration)
        pieces = [
            Word(window.start + float(p["start"]), window.start + float(p["end"]), p["word"], float(p["probability"]))
            for p in aligned
        ]
        return [_in_speech(word, speech).clipped(window) for word in written(pieces, language)]

    def _decode(
        self,
        encoded: Floats,
        tokenizer: Tokenizer,
        window: Span,
        timed: bool,
        hints: Sequence[str],
        opening: str,
        **search: Any,
    ) -> _Decoding:
        model = self._whisper.model
        before = " ".join(filter(None, [", ".join(hints) + "." if hints else "", opening]))
        prompt = model.get_prompt(tokenizer, [], without_timestamps=not timed, hotwords=before)
        # CTranslate2 stops at half of this many new tokens.
        longest = min(len(prompt) + 2 * round(10 + window.duration * _MOST_TOKENS_A_SECOND), _MOST_TOKENS)
        suppressed = tuple(get_suppressed_tokens(tokenizer, [-1]))
        result = self._whisper.decode(encoded, Search(tuple(prompt), suppressed, longest, **search))
        tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
        text = tokenizer.decode(tokens)
        raw, limits = text.encode(), self.calibration
        looping = len(raw) / len(zlib.compress(raw)) > (
            limits.looping if len(raw) < 1.5 * len(text) else limits.looping_wide
        )
        hallucinated = result.scores[0] < limits.guessing and result.no_speech_prob > limits.no_speech
        return _Decoding(tokens, text, looping, hallucinated)

    def _entries_like(self, text: str) -> list[str]:
        """The entries that resemble `text`. A long list would not fit the prompt."""
        spellings = self._vocabulary.spellings
        near = process.extract(
            folded(text), list(spellings), scorer=fuzz.partial_ratio, score_cutoff=_NEAR_SPELLING, limit=_MOST_HINTS
        )
        return [spellings[key] for key, _, _ in near]


def _wordless(speech: Timeline, words: Sequence[Word]) -> Timeline:
    return (speech - Timeline(words).padded(_MARGIN)).at_least(_SHORTEST_STRETCH)


def _skipped(speech: Timeline, words: Sequence[Word]) -> Timeline:
    """Whisper may start late, skip a sentence or stop early, most often at a change of voice."""
    lost = _wordless(speech, words)
    return lost if words and WHISPER_CALIBRATION.shortest_loss <= lost.duration < speech.duration - 1 else Timeline()


def _in_speech(word: Word, speech: Timeline) -> Word:
    """Alignment gives each pause to the word that follows it; take it back."""
    word = word.clipped(Span(word.end - _LONGEST_WORD, word.end))
    parts = speech.within(word).spans
    return word.clipped(max(parts, key=lambda part: part.duration)) if parts else word
