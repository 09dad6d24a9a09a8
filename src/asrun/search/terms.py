"""Text as it is indexed and asked for: without case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache

from asrun.core.text import HANGUL
from asrun.formats.subtitles.script import UNSPACED

SIGNS = "#$%&+=@"
"""With other scripts' symbols, these are terms of their own, so that C++ is not C."""

_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_STANDS_ALONE = re.compile(f"{UNSPACED.pattern}|[{HANGUL}]")


@lru_cache(maxsize=1 << 17)
def terms(text: str) -> str:
    """Terms parted by spaces. Where words run together, each character is one, so any part of a phrase is found."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_PLAIN_LETTERS)
    return " ".join("".join(map(_spelt, unicodedata.normalize("NFC", plain))).split())


def _spelt(character: str) -> str:
    category = unicodedata.category(character)
    if character in SIGNS or (category[0] == "S" and not character.isascii()):
        return f" {character} "
    if category[0] not in "LMN":
        return "" if category == "Cf" else " "
    return f" {character} " if _STANDS_ALONE.match(character) else character
