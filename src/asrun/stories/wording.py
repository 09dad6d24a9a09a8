"""A sentence's content words, and the stock phrases with which it opens or continues a story."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import stopwordsiso

from asrun.text.scripts import UNSPACED_LETTER, UNSPACED_LETTERS

# \w leaves out the vowel signs of the Indic scripts.
_TOKEN = re.compile(rf"([{UNSPACED_LETTERS}]+)|((?:[^\W{UNSPACED_LETTERS}]|[\u0900-\u0963\u0966-\u0dff'])+)")
_END_MARKS = re.compile(r"^\W+|\W+$")
_STEM_LETTERS = 5
_START = r"^\W*"
_WORD_EDGE = r"(?:(?<!\w)|(?!\w))"
_ANYWHERE = ("closes", "greets", "hosts", "identifies", "personal", "attribution", "unfinished")


@dataclass(frozen=True)
class Language:
    """A language's function words and stock phrases."""

    function_words: frozenset[str]
    phrases: dict[str, re.Pattern[str]]
    """By kind, as listed in phrases.toml."""

    def terms(self, text: str) -> list[str]:
        """The content words, cut to rough stems; in a script without spaces, each pair of neighbouring characters."""
        terms: list[str] = []
        for run, word in _TOKEN.findall(text.lower().replace("’", "'")):
            pairs = (a + b for a, b in pairwise(run) if not {a, b} <= self.function_words)
            terms += (pair for pair in pairs if pair not in self.function_words)
            stem = max(word.split("'"), key=len)  # l'école, mayor's
            if len(stem) > 1 and not stem.isdigit() and not {word, stem} & self.function_words:
                terms.append(stem.removesuffix("s")[:_STEM_LETTERS])
        return terms

    def find(self, kind: str, text: str) -> re.Match[str] | None:
        pattern = self.phrases.get(kind)
        return pattern.search(text.replace("’", "'")) if pattern else None

    def is_word(self, kind: str, word: str) -> bool:
        """Whether one word, apart from its punctuation, is of this kind."""
        pattern = self.phrases.get(kind)
        return bool(pattern and pattern.fullmatch(_END_MARKS.sub("", word.replace("’", "'"))))

    def without(self, kind: str, text: str) -> str:
        """The text with a space in place of each phrase of this kind."""
        text, pattern = text.replace("’", "'"), self.phrases.get(kind)
        return pattern.sub(" ", text) if pattern else text


@cache
def language_for(code: str | None) -> Language:
    """The tables for a language code. They are empty if it is unknown; the topic model discounts common words."""
    book = tomllib.loads(files("asrun.stories").joinpath("phrases.toml").read_text(encoding="utf-8"))
    phrases = {kind: _compiled(kind, "|".join(choices)) for kind, choices in book.get(code or "", {}).items()}
    return Language(frozenset(stopwordsiso.stopwords(code or "")), phrases)


def _compiled(kind: str, choices: str) -> re.Pattern[str]:
    # The ranges of the unspaced scripts are slow to compile, so only their own phrases have them.
    edge = f"(?:{_WORD_EDGE}|(?<={UNSPACED_LETTER.pattern}))" if UNSPACED_LETTER.search(choices) else _WORD_EDGE
    return re.compile(f"{edge if kind in _ANYWHERE else _START}(?:{choices}){edge}", re.I)
