"""The segments of a result file, and which written sentence each one was."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from asrun.core.errors import InputError
from asrun.core.time import Span
from asrun.core.transcript import Utterance
from asrun.formats.hand_edits.baseline import Sentence, checksum, sentence_of
from asrun.text.scripts import UNSPACED


@dataclass(frozen=True)
class Segment(Span):
    """A segment as the file has it."""

    sentence: Utterance
    summary: Sentence
    text: str
    """What the user means it to say: its text or its words, whichever was changed."""


def read_segment(sentence: Utterance, entry: Mapping[str, Any], place: str) -> Segment:
    """A parsed sentence and its entry in the file, as a segment. Raises if its text and its words were both changed."""
    spoken, check = sentence.text, entry.get("check")
    text = entry.get("text", spoken)
    if not isinstance(text, str):
        raise InputError(f"{place}.text: input should be a valid string; correct it there")
    if text.strip() == spoken:
        text = spoken
    elif sentence.words and checksum(text) == check:
        sentence = _with_spaces_restored(sentence, text)
        text = sentence.text
    elif sentence.words and checksum(spoken) != check and without_spaces(text) != without_spaces(spoken):
        raise InputError(f"{place}: its text and its words differ; make them agree, or delete the one that is wrong")
    summary = sentence_of(sentence, check if isinstance(check, str) else None)
    return Segment(sentence.start, sentence.end, sentence, summary, text.strip())


def _with_spaces_restored(sentence: Utterance, written: str) -> Utterance:
    """The sentence with a space before each word that was retyped without one, where the `written` text had it."""
    if len(tokens := written.split()) != len(sentence.words):
        return sentence
    words = (
        replace(word, word=f" {word.word}")
        if word.word[:1].isalnum() and word.word != token and not UNSPACED.match(word.word)
        else word
        for word, token in zip(sentence.words, tokens, strict=True)
    )
    return replace(sentence, words=tuple(words))


def matched(
    written: Sequence[Sentence], segments: Sequence[Segment]
) -> tuple[list[tuple[Sentence, Segment]], list[Sentence], list[Segment]]:
    """Each segment with the sentence that it was; the sentences that are gone; and the segments that are new."""
    keys: tuple[Callable[[Sentence], Hashable], ...] = (
        lambda one: one,
        lambda one: (one.start, one.end, one.channel, one.check),
        lambda one: (one.start, one.check),
        lambda one: (one.timing, one.check),
        lambda one: (one.start, one.end, one.channel),
        lambda one: one.check,
    )
    sources: dict[int, int] = {}
    for key in keys:
        used = set(sources.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for number, was in enumerate(written):
            if number not in used:
                free[key(was)].append(number)
        # Of a segment and its copy, the one that still has its text is the original.
        left = (number for number in range(len(segments)) if number not in sources)
        for number in sorted(left, key=lambda n: checksum(segments[n].text) != segments[n].summary.check):
            if candidates := free.get(key(segments[number].summary)):
                sources[number] = candidates.popleft()
    used = set(sources.values())
    return (
        [(written[sources[number]], segments[number]) for number in sorted(sources)],
        [was for number, was in enumerate(written) if number not in used],
        [segment for number, segment in enumerate(segments) if number not in sources],
    )


def without_spaces(text: str) -> str:
    return "".join(text.split())
