"""English dates, decades and times of day."""

import re

from asrun.text.edits import around, follows, mentions, precedes, substitution
from asrun.text.english.number_words import (
    BELOW_100,
    MONTHS,
    NUMBER_WORD,
    ORDINAL_WORD,
    TEEN,
    TEN,
    UNIT,
    VALUES,
    WEEKDAYS,
    cardinal,
    ordinal,
    pair,
    plain,
)

_BEFORE_DATE = rf"on|by|since|until|till|from|of|before|after|(?:{WEEKDAYS}),?"
_HOUR = rf"ten|eleven|twelve|{UNIT}"
_DECADE = TEN.replace("y", "ies")
_NOT_IN_NUMBER = r"(?<![\w$£€.,:-])(?<!ty )(?<!hundred )(?<!point )"
_CLOCK = rf"{_NOT_IN_NUMBER}(?:(?:{_HOUR})[ -](?:oh?[ -](?:{UNIT})|{BELOW_100})|(?:1[0-2]|[1-9])[. ]?[0-5]\d)"
_AFTER_CLOCK = (
    r"in the (?:morning|afternoon|evening)|at night|(?:local|eastern|central|pacific|mountain) time|eastern|GMT|UTC|BST"
)
_TIME_OF_DAY = rf"{_AFTER_CLOCK}|(?:this|tomorrow|yesterday) (?:morning|afternoon|evening)|tonight"
"""The others also follow amounts: "the toll is 120 this morning"."""
_TIMED = (
    r"leaves?|leaving|left|depart\w*|arrive[sd]?|lands|landed|w[ao]kes?(?: up)?|meet(?:s|ing)?|airs|kicks? off"
    r"|scheduled|due|back|begins?|began|starts?|started|happened|occurred|broke out|called|news|you"
)
"""With "at", enough for "seven forty five". Not for 101, which may be an age, a price or a speed."""
_LEVEL = (
    r"(?:is|was|are|were|st(?:ands?|ood)|remain\w*|trad\w+|peak\w+|top\w* out|put|estimated|steady|to)"
    r"(?: (?:now|still|back))?"
)
"""Before an amount, with or without "at"."""
_ROUGHLY = "(?: about| around)?"
_PRICED = r"prices?|costs?|shares?|stocks?|index|points|dollars|euros|pounds|bidding|tickets|fares|score"
_QUANTITIES = r"toll|total|count|number|figure|pay|wages?|rents?|rates?|rooms|temperatures?|pound|dollar|euro|yen"


def _date(match: re.Match[str]) -> str | None:
    (before, after), month = around(match), match[1]
    day = int(match[3]) if match[3] else ordinal(plain(match[2]))
    if not day or day > 31 or follows(before, "in|last|this|next"):
        return None
    may_be_verb = month in ("may", "march") and day < 10 and not follows(before, _BEFORE_DATE)
    if may_be_verb or (day < 5 and precedes(after, "quarter|half|time|place|responders|round|of|and foremost")):
        return None
    return f"{month.capitalize()} {day}"


def _month(match: re.Match[str]) -> str | None:
    before, after = around(match)
    is_dated = re.match(r" (?:19|20)\d\d\b", after) or (follows(before, _BEFORE_DATE) and re.match(r" \d", after))
    return match[0].capitalize() if is_dated or match[0] not in ("may", "march", "august") else None


def _clock(said: str) -> str | None:
    """7:45 for "seven forty five" or "745", and 9 for "nine"."""
    if written := re.fullmatch(r"(\d\d?)[. ]?(\d\d)", said):
        return f"{written[1]}:{written[2]}"
    if halves := pair(plain(said)):
        return f"{halves[0]}:{halves[1]:02}" if halves[1] < 60 else None
    hour = cardinal(plain(said))
    return said if said[0].isdigit() else str(hour) if hour else None


def _with_meridiem(match: re.Match[str]) -> str | None:
    clock, (before, after) = _clock(match[1]), around(match)
    is_verb = match[2] == "am" and (match[1].lower() == "one" or precedes(after, "I"))
    is_on_dial = follows(before, r"on|tuned?(?: in)? to|listening to") or re.search(r"\bFM\b", match.string)
    is_frequency = precedes(after, "radio|stations?") or (match[2] == "AM" and is_on_dial)
    return None if clock is None or is_verb or is_frequency else f"{clock} {match[2][0].lower()}.m."


def _24_hour(match: re.Match[str]) -> str | None:
    """Agencies write 0600 GMT. Before "hours", the same words may be a length of time."""
    before, after = around(match)
    hour = cardinal(re.sub("^(?:oh?|zero) ", "", plain(match[1])))
    minute = 0 if match[2] == "hundred" else cardinal(plain(match[2]).removeprefix("oh "))
    is_time = not precedes(after, "hours") or (follows(before, "at") and not precedes(after, "hours (?:an?|per|of)"))
    return f"{hour:02}{minute:02}" if hour and minute is not None and hour < 24 and minute < 60 and is_time else None


def _bare_time(match: re.Match[str]) -> str | None:
    """A time with no a.m. or p.m. needs other evidence, since "closed at 745" may be a price."""
    before, after = around(match)
    is_round = match[0].endswith("00") or "." in match[0]
    if is_round and not (follows(before, "at") and precedes(after, _TIME_OF_DAY)):
        return None
    return _clock(match[0]) if _is_time(match[0], before, after) and not mentions(match.string, _PRICED) else None


def _is_time(said: str, before: str, after: str) -> bool:
    """Whether the words around a number make it a time of day. Digits need more of them than words do."""
    in_words, has_time_of_day = not re.fullmatch(r"[\d.]+", said), precedes(after, _TIME_OF_DAY)
    is_followed = has_time_of_day if in_words else precedes(after, _AFTER_CLOCK)
    if follows(before, rf"the time (?:is|was)(?: now)?{_ROUGHLY}"):
        return has_time_of_day or (follows(before, "now") and _ends_phrase(after))
    if follows(before, rf"it(?:['’]s| is| was)(?: now)?{_ROUGHLY}"):
        return is_followed or (in_words and follows(before, "now") and _ends_phrase(after))
    if follows(before, rf"{_LEVEL}(?: at)?{_ROUGHLY}|(?:{_QUANTITIES})(?: \w+){{1,3}}"):
        return False
    if follows(before, rf"(?:{_TIMED})(?: \w+)? at{_ROUGHLY}"):
        return has_time_of_day or (in_words and _ends_phrase(after))
    return is_followed and follows(before, f"at{_ROUGHLY}|until|before|after" + "|about|around" * in_words)


def _ends_phrase(after: str) -> bool:
    return bool(re.match(rf"(?i)[.,?!](?!\d)|$| (?:and|on|from|for|with|sharp|today|tomorrow|{WEEKDAYS})\b", after))


def _day_and_year(match: re.Match[str]) -> str | None:
    day = cardinal(plain(match[2]))
    return f"{match[1].capitalize()} {day}," if day and day <= 31 and pair(plain(match[3])) else None


def _tens(plural: str) -> int:
    """70 for "seventies"."""
    return VALUES[plural.lower().removesuffix("ies") + "y"]


BEFORE_NUMBERS = (
    substitution(rf"(?i)\b({MONTHS}) ({BELOW_100})(?= ((?:nineteen|twenty) (?:oh )?{BELOW_100})\b)", _day_and_year),
    substitution(
        rf"(?i)\b({MONTHS}) (?:the )?(?:((?:(?:twenty|thirty)[ -])?(?:{ORDINAL_WORD}))|(\d\d?)(?:st|nd|rd|th))\b", _date
    ),
    substitution(rf"(?i)\b({TEEN}|twenty)[ -]({_DECADE})\b", lambda m: f"{VALUES[m[1].lower()]}{_tens(m[2])}s"),
    substitution(rf"\b((?:the|early|mid|late)[ -])({TEEN}) hundreds\b", lambda m: f"{m[1]}{VALUES[m[2]]}00s"),
    substitution(r"\b((?:the|early|mid|late|\d{3}0s and)[ -])two thousands\b", r"\g<1>2000s"),
    substitution(
        rf"\b((?:in (?:his|her|their|my|your)|early|mid|late|low|lower|high|upper)[ -])({_DECADE})\b"
        rf"(?! (?:and|or|to) (?:{_DECADE}))",
        lambda match: f"{match[1]}{_tens(match[2])}s",
    ),
    substitution(
        rf"{_NOT_IN_NUMBER}((?:oh?|zero) (?:{UNIT})|{TEEN}|twenty(?: (?:one|two|three))?)"
        rf" (hundred|oh (?:{UNIT})|(?!(?:{UNIT})\b){BELOW_100})(?= (?:GMT|UTC|BST|hours)\b)",
        _24_hour,
    ),
    substitution(
        rf"(?i)({_CLOCK}|{_NOT_IN_NUMBER}(?:{_HOUR}|(?:1[0-2]|[1-9])(?::[0-5]\d)?)) ?\b([ap]\.? ?m)\b\.?",
        _with_meridiem,
    ),
    substitution(
        rf"\b((?i:from|between) )({_CLOCK}|{_HOUR})(?= (?:to|and|until|till) [\d:]+ [ap]\.m\.)",
        lambda match: (clock := _clock(match[2])) and match[1] + clock,
    ),
    substitution(rf"(?i){_NOT_IN_NUMBER}({_HOUR})(?= o['’]clock)", lambda match: _clock(match[0])),
    substitution(rf"(?i){_CLOCK}\b(?![ -](?:{NUMBER_WORD})\b)", _bare_time),
)
AFTER_NUMBERS = (
    # Parakeet learnt 7:45 as 745, and so may also write it as "seven hundred forty five".
    substitution(rf"{_NOT_IN_NUMBER}[1-9][0-5]\d\b", _bare_time),
    substitution(rf"\b(?:{MONTHS})\b(?![.@]\w)", _month),
    substitution(rf"(?i)\b((?:{MONTHS}) \d\d?)(?= (?:19|20)\d\d\b)", r"\1,"),
)
