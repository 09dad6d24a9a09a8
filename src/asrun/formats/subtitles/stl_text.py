"""The character tables of EBU STL: ISO 6937 for Latin, and ISO 8859 for Cyrillic, Arabic, Greek and Hebrew."""

import unicodedata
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
    0xA0: "\xa0¡¢£",
    0xA5: "¥",
    0xA7: "§¤",
    0xAB: "«←↑→↓°±²³×µ¶·÷",
    0xBB: "»¼½¾¿",
    0xD1: "¹®©™♪¬¦",
    0xDC: "⅛⅜⅝⅞",
    0xE1: "ÆĐªĦ",
    0xE6: "ĲĿŁØŒºÞŦŊŉĸæđðħıĳŀłøœßþŧŋ",
}
_PLAINER = {
    "‘’‚‛′ʼ‹›": "'",
    "“”„‟″«»": '"',
    "‐‑‒–—―−": "-",
    "…": "...",
    "\u2009\u202f": "\xa0",
    "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff": "",
    "Ș": "Ş",
    "ș": "ş",
    "Ț": "Ţ",
    "ț": "ţ",
    "Ð": "Đ",
}


@dataclass(frozen=True)
class Table:
    code: str
    name: str
    characters: dict[str, bytes]
    substitutes: dict[int, str]

    def spell(self, text: str) -> str:
        """The text with its typographic punctuation made plain."""
        return text if text.isascii() else unicodedata.normalize("NFC", text).translate(self.substitutes)

    def encode(self, text: str) -> bytes:
        return text.encode() if text.isascii() else b"".join(self.characters[character] for character in text)


def table_for(language: str | None, text: str) -> Table:
    is_cyrillic_serbian = language == "sr" and any("а" <= character <= "я" for character in text)
    if language in ("ru", "uk", "bg", "be", "mk", "kk") or is_cyrillic_serbian:
        return _table("01", "Cyrillic", "iso8859_5")
    if language in ("ar", "fa", "ur"):
        return _table("02", "Arabic", "iso8859_6")
    if language == "el":
        return _table("03", "Greek", "iso8859_7")
    return _table("04", "Hebrew", "iso8859_8") if language == "he" else _table("00", "Latin", None)


@cache
def _table(code: str, name: str, codec: str | None) -> Table:
    characters = {chr(byte): bytes([byte]) for byte in range(0x20, 0x7F)}
    if codec:
        upper_half = {bytes([byte]).decode(codec, "ignore"): bytes([byte]) for byte in range(0xA0, 0x100)}
        characters |= {character: byte for character, byte in upper_half.items() if character}
    else:
        characters |= {sign: bytes([byte]) for first, run in _SIGNS.items() for byte, sign in enumerate(run, first)}
        for byte, (accent, letters) in _ACCENTS.items():
            characters |= {unicodedata.normalize("NFC", base + accent): bytes([byte, ord(base)]) for base in letters}
    substitutes = {ord(old): new for olds, new in _PLAINER.items() for old in olds if old not in characters}
    return Table(code, name, characters, substitutes)
