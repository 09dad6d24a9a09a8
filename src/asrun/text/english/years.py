"""Whether two numbers in a row are a year. "Twenty nineteen" may also be a score, a price, a time or a rough count."""

import re

from asrun.text.edits import follows, precedes
from asrun.text.english.number_words import BEFORE_COUNT, CONTEST, COUNTED, FRACTIONS, MEASURES, MONTHS, UNIT

_ONLY_BEFORE_YEAR = rf"in|since|during|year|early|late|fiscal|(?:{MONTHS})(?: \d\d?,?)?(?: of)?"
_BEFORE_YEAR = f"{_ONLY_BEFORE_YEAR}|by|until|till|from|of|to|and|before|after|through|between"
_DETERMINERS = r"the|his|her|its|their|our|\w+['’]s"
_BEFORE_SCORE = rf"{CONTEST}|score(?: is| was|[,:])|it (?:ended|finished)|went down"
_DEFEATED = r"\b(?:beats?|beating|defeat(?:s|ed)|edged|thrashed|l(?:ed|eads?)|lost to)(?: the)?(?: [A-Z]\w+){1,2} $"
_WEATHER = "highs?|lows?|temperatures?|winds?|gusts?"
_PART_OF_DAY = r"tonight|tomorrow|hours|this (?:afternoon|evening)|local time|GMT|UTC|BST|CET"


def is_year(first: int, second: int, before: str, after: str) -> bool:
    """Whether `first` and `second`, said between two texts, are a century and a year in it."""
    if first < 10 or (first < 13 and second < 60) or precedes(after, MEASURES) or follows(before, "at"):
        return False
    is_recent = first == 19 or (first == 20 and second < 30)
    if not (is_recent or follows(before, _BEFORE_YEAR)):
        return False
    readings = (_is_rough_count, _is_score, _is_clock_time, _ends_in_share)
    return not _is_price(before, after) and not any(reading(first, second, before, after) for reading in readings)


def _is_rough_count(first: int, second: int, before: str, after: str) -> bool:
    """As in "twenty thirty people" and "highs of eighteen nineteen"."""
    if not (first <= second <= first + 10 and (second % 5 == 0 or second <= first + 2)):
        return False
    if second % 5 == 0 and precedes(after, f"{COUNTED}|of|vision|hindsight"):
        return True
    if follows(before, f"{BEFORE_COUNT}|around|maybe") and precedes(after, rf"{COUNTED}|\w+[^a]s"):
        return True
    return second > first and follows(
        before, rf"(?:{_WEATHER})(?: will)?(?: (?:of|around|about|near|(?:up )?to|reach\w*))?"
    )


def _is_score(first: int, second: int, before: str, after: str) -> bool:
    """As in "Wales edged France twenty nineteen". The winner's points come first."""
    if second >= first or follows(before, f"{_ONLY_BEFORE_YEAR}|of|{_DETERMINERS}"):
        return False
    if precedes(after, "down|ahead|win|victory|defeat|lead|(?:at|by) (?:half|full|the (?:half|break))"):
        return True
    return follows(before, _BEFORE_SCORE) or re.search(_DEFEATED, before) is not None


def _is_clock_time(first: int, second: int, before: str, after: str) -> bool:
    """As in "until twenty thirty tonight", on a 24-hour clock, or "a time of nineteen ten" in a race."""
    if second > 59 or follows(before, _ONLY_BEFORE_YEAR):
        return False
    return precedes(after, _PART_OF_DAY) or follows(before, "kick[ -]?off(?: is)?|a time of|clocked")


def _ends_in_share(first: int, second: int, before: str, after: str) -> bool:
    """Whether the last word may open a fraction: "by twenty fifty two thirds", "in twenty twenty one in five"."""
    return second > 20 and second % 10 > 0 and precedes(after, rf"{FRACTIONS}|(?:in|out of) (?:every )?(?:{UNIT}|ten)")


def _is_price(before: str, after: str) -> bool:
    if follows(before, "costs?|only|just|pay|paid|priced|yours for|(?:payments|price) of"):
        return True
    is_rate = precedes(after, r"each|apiece|plus|(?:an?|per) (?:month|week|hour|pound|kilo|head|person|share|barrel)")
    return is_rate and not follows(before, "in|since")
