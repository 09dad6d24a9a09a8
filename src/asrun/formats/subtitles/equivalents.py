"""Plain equivalents for the characters that a code table lacks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from anyascii import anyascii

_TYPOGRAPHY = {
    "‘’‚‛′ʼ‹›׳": "'",
    "“”„‟″«»״": '"',
    "‐‑‒–—―−־": "-",
    "…": "...",
    "۔": ".",
    "\u2009\u202f": "\xa0",
    "\xa0": " ",
    "`": "'",
    "Ș": "Ş",
    "ș": "ş",
    "Ț": "Ţ",
    "ț": "ţ",
    "Ð": "Đ",
}
_PLAIN_FORMS = {old: new for olds, new in _TYPOGRAPHY.items() for old in olds}
"""Other forms of the same mark or letter, which are not worth a note."""

_NEAREST = {
    # Ukrainian, Kazakh and Tajik letters, and then Persian and Urdu ones, stay in their own script.
    **dict(zip("ґәғқңөұүһҳҷҐӘҒҚҢӨҰҮҺҲҶ", "гагкноууххчГАГКНОУУХХЧ", strict=True)),
    **dict(zip("پچژکگیٹڈڑںھہۂۀۃےۓ", "بجزككيتدرنههههةيئ", strict=True)),
    **dict(zip("€₹₽₴₪₺₩₦₸₫", ("EUR", "INR", "RUB", "UAH", "ILS", "TRY", "KRW", "NGN", "KZT", "VND"), strict=True)),
    **{"♫": "♪", "♬": "♪", "×": "x", "≠": "!=", "‰": "o/oo"},
}
# Outside a Greek word it means micro, and "m" would mean milli.
_MICRO = re.compile("(?<![\u0370-\u03ff])μ(?![\u0370-\u03ff])")
_REPLACEMENTS_LISTED = 12


class Speller:
    """Rewrites text in the characters of one code table, and remembers what it replaced."""

    def __init__(self, table: Iterable[str]) -> None:
        self._table = frozenset(table)
        self.replaced: dict[str, str] = {}

    def __call__(self, text: str) -> str:
        text = unicodedata.normalize("NFC", text)
        if text.isprintable() and self._table.issuperset(text):
            return text
        text = text if "μ" in self._table else _MICRO.sub("µ", text)
        return "".join(self._spelled(text[n - 1 : n], one, text[n + 1 : n + 2]) for n, one in enumerate(text))

    def _spelled(self, before: str, character: str, after: str) -> str:
        category = unicodedata.category(character)
        if category == "Cf":  # Direction marks, joiners and soft hyphens.
            return ""
        if character in self._table:
            return character
        if (plain := _PLAIN_FORMS.get(character)) and self._table.issuperset(plain):
            return plain
        plain = self.replaced[character] = self._equivalent(character)
        if category == "Sc":
            return " " * before.isalnum() + plain + " " * after.isalnum()
        # Joined to the digit before them, 2½ would become 21/2, and 10⁶ would become 106.
        kind = unicodedata.decomposition(character).partition(" ")[0]
        follows_digit = before.isdecimal() and category in ("No", "Sm")
        return {"<fraction>": " ", "<super>": "^"}.get(kind, "") + plain if follows_digit else plain

    def _equivalent(self, character: str) -> str:
        if unicodedata.combining(character):
            return ""
        candidates = [_NEAREST.get(character, "")]
        if character.isalpha():  # Without one accent, such as ê for ệ; or else without any.
            parts = unicodedata.normalize("NFKD", character)
            bare = "".join(part for part in parts if not unicodedata.combining(part))
            candidates += [*(unicodedata.normalize("NFC", parts[0] + mark) for mark in parts[len(bare) :]), bare]
        # A letter with no transliteration is silent, and needs no question mark.
        candidates += [anyascii(character), "" if unicodedata.category(character)[0] in "LM" else "?"]
        return next((one for one in candidates if one and self._table.issuperset(one)), "")


def replacement_note(spell: Speller, opening: str) -> Iterator[str]:
    """A note that lists what was replaced, if anything was."""
    changes = [f"{old!r} is written {new!r}" if new else f"{old!r} is left out" for old, new in spell.replaced.items()]
    if changes:
        more = f" and {len(changes) - _REPLACEMENTS_LISTED} more" if len(changes) > _REPLACEMENTS_LISTED else ""
        yield f"{opening}: {', '.join(changes[:_REPLACEMENTS_LISTED])}{more}"
