"""The titles and keywords of stories, as they follow from corrected sentences."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from asrun.core.corrections import Correction
from asrun.core.time import Span
from asrun.core.transcript import Story, Transcript, Utterance
from asrun.formats.span_index import SpanIndex
from asrun.formats.tokens import diff, tokens_of
from asrun.text.folding import folded
from asrun.text.scripts import UNSPACED

_TITLE_WIDTH = 90
_SHORTEST_TITLE = 20
_STOPS = ",.;:!…，。；：！、—– "


def quoting_stories(transcript: Transcript) -> set[Span]:
    """The spans of the stories whose titles are taken from their sentences."""
    sentences = SpanIndex(transcript.segments or ())
    return {
        Span(story.start, story.end)
        for story in transcript.stories or ()
        if _is_quotation(story.title, (sentence.text for sentence in sentences.touching(story)))
    }


def updated_stories(
    stories: Iterable[Story],
    sentences: SpanIndex[Utterance],
    changed: SpanIndex[Span],
    records: Iterable[Correction],
    quoting: Collection[Span],
) -> Iterator[Story]:
    """The stories, with quoted titles and keywords corrected. One with no sentence and no typed title is dropped."""
    typed = {record.span for record in records if record.of == "story" and not record.unapplied}
    for story in stories:
        span = Span(story.start, story.end)
        if not changed.touching(story):
            yield story
        elif (own := [sentence for sentence in sentences.centred_in(story) if sentence.text]) or span in typed:
            titled = _requoted(story, own) if span in quoting and span not in typed else story
            yield replace(titled, keywords=story.keywords and _still_said(story.keywords, own))


def _still_said(keywords: Iterable[str], sentences: Sequence[Utterance]) -> tuple[str, ...]:
    text = folded(f" {' '.join(sentence.text for sentence in sentences)} ")
    return tuple(one for one in keywords if folded(one if UNSPACED.search(one) else f" {one} ") in text)


def _is_quotation(title: str, texts: Iterable[str]) -> bool:
    """Whether a title is a phrase of one of the texts, as those that asrun chooses are."""
    phrase = title.rstrip("…").casefold()
    return bool(phrase) and any(phrase in text.casefold() for text in texts)


def _requoted(story: Story, sentences: Sequence[Utterance]) -> Story:
    """A story whose title quotes its corrected sentences: the same phrase as it now reads, or else their opening."""
    texts = [sentence.text for sentence in sentences]
    phrase = story.title.rstrip("…")
    quotation = re.compile(rf"(?<![a-z])(?i:{re.escape(phrase[:1])}){re.escape(phrase[1:])}(?![a-z])")
    if any(map(quotation.search, texts)):
        return story
    old = tokens_of(story.title)
    matches, title = max((_like_phrase(old, text) for text in texts), key=lambda found: found[0])
    if 2 * matches <= len(old):
        title = next((text for text in texts if len(text) >= _SHORTEST_TITLE), texts[0])
    title = title.strip(_STOPS)
    if len(title) > _TITLE_WIDTH:
        clause = re.match(rf".{{{_SHORTEST_TITLE},{_TITLE_WIDTH}}}(?=[,;:] |[，；：、])", title)
        title = clause[0] if clause else re.sub(r" \S*$", "", title[: _TITLE_WIDTH - 1]) + "…"
    return replace(story, title=title[:1].upper() + title[1:])


def _like_phrase(phrase: Sequence[str], text: str) -> tuple[int, str]:
    """The phrase of a text that is most like the given tokens, after the number of them that it has."""
    tokens = tokens_of(text)
    equal = [run for run in diff(phrase, tokens) if run.tag == "equal"]
    if not equal:
        return 0, ""
    first, stop = max(equal[0].new.start - equal[0].old.start, 0), equal[-1].new.stop + len(phrase) - equal[-1].old.stop
    is_cut = stop < len(tokens) and tokens[stop - 1][-1] not in _STOPS
    # A clause that has grown by a word or two is quoted to its end.
    ends = [end for end in range(stop, min(stop + 3, len(tokens) + 1)) if tokens[end - 1][-1] in _STOPS]
    return sum(len(run.old) for run in equal), "".join(tokens[first : ends[0] if is_cut and ends else stop])
