"""The character tables of EBU STL: ISO 6937 for Latin, and ISO 8859 for Cyrillic, Arabic, Greek and Hebrew."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache

_LANGUAGES = {
    0x01: "sq br ca hr cy cs da de en es eo et eu fo fr fy ga gd gl is it se la lv lb lt hu mt nl no oc pl pt ro rm sr"
    " sk sl fi sv tr",
    0x45: "zu vi uz ur uk",
    0x4F: "sw",
    0x56: "ru",
    0x5A: "fa",
    0x61: "ms mg mk",
    0x67: "kk",
    0x6A: "id hi he",
    0x70: "el",
    0x77: "bg bn be",
    0x7E: "ar",
}
LANGUAGE_CODES = {
    language: code for first, run in _LANGUAGES.items() for code, language in enumerate(run.split(), first)
}
"""Each run above is numbered upwards from its key."""

_ACCENTS = {
    0xC1: ("\u0300", "AEIOUaeiou"),
    0xC2: ("\u0301", "ACEILNORSUYZaceilnorsuyz"),
    0xC3: ("\u0302", "ACEGHIJOSUWYaceghijosuwy"),
    0xC4: ("\u0303", "AINOUainou"),
    0xC5: ("\u0304", "AEIOUaeiou"),
    0xC6: ("\u0306", "AGUagu"),
    0xC7: ("\u0307", "CEGIZcegz"),
    0xC8: ("\u0308", "AEIOUYaeiouy"),
    0xCA: ("\u030a", "AUau"),
    0xCB: ("\u0327", "CGKLNRSTcgklnrst"),
    0xCD: ("\u030b", "OUou"),
    0xCE: ("\u0328", "AEIUaeiu"),
    0xCF: ("\u030c", "CDELNRSTZcdelnrstz"),
}
_SIGNS = {
    0x24: "¤",  # Tech 3264 takes the 1983 edition of ISO 6937, whose dollar sign is not ASCII's.
    0xA0: "\xa0¡¢£$¥",
    0xA7: "§",
    0xAB: "«←↑→↓°±²³×µ¶·÷",
    0xBB: "»¼½¾¿",
    0xD1: "¹®©™♪¬¦",
    0xDC: "⅛⅜⅝⅞",
    0xE0: "ΩÆĐªĦ",
    0xE6: "ĲĿŁØŒºÞŦŊŉĸæđðħıĳŀłøœßþŧŋ",
}
_OTHER_TABLES = {
    ("01", "Cyrillic", "iso8859_5"): ("ru", "uk", "bg", "be", "mk", "kk"),
    ("02", "Arabic", "iso8859_6"): ("ar", "fa", "ur"),
    ("03", "Greek", "iso8859_7"): ("el",),
    ("04", "Hebrew", "iso8859_8"): ("he",),
}
_ADDED_SINCE = "€₯ͺ"
"""The Greek table gained these in 2003, after Tech 3264."""


@dataclass(frozen=True)
class Table:
    code: str
    name: str
    characters: dict[str, bytes]

    def encode(self, text: str) -> bytes:
        return b"".join(map(self.characters.__getitem__, text))


def table_for(language: str | None, text: str) -> Table | None:
    """The language's table, or else that of the script which most of the text is in. None if there is no such table."""
    letters = Counter(filter(str.isalpha, unicodedata.normalize("NFKC", text)))
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        scripts[unicodedata.name(letter, "").partition(" ")[0].title()] += count
    script = max(scripts, key=scripts.__getitem__, default="Latin")
    for (code, name, codec), languages in _OTHER_TABLES.items():
        if language in languages or script == name:
            return _table(code, name, codec)
    return _table("00", "Latin", None) if script == "Latin" else None


def header_table() -> Table:
    """The table of the header, which has a code page of its own."""
    return _table("850", "header", "cp850")


@cache
def _table(code: str, name: str, codec: str | None) -> Table:
    characters = {chr(byte): bytes([byte]) for byte in range(0x20, 0x7F)}
    if codec:
        upper_half = {bytes([byte]).decode(codec, "ignore"): bytes([byte]) for byte in range(0x80, 0x100)}
        characters |= {one: byte for one, byte in upper_half.items() if one >= "\xa0" and one not in _ADDED_SINCE}
    else:
        characters |= {sign: bytes([byte]) for first, run in _SIGNS.items() for byte, sign in enumerate(run, first)}
        for byte, (accent, letters) in _ACCENTS.items():
            characters |= {unicodedata.normalize("NFC", base + accent): bytes([byte, ord(base)]) for base in letters}
    return Table(code, name, characters)
