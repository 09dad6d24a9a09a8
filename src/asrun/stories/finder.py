"""Split a programme into stories, and give each a title."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise
from operator import attrgetter

from asrun.core.transcript import Music, Story, Turn, Utterance
from asrun.stories.cues import LONGEST_GAP, weigh_cues
from asrun.stories.titles import choose_title, term_weights
from asrun.stories.topics import find_starts
from asrun.stories.wording import language_for

_LONGEST_GREETING = 10.0


def find_stories(
    segments: Sequence[Utterance], turns: Sequence[Turn], music: Sequence[Music], duration: float
) -> tuple[Story, ...]:
    """Stories in order, holding every segment but a brief greeting. `turns` and `music` may be empty.

    Each starts with its first word, and runs to the next story, or to `duration`, unless a long gap comes first.
    """
    sentences = sorted(
        (segment for segment in segments if any(map(str.isalnum, segment.text))), key=attrgetter("start")
    )
    if not sentences:
        return ()
    languages = [language_for(sentence.language) for sentence in sentences]
    terms = [language.terms(sentence.text) for sentence, language in zip(sentences, languages, strict=True)]
    starts = find_starts(sentences, terms, weigh_cues(sentences, languages, turns, music))
    if len(starts) > 1 and _is_greeting(sentences[: starts[1]]):
        del starts[0]
    parts = [slice(*edges) for edges in pairwise([*starts, len(sentences)])]
    weights = term_weights([Counter(chain.from_iterable(terms[part])) for part in parts])
    stories = []
    for part, own_weights in zip(parts, weights, strict=True):
        last_word = max(sentence.end for sentence in sentences[part])
        limit = sentences[part.stop].start if part.stop < len(sentences) else max(duration, last_word)
        end = limit if limit - last_word <= LONGEST_GAP else last_word
        stories.append(
            Story(sentences[part.start].start, end, choose_title(sentences[part], languages[part], own_weights))
        )
    return tuple(stories)


def _is_greeting(sentences: Sequence[Utterance]) -> bool:
    brief = sentences[-1].end - sentences[0].start < _LONGEST_GREETING
    return brief and any(language_for(sentence.language).find("greets", sentence.text) for sentence in sentences)
