"""The sentences of an aligned result: the script's, and those that were said besides."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter, itemgetter

from asrun.alignment.script import Script
from asrun.core.spans import extent
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Utterance, Word
from asrun.formats.corrections.sentences import main_speaker, with_words
from asrun.formats.span_index import SpanIndex
from asrun.text.scripts import UNSPACED
from asrun.text.sentences import split_sentences

_FEWEST_WORDS, _FEWEST_UNSPACED = 3, 5
"""A shorter addition to a sentence of the script is taken for a slip of the reader's or the recogniser's."""
_LEAST_PROBABILITY = 0.8
"""Of the words of a shorter sentence that stands alone, such as "Thank you"."""
_NEAR = 30.0


@dataclass(frozen=True)
class Line:
    """A sentence of the script. Its speaker is the voice that says it."""

    sentence: Utterance
    label: str | None
    """The name that the script gave last."""
    is_labelled: bool
    """Whether that name opens this very paragraph."""


def scripted_lines(script: Script, words: Mapping[int, Word], recognised: Sequence[Utterance]) -> Iterator[Line]:
    """The timed words as sentences. None runs across a paragraph, a cue of another speaker or an ad-lib."""
    sentences, said = SpanIndex(recognised), SpanIndex(word for sentence in recognised for word in sentence.words)
    labels = list(_labels(script, words))

    def nearest(span: Span) -> Utterance:
        near = sentences.touching(span) or sentences.touching(span.padded(_NEAR)) or recognised
        return max(near, key=lambda one: (one.overlap(span), -abs(one.middle - span.middle)))

    lines: list[tuple[list[Word], str | None, tuple[str | None, bool]]] = []
    previous = -1
    for number, indices in groupby(words, script.phrase_of.__getitem__):
        own = [_with_marks(script, words, index) for index in indices]
        span = extent(own)
        voice = main_speaker(sentences.touching(span), span) or nearest(span).speaker
        opens = number < previous or any(phrase.opens for phrase in script.phrases[previous + 1 : number + 1])
        if not lines or opens or lines[-1][2] != labels[number] or (script.is_timed and lines[-1][1] != voice):
            lines.append(([], voice, labels[number]))
        lines[-1][0].extend(own)
        previous = number
    for own, _, label in lines:
        for sentence in (part for run in _between_ad_libs(own, said) for part in split_sentences(run)):
            span = extent(sentence)
            model = nearest(span)
            voice = main_speaker(sentences.touching(span), span) or model.speaker
            yield Line(Utterance(span.start, span.end, tuple(sentence), voice, model.language, model.channel), *label)


def unscripted_sentences(scripted: Sequence[Utterance], recognised: Sequence[Utterance]) -> Iterator[Utterance]:
    """What was recognised outside the scripted sentences, marked as such."""
    taken = {
        channel: Timeline(sentence.padded(0.01) for sentence in scripted if sentence.channel == channel)
        for channel in {sentence.channel for sentence in recognised}
    }
    for sentence in recognised:
        covered = (taken[sentence.channel].covers(word.middle) for word in sentence.words)
        for is_taken, run in groupby(zip(covered, sentence.words, strict=True), itemgetter(0)):
            words = [word for _, word in run]
            is_sure = len(words) == len(sentence.words) and min(w.probability for w in words) >= _LEAST_PROBABILITY
            if not is_taken and (is_sure or _is_ad_lib(words)):
                yield replace(with_words(sentence, words), unscripted=True)


def _labels(script: Script, words: Mapping[int, Word]) -> Iterator[tuple[str | None, bool]]:
    """For each phrase, the name last given, and whether it was given for that phrase's own paragraph or cue."""
    name, is_labelled, has_speech, block = None, False, False, None
    for phrase, indices in zip(script.phrases, script.ranges, strict=True):
        # A name on a line of its own is for the paragraph below it.
        if has_speech and (phrase.block != block or (phrase.opens and script.is_timed)):
            is_labelled = False
        if phrase.block != block and (given := script.blocks[phrase.block].speaker):
            name, is_labelled = given, True
        if phrase.kind == "label" and not any(index in words for index in indices):
            name, is_labelled, has_speech = phrase.name, bool(phrase.name), False
        has_speech, block = has_speech or phrase.kind == "speech", phrase.block
        yield name, is_labelled


def _with_marks(script: Script, words: Mapping[int, Word], index: int) -> Word:
    """A timed word, with the punctuation that follows an unspoken aside after it: "the agency (EMA), which"."""
    word, number = words[index], script.phrase_of[index]
    if index + 1 in words or index + 1 != script.ranges[number].stop or number + 1 == len(script.phrases):
        return word
    aside = script.phrases[number + 1]
    if aside.kind != "direction" or aside.opens or not word.word[-1].isalnum():
        return word
    return replace(word, word=word.word + aside.text[len(aside.text.rstrip(",.;:?!，。；：？！")) :])


def _between_ad_libs(words: Sequence[Word], said: SpanIndex[Word]) -> Iterator[Sequence[Word]]:
    first = 0
    for index in range(1, len(words)):
        if _is_ad_lib(said.centred_in(Span(words[index - 1].end, words[index].start))):
            yield words[first:index]
            first = index
    yield words[first:]


def _is_ad_lib(words: Sequence[Word]) -> bool:
    unspaced = len(UNSPACED.findall("".join(map(attrgetter("letters"), words))))
    return unspaced >= _FEWEST_UNSPACED if unspaced else len(words) >= _FEWEST_WORDS
