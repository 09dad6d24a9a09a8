"""From Parakeet's word pieces to timed words."""

import json
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from asrun.core.time import Span
from asrun.core.transcript import Word
from asrun.models.parakeet.layout import FRAME_SECONDS
from asrun.recognition.parakeet.search import Token


class Spelling:
    def __init__(self, tokenizer: Path) -> None:
        vocabulary: dict[str, int] = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        self.pieces = {
            token: piece.replace("▁", " ") for piece, token in vocabulary.items() if not piece.startswith("<")
        }
        """The text of every token but the control tokens; a word's first piece starts with a space."""

    def words(self, tokens: Sequence[Token], window: Span) -> list[Word]:
        groups: list[list[Token]] = []
        for token in tokens:
            if token.id in self.pieces:
                if not groups or self.pieces[token.id].startswith(" "):
                    groups.append([])
                groups[-1].append(token)
        return [word for group in groups if (word := self._word(group, window))]

    def _word(self, tokens: list[Token], window: Span) -> Word | None:
        # Punctuation often comes well into the pause that follows, so it has no say in the times.
        spoken = [token for token in tokens if any(map(str.isalnum, self.pieces[token.id]))]
        text = "".join(self.pieces[token.id] for token in tokens).strip()
        if not spoken and not any(sign in text for sign in "%$€£"):
            return None
        spoken = spoken or tokens
        first, last = tokens[0].frame, spoken[-1].frame + max(spoken[-1].frames, 1)
        span = Span(window.start + first * FRAME_SECONDS, window.start + last * FRAME_SECONDS).within(window)
        return Word(span.start, span.end, f" {text}", geometric_mean(token.probability for token in spoken))
