"""The words of the transcript that the tokens of a rendered file stand for."""

from typing import NamedTuple

from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.corrections.sentences import sentences_by_channel
from asrun.formats.round_trip.passages import Passage, Text, split_tokens
from asrun.formats.tokens import diff
from asrun.formats.words import spread


class Piece(NamedTuple):
    """One token of a sentence."""

    sentence: Utterance
    number: int
    word: Word


class Source(NamedTuple):
    """Tokens of a file, and the pieces that they show. They differ where STL spells a sign as a word."""

    tokens: range
    pieces: list[Piece]


class Sources:
    """Finds the source of each token of `text`, which is a file as it is rendered from the words of `shown`."""

    def __init__(self, shown: Transcript, text: Text) -> None:
        self._sentences, self._text = sentences_by_channel(shown), text
        self._found: dict[int, dict[int, Source]] = {}

    def of(self, token: int) -> Source | None:
        """A token's source. None if the transcript lacks it, as in a music label or a reworded cue."""
        number = self._text.owners[token]
        if number not in self._found:
            self._found[number] = self._matched(number)
        return self._found[number].get(token)

    def under(self, passage: Passage) -> list[Piece]:
        """The pieces that are said in a passage's time, by its speaker unless a person laid it out."""
        span = passage.spoken.padded(0.001)
        return [
            piece
            for sentence in self._sentences[passage.channel].touching(span)
            if passage.is_own or sentence.speaker == passage.speakers.get(0)
            for piece in pieces_of(sentence)
            if span.covers(piece.word.middle)
        ]

    def _matched(self, number: int) -> dict[int, Source]:
        passage, tokens = self._text.passages[number], self._text.range_of(number)
        pieces = self.under(passage)
        sources: list[Source] = []
        for tag, shown, said in diff(passage.tokens, (piece.word.word for piece in pieces)):
            if tag == "equal":
                sources += (Source(tokens[n : n + 1], [pieces[at]]) for n, at in zip(shown, said, strict=True))
            elif tag == "replace" and not passage.is_own:
                sources.append(Source(tokens[shown.start : shown.stop], pieces[said.start : said.stop]))
        return {token: source for source in sources for token in source.tokens}


def pieces_of(sentence: Utterance) -> list[Piece]:
    parts = (part for word in sentence.words for part in spread(split_tokens(word.word), word))
    return [Piece(sentence, number, part) for number, part in enumerate(parts)]
