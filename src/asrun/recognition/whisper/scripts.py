"""From Whisper's pieces to words as each script writes them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from asrun.core.transcript import Word
from asrun.recognition.languages import TRADITIONAL_CHINESE, spoken

_UNSPACED = ("zh", "yue", "ja")
_WIDE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_FULL_WIDTH = str.maketrans(",.?!:;", "，。？！：；")
_OPENERS = "([{“‘«¿¡「『（《"
_VARIANTS = {"zh": "t2s", TRADITIONAL_CHINESE: "s2t", "yue": "s2t"}

OPENINGS = {
    "zh": "以下是普通话的新闻，有标点。",
    TRADITIONAL_CHINESE: "以下是國語的新聞，有標點。",
    "ja": "以下は、日本語のニュースです。",
}
"""Text for Whisper to follow on from, without which it leaves these languages unpunctuated."""


def written(pieces: Sequence[Word], language: str) -> list[Word]:
    """Words with their punctuation attached, in one variant of the script."""
    unspaced = spoken(language) in _UNSPACED
    words = _with_punctuation_attached(pieces, unspaced)
    if unspaced:
        words = [_set_tight(word, before, language) for before, word in zip([None, *words], words, strict=False)]
    elif words and not words[0].word.startswith(" "):
        words[0] = replace(words[0], word=f" {words[0].word}")
    return _in_variant(words, _VARIANTS[language]) if language in _VARIANTS else words


def _with_punctuation_attached(pieces: Sequence[Word], unspaced: bool) -> list[Word]:
    words: list[Word] = []
    opening = ""
    for piece in pieces:
        text = opening + piece.word.replace("\ufffd", "")
        opening = ""
        if not piece.letters and (not words or text.strip() in _OPENERS or text.startswith((' "', " '"))):
            opening = text if text.strip() in _OPENERS + "\"'" else ""
        elif not piece.letters:
            words[-1] = replace(words[-1], word=words[-1].word + text)
        elif words and _runs_on(words[-1].word, text, unspaced):
            least = min(words[-1].probability, piece.probability)
            words[-1] = Word(words[-1].start, piece.end, words[-1].word + text, least)
        else:
            words.append(replace(piece, word=text))
    return words


def _runs_on(before: str, text: str, unspaced: bool) -> bool:
    """Whether `text` is more of the same word: 3.5, it's, or a Latin name inside Chinese."""
    if text.startswith(" "):
        return False
    return (before[-1] + text[0]).isascii() and not _WIDE.search(before) if unspaced else not _is_unspaced(text[0])


def _is_unspaced(letter: str) -> bool:
    """Thai, Lao and Burmese, which Whisper gives in small pieces."""
    return "\u0e00" <= letter <= "\u0eff" or "\u1000" <= letter <= "\u109f"


def _set_tight(word: Word, before: Word | None, language: str) -> Word:
    """No space beside a wide character, and wide punctuation after one."""
    text = word.word
    if _WIDE.search(text):
        text = text.replace(" ", "").translate(_FULL_WIDTH)
        text = text.replace("，", "、") if language == "ja" else text
    elif before and _WIDE.search(before.word):
        text = text.lstrip()
    return replace(word, word=text)


def _in_variant(words: list[Word], conversion: str) -> list[Word]:
    """Converted as one text, since the right character can depend on its neighbours."""
    converter, text = _converter(conversion), "".join(word.word for word in words)
    converted = converter.convert(text)
    if len(converted) != len(text):
        return [replace(word, word=converter.convert(word.word)) for word in words]
    edges = pairwise(accumulate((len(word.word) for word in words), initial=0))
    return [replace(word, word=converted[first:last]) for word, (first, last) in zip(words, edges, strict=True)]


@cache
def _converter(conversion: str) -> Any:
    from opencc import OpenCC

    return OpenCC(conversion)
