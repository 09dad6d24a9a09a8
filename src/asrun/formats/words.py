"""Words as files need them: free of control characters, and one to each stretch between spaces."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from asrun.core.time import Span
from asrun.core.transcript import Word

_BLANKS = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029\ufffe\uffff]+")


def one_line(text: str) -> str:
    """The text with one space for each run of blanks and control characters, so that it cannot pass for structure."""
    return _BLANKS.sub(" ", text).strip()


def spread(pieces: Sequence[str], span: Span, probability: float = 1.0) -> Iterator[Word]:
    """Share a span among pieces of text, by their lengths."""
    total, done = sum(map(len, pieces)), 0
    for piece in pieces:
        start, end = (span.start + span.duration * edge / total for edge in (done, done + len(piece)))
        yield Word(start, end, piece, probability)
        done += len(piece)


def single_words(words: Iterable[Word]) -> Iterator[Word]:
    """Split the words that an edit has filled with several, and drop those that it has emptied."""
    owed = ""
    for word in words:
        if not owed and word.word.rfind(" ") == 0 and word.word != " " and word.word.isprintable():
            yield word
            continue
        text = owed + _BLANKS.sub(" ", word.word)
        pieces, owed = re.findall(" ?[^ ]+", text), " " * text.endswith(" ")
        if len(pieces) == 1:
            yield replace(word, word=pieces[0])
        else:
            yield from spread(pieces, word, word.probability)
