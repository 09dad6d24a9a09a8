"""The values of English number words. A phrase has one only if the whole of it is one well-formed number.

text2num is not used here, since it reads "between one hundred and two hundred" as 102 and 100.
"""

import re

_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = ("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_IRREGULAR = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
    "twelve": "twelfth",
}  # fmt: skip

VALUES = {word: value for value, word in enumerate(("zero", *_UNITS, *_TEENS))}
VALUES |= {word: 10 * value for value, word in enumerate(_TENS, 2)}
_CARDINAL_OF = {
    _IRREGULAR.get(word, re.sub("y$", "ie", word) + "th"): word for word in (*_UNITS, *_TEENS, *_TENS, "hundred")
}

# Patterns. A space in one stands for a hyphen too, once `plain` has been applied.
UNIT, TEEN, TEN = ("|".join(words) for words in (_UNITS, _TEENS, _TENS))
MILLIONS = "million|billion|trillion"
NUMBER_WORD = f"{TEEN}|{TEN}|{UNIT}|zero|hundred|thousand|{MILLIONS}"
ORDINAL_WORD = "|".join(_CARDINAL_OF)
BELOW_100 = rf"(?:(?:{TEN})(?:[ -](?:{UNIT})\b)?|{TEEN}|{UNIT})"
MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
WEEKDAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"

PERCENT = "percent|per cent"
MEASURES = (
    rf"{PERCENT}|percentage points?|basis points?|dollars?|euros?|cents?|pence|degrees(?! of)|celsius|fahrenheit|inches"
    r"|(?:centi|milli)met(?:re|er)s?|years?[ -]olds?|(?:miles|kilomet\w+) (?:per|an) hour|mph"
)
"""After even a number under ten, these call for digits."""
FRACTIONS = rf"(?:{ORDINAL_WORD}|thousandth|quarter)s(?<!seconds)|halves"
BEFORE_COUNT = "than|about|nearly|almost|some|over|least|roughly|another|estimated"
COUNTED = "years|months|weeks|days|hours|minutes|seconds|times|people|miles|feet|pounds"
"""Nouns that show the number before them to be a count."""
CONTEST = (
    r"w[io]n|wins|beat\w*|lost|defeated|vot(?:ed?|ing)|ruled|passed|approved|rejected|leads?|led|scor\w+|drew|tied"
    r"|edged|trail(?:s|ed|ing)?|thrashed"
)
"""Verbs that a score or a count of votes may follow."""

_GROUP = re.compile(rf"(?:({BELOW_100}|a) hundred(?: (?:and )?|$))?({BELOW_100})?")
_DIGITS = {"oh": "0", "o": "0", "nought": "0"} | {word: str(VALUES[word]) for word in ("zero", *_UNITS)}


def plain(phrase: str) -> str:
    return phrase.lower().replace("-", " ").replace(",", "")


def is_number_word(word: str) -> bool:
    first = word.partition("-")[0]
    return first in VALUES or first in _SCALES or first == "hundred"


def cardinal(phrase: str) -> int | None:
    """The value of "two thousand and five", "a hundred" or "forty one hundred"."""
    if phrase == "zero":
        return 0
    *parts, rest = re.split(f" ({'|'.join(_SCALES)})(?: and(?= )|(?= )|$)", phrase)
    total, ceiling = 0, None
    for group, scale in [*zip(parts[::2], parts[1::2], strict=True), *([(rest, "")] if rest or not parts else [])]:
        value = 1 if group == "a" and scale else _group(group.strip())
        size = _SCALES.get(scale, 1)
        if not value or (value > 999 and parts) or (ceiling and value * size >= ceiling):
            return None
        total, ceiling = total + value * size, size
    return total


def _group(phrase: str) -> int | None:
    if not (match := _GROUP.fullmatch(phrase)):
        return None
    hundreds, rest = (sum(VALUES.get(word, 1) for word in (part or "").split()) for part in match.groups())
    return 100 * hundreds + rest


def ordinal(phrase: str) -> int | None:
    """The value of "twenty first"."""
    *words, last = phrase.split()
    return cardinal(" ".join([*words, _CARDINAL_OF[last]])) if last in _CARDINAL_OF else None


def with_suffix(value: int) -> str:
    """21st for 21."""
    return f"{value:,}{'th' if value % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(value % 10, 'th')}"


def pair(phrase: str) -> tuple[int, int] | None:
    """The two halves of a year or a time, such as "nineteen oh five" or "seven forty five"."""
    match = re.fullmatch(rf"({TEEN}|twenty|{UNIT}) (?:oh? ({UNIT})|(?!(?:{UNIT})$)({BELOW_100}))", phrase)
    return (VALUES[match[1]], _group(match[2] or match[3]) or 0) if match else None


def digits(phrase: str) -> str | None:
    """Digits that are read one by one, such as "oh double five"."""
    for word, count in (("double", 2), ("triple", 3)):
        phrase = re.sub(rf"{word} (\w+)", " ".join([r"\1"] * count), phrase)
    words = re.sub(rf"\b({UNIT}) hundred(?=$| oh| zero)|(?<=eight) hundred", r"\1 oh oh", phrase).split()
    return "".join(_DIGITS[word] for word in words) if all(word in _DIGITS for word in words) else None


def may_share_scale(low: float, high: float) -> bool:
    """Whether the first of a range may lack its scale, as in "two to three hundred", which is not 2 to 300."""
    return any(high % scale == 0 and 0 < low < high / scale for scale in (100, 1000))
