"""What a sentence is about, and the stock phrases with which it opens a story or carries one on."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import stopwordsiso

from asrun.core.transcript import Utterance

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# \w leaves out the vowel signs of the Indic scripts.
_TOKEN = re.compile(rf"([{UNSPACED}]+)|((?:[^\W{UNSPACED}]|[\u0900-\u0963\u0966-\u0dff'])+)")
_STEM_LETTERS = 5


@dataclass(frozen=True)
class Language:
    function_words: frozenset[str]
    phrases: dict[str, re.Pattern[str]]
    """By kind, as listed in phrases.toml."""

    def terms(self, text: str) -> list[str]:
        """The content words, cut to rough stems; in a script without spaces, each pair of neighbouring characters."""
        terms: list[str] = []
        for run, word in _TOKEN.findall(_folded(text)):
            pairs = (a + b for a, b in pairwise(run) if not {a, b} <= self.function_words)
            terms += (pair for pair in pairs if pair not in self.function_words)
            stem = max(word.split("'"), key=len)  # l'école, mayor's
            if len(stem) > 1 and not stem.isdigit() and not {word, stem} & self.function_words:
                terms.append(stem.removesuffix("s")[:_STEM_LETTERS])
        return terms

    def find(self, kind: str, text: str) -> re.Match[str] | None:
        pattern = self.phrases.get(kind)
        return pattern.search(text.replace("’", "'")) if pattern else None


def languages_of(segments: Sequence[Utterance]) -> list[Language]:
    """Each segment's language; where it names none, the one whose function words best cover such segments."""
    unnamed = [segment for segment in segments if not stopwordsiso.has_lang(segment.language or "")]
    guess = _guess_code(" ".join(segment.text for segment in unnamed[:: len(unnamed) // 200 + 1]))
    codes = (segment.language or "" for segment in segments)
    return [_language(code if stopwordsiso.has_lang(code) else guess) for code in codes]


def _guess_code(text: str) -> str:
    tokens = Counter(token for run, word in _TOKEN.findall(_folded(text)) for token in run or [word])
    cover = {code: sum(tokens[word] for word in stopwordsiso.stopwords(code) & tokens.keys()) for code in _CODES}
    return max(cover, key=cover.__getitem__)


_CODES = sorted(stopwordsiso.langs())


@cache
def _language(code: str) -> Language:
    book = tomllib.loads(files("asrun.stories").joinpath("phrases.toml").read_text(encoding="utf-8"))
    # A phrase must end with a word, unless the script does not mark where words end.
    edge = rf"(?:(?!\w)|(?<=[{UNSPACED}]))"
    phrases = {
        kind: re.compile(
            rf"(?:{'|'.join(choices)}){edge}" if kind == "closes" else rf"^\W*(?:{'|'.join(choices)}){edge}", re.I
        )
        for kind, choices in book.get(code, {}).items()
    }
    return Language(frozenset(stopwordsiso.stopwords(code)), phrases)


def _folded(text: str) -> str:
    return text.lower().replace("’", "'")
