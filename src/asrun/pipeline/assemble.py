"""Pass 3: from the windows of one programme to its turns, sentences and stories."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Removal, Speaker, Transcript, Turn, Utterance, Word
from asrun.pipeline.checkpoints import SavedVoices
from asrun.pipeline.listen import Heard
from asrun.pipeline.survey import Survey
from asrun.recognition.sentences import split_sentences
from asrun.recognition.written_language import written_languages
from asrun.speakers.diarizer import Diarizer
from asrun.stories.anchor import find_anchor
from asrun.stories.finder import find_stories


def with_speakers(
    survey: Survey, heard: Sequence[Heard], words: Sequence[Word], diarizer: Diarizer | None
) -> Transcript:
    """All that is known without sentences."""
    speech = survey.segmentation.speech
    result = Transcript(
        duration=survey.span.end,
        speech=speech.spans,
        music=survey.plan.music,
        removal=_joined([removal for window in heard for removal in window.removals]),
    )
    if diarizer is None:
        return result
    voices = SavedVoices([(window.window, window.voices) for window in heard if window.voices])
    turns = diarizer.diarize(voices, speech, words) if voices else ()
    return replace(result, turns=turns, speakers=_speakers(turns))


def with_sentences(result: Transcript, words: Sequence[Word]) -> Transcript:
    turns = result.turns or ()
    sentences = list(_sentences(words, turns))
    languages = written_languages([sentence.text for sentence in sentences])
    segments = tuple(replace(s, language=language) for s, language in zip(sentences, languages, strict=True))
    stories = find_stories(segments, turns, result.music or (), result.duration)
    return replace(result, segments=segments, language=main_language(segments), stories=stories)


def main_language(segments: Iterable[Utterance]) -> str | None:
    seconds = _seconds_by((segment.language, segment) for segment in segments if segment.language)
    return max(seconds, key=seconds.__getitem__, default=None)


def _sentences(words: Sequence[Word], turns: Sequence[Turn]) -> Iterator[Utterance]:
    for speaker, said in groupby(words, lambda word: _speaker_of(word, turns)):
        for sentence in split_sentences(list(said)):
            yield Utterance(sentence[0].start, sentence[-1].end, tuple(sentence), speaker)


def _speaker_of(word: Word, turns: Sequence[Turn]) -> str | None:
    """Whoever's turn overlaps the word most, or lies nearest."""
    index = bisect_right(turns, word.middle, key=attrgetter("start"))
    near = turns[max(index - 2, 0) : index + 1]
    best = max(near, key=lambda turn: min(turn.end, word.end) - max(turn.start, word.start), default=None)
    return best.speaker if best else None


def _speakers(turns: Sequence[Turn]) -> tuple[Speaker, ...]:
    anchor = find_anchor(turns)
    talk = _seconds_by((turn.speaker, turn) for turn in turns)
    return tuple(Speaker(name, seconds, name == anchor) for name, seconds in talk.items())


def _seconds_by(spans: Iterable[tuple[str, Span]]) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for name, span in spans:
        seconds[name] = seconds.get(name, 0.0) + span.duration
    return seconds


def _joined(removals: Sequence[Removal]) -> tuple[Removal, ...]:
    """One record for each stretch, however many windows it ran through."""
    joined = [
        Removal(span.start, span.end, method, title)
        for (method, title), alike in groupby(removals, attrgetter("method", "title"))
        for span in Timeline(alike, bridging=0.01)
    ]
    return tuple(sorted(joined, key=attrgetter("start")))
