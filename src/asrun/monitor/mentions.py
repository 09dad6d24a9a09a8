"""Finding the terms in a station's words, each with its sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

from asrun.core.time import Span
from asrun.core.transcript import Word
from asrun.pipeline.assemble import sentences_of
from asrun.pipeline.live import LiveWords
from asrun.pipeline.stages import Stages
from asrun.pipeline.words import RecognisedWords
from asrun.recognition.common_words import is_known
from asrun.recognition.languages import spoken
from asrun.recognition.written_language import written_languages
from asrun.text.clean import published
from asrun.text.edits import text_of
from asrun.text.sentences import split_sentences
from asrun.text.sounds import find_sounds

_RECENT_WORDS = 80


@dataclass(frozen=True)
class Mention(Span):
    term: str
    written: str
    """The term as the recogniser wrote it."""
    sentence: Sequence[Word]


def find_mentions(words: Sequence[Word], terms: Sequence[str], language: str | None) -> Iterator[Mention]:
    """Each place where a term is said. Without a `language`, that is detected from the words."""
    code = cache(lambda: spoken(language) if language else written_languages([text_of(words)])[0])
    sentences = list(pairwise(accumulate(map(len, split_sentences(words)), initial=0)))
    for match in find_sounds([word.word for word in words], terms, cache(lambda word: is_known(word, code()))):
        found = words[match.first : match.stop]
        around = [(first, stop) for first, stop in sentences if first < match.stop and match.first < stop]
        yield Mention(found[0].start, found[-1].end, match.term, text_of(found), words[around[0][0] : around[-1][1]])


class LiveMentions:
    """Takes one recording's words step by step. A term may begin in one step and end in the next."""

    def __init__(self, terms: Sequence[str], stages: Stages) -> None:
        self._terms, self._style, self._language = terms, stages.style, stages.options.recognition.language
        self._said: list[Word] = []
        self.recent: Sequence[Word] = ()
        """The last settled words, in their clean read."""

    def add(self, words: LiveWords) -> list[Mention]:
        """The mentions that end in the newly settled words. They are sought in the clean read, as in a result."""
        if not words.settled:
            return []
        since, until = self._said[-1].end if self._said else -1.0, words.settled[-1].end
        self._said = [*self._said[-_RECENT_WORDS:], *words.settled]
        sentences = published(sentences_of(RecognisedWords([*self._said, *words.pending])), self._style)
        clean = [word for sentence in sentences for word in sentence.words]
        self.recent = [word for word in clean if word.start < until]
        found = find_mentions(clean, self._terms, self._language) if self._terms else ()
        return [mention for mention in found if since < mention.end <= until]
