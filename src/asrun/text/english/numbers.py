"""Digits for English cardinals, decimals, years and ordinals. What could be read in two ways stays in words."""

import re
from collections.abc import Iterator

from asrun.text.edits import Edit, follows, precedes
from asrun.text.english.number_words import (
    BEFORE_COUNT,
    BELOW_100,
    COUNTED,
    FRACTIONS,
    MEASURES,
    MILLIONS,
    MONTHS,
    NUMBER_WORD,
    ORDINAL_WORD,
    PERCENT,
    TEEN,
    TEN,
    UNIT,
    cardinal,
    digits,
    may_share_scale,
    ordinal,
    pair,
    plain,
    with_suffix,
)
from asrun.text.english.years import is_year

_LABELS = (
    "slide|page|chapter|section|article|paragraph|figure|channel|route|highway|interstate|flight|gate|platform"
    "|terminal|episode|junctions?|exit|proposition|age|ages"
)
"""A number after one of these names it, unless the noun is an ordinary one: "on the platform two men fought"."""
_SCALES = "phase|category|tier|aged|ages? of|magnitude|minus"
_STREET = r"block\b|(?:[A-Z]\w+ ){1,3}(?:Street|Avenue|Road|Boulevard|Drive|Lane)\b"
_NUMBERED = "century|birthday|anniversary|amendment|president|street|avenue|floor|congress|annual|minute"
_AFTER_FIRST = r"responders|graders|time|class|place|degree|party|half|team|\w+ies"
"""Before these, "twenty first" may be 20 and "first"."""
_DETERMINERS = r"the|his|her|its|their|my|our|your|\w+['’]s|finished|ranked|placed|came|happy"

_WORD = rf"(?:{NUMBER_WORD})\b"
_RUN = re.compile(
    rf"""(?ix) (?<![\w'’$£€.]) (?:a\ (?=hundred|thousand|(?:{MILLIONS})\ (?:dollars|euros))|(?:nought\ )?point\ )?
    (?: {_WORD}
        (?: (?:[ -]|\ and\ |\ (?:point\ )?(?:oh?[ -])*|(?<=sand|lion),\ (?=\w+\ hundred)) {_WORD}
          | (?:\ point)?\ oh\b | \ and\ a\ half\b(?=\ (?:{PERCENT}|{MILLIONS})) )*
        (?:(?:[ -]|\ and\ )(?:{ORDINAL_WORD})\b)?
      | (?:{ORDINAL_WORD})\b )"""
)
"""Number words that follow each other. They may be one number, several, or none."""
_LONGEST_RUN = 40


def in_digits(text: str) -> Iterator[Edit]:
    ranges = [part for run in _RUN.finditer(text) for part in _numbers_in(text, run.start(), run.end())]
    values = [_value(re.sub(f" (?:{MILLIONS})$", "", plain(text[start:stop]))) for start, stop in ranges]
    unclear = set()
    for index in range(1, len(ranges)):
        low, high, link = values[index - 1], values[index], text[ranges[index - 1][1] : ranges[index][0]]
        if low and high and link in (" to ", " or ", " and ", ", ") and may_share_scale(low, high):
            unclear |= {index - 1, index}
    for index, (start, stop) in enumerate(ranges):
        said = text[start:stop]
        if index not in unclear and (new := _written(said, text[:start], text[stop:])) and new != said:
            yield Edit(start, stop, new)


def _value(phrase: str) -> float | None:
    """The value of a cardinal or a decimal that has no millions."""
    return (
        float(decimal.replace(",", "")) if (decimal := _decimal(phrase)) and decimal[-1].isdigit() else cardinal(phrase)
    )


def _numbers_in(text: str, start: int, stop: int) -> list[tuple[int, int]]:
    """The range of each number in a run. It is cut at an "and" or a comma only where that gives one reading."""
    phrase = plain(text[start:stop])
    if _is_number(phrase) or phrase.count(" ") > _LONGEST_RUN:
        return [(start, stop)]
    if " and " in phrase and not re.search(f"hundred|thousand|{MILLIONS}|half", phrase):
        parts = re.finditer(r"(?:^| and )((?:(?! and ).)+)", text[start:stop])
        return [(start + part.start(1), start + part.end(1)) for part in parts]
    cuts = [
        [(start, start + link.start()), (start + link.end(), stop)]
        for link in re.finditer(" and (?!a half)|, ", text[start:stop])
    ]
    readings = [cut for cut in cuts if all(_is_number(plain(text[first:last])) for first, last in cut)]
    if len(readings) == 1:
        return readings[0]
    # "Fifteen second" is no ordinal, so it is a count of something.
    count = re.fullmatch(r"(?i)(.+?)[ -](?:first|second)", text[start:stop])
    return [(start, start + count.end(1))] if count else [(start, stop)]


def _is_number(phrase: str) -> bool:
    return cardinal(phrase) is not None or any(read(phrase) for read in (_decimal, ordinal, pair))


def _written(said: str, before: str, after: str) -> str | None:
    """One number in news style, or None where it stays in words."""
    phrase = plain(said)
    is_measure = precedes(after, MEASURES)
    is_label = _is_label(phrase, before, after)
    opens = not any(map(str.isalnum, before))
    if not (said[opens:].islower() or is_measure or is_label or follows(before, MONTHS)):
        return None  # A name: Formula One, Twenty One Pilots.
    if halves := pair(phrase):
        return f"{halves[0]}{halves[1]:02}" if is_year(*halves, before, after) else None
    if after.startswith(("'", "’")) or precedes(after, f"{FRACTIONS}|(?:hundred|{UNIT})s|niners|sixers"):
        return None
    if re.search(rf"(?:{TEN}|hundred) (?:{UNIT})$", said) and re.match("-(?!year-old)", after):
        return None  # "Twenty five-star hotels"
    is_dated = follows(before, rf"(?:{MONTHS}) \d\d?") and 2000 < (cardinal(phrase) or 0) < 2100
    if re.match(r" \d", after) or (re.search(r"\d(?: point)? $", before) and not is_dated):
        return None
    if decimal := _decimal(phrase):
        return decimal if _is_decimal(phrase, before, after) else None
    if place := ordinal(phrase):
        return with_suffix(place) if _is_place(place, phrase, before, after) else None
    value = cardinal(phrase)
    if value is None or (" and " in phrase and follows(before, "between") and not precedes(after, "and")):
        return None
    if phrase.startswith("a ") and (follows(before, "half|of") or (phrase.count(" ") == 1 and not is_measure)):
        return None
    is_minutes = value in (10, 20, 25) and precedes(
        after, rf"(?:to|past) (?:{UNIT})(?![ -](?:{NUMBER_WORD}|{PERCENT}))"
    )
    if (is_minutes and follows(before, "at|it's|until")) or (value > 99 and precedes(after, "and a (?:half|quarter)")):
        return None
    if value > 99 and _has_other_reading(said, before, after):
        return None
    if is_measure or is_label or value > 99:
        return _whole(value, phrase, before, after)
    if _starts_range(value, before, after):
        return str(value)
    return said.replace(" ", "-") if opens else str(value) if value > 9 else None


def _has_other_reading(said: str, before: str, after: str) -> bool:
    """Whether a well-formed cardinal may be two numbers, short for a larger one, or a time on a 24-hour clock."""
    if "," in said:  # "Of the five thousand, two hundred were hurt", "in two thousand, three hundred people left"
        is_whole = re.search(r"(?i)(?:^\W*|, |\b(?:and|but) )(?:(?:out )?of|among)(?: the| th[eo]se)? $", before)
        is_dated = said.startswith("two thousand,") and follows(before, "in|since")
        return bool(is_whole) or is_dated or precedes(after, "of (?:them|whom|which)")
    if re.search(rf"(?:{MILLIONS}) (?:{UNIT})(?: hundred)?$", said):  # "One million five" is 1.5 million.
        return True
    is_on_the_hour = re.fullmatch(rf"(?:{TEEN}|twenty(?:[ -](?:one|two|three))?) hundred", said)
    is_timed = follows(before, "until|till") or (follows(before, "at|from|by") and precedes(after, "hours|tonight"))
    return bool(is_on_the_hour) and is_timed


def _is_label(phrase: str, before: str, after: str) -> bool:
    has_article = follows(before, r"(?:the|an?|this|that|his|her|their) \w+")
    if follows(before, _SCALES):
        return not (phrase == "one" and has_article)
    return follows(before, _LABELS) and not has_article and not precedes(after, COUNTED)


def _starts_range(value: int, before: str, after: str) -> bool:
    """Whether a small number shares the unit of the next, as in "two to three percent"."""
    if not (rest := re.match(rf"(?i) (to|or|and) ([\w .-]{{1,40}}?)[ -](?:{MEASURES}|{MILLIONS})\b", after)):
        return False
    link, high = rest[1], plain(rest[2])
    number = float(high) if re.fullmatch(r"\d+(?:\.\d+)?", high) else _value(high)
    return (number or 0) > value and (link != "and" or follows(before, "between"))


def _whole(value: int, phrase: str, before: str, after: str) -> str:
    if (scaled := re.fullmatch(f"(.+) ({MILLIONS})", phrase)) and (count := cardinal(re.sub("^a$", "one", scaled[1]))):
        return f"{count:,} {scaled[2]}" if count < 1000 else f"{value:,}"
    is_count = follows(before, BEFORE_COUNT) or precedes(after, f"{COUNTED}|of|{MEASURES}")
    is_like_year = value == 2000 or (1000 < value < 2000 and "thousand" not in phrase)
    is_dated = follows(before, "in|since|year") and not precedes(after, r"\w+[^a]s")
    may_be_year = (2000 < value < 2100 and "thousand" in phrase) or (is_like_year and is_dated)
    is_name = follows(before, "flight|route|page|russell") or re.match(f" (?:{_STREET})", after)
    return str(value) if (may_be_year and not is_count) or is_name else f"{value:,}"


def _decimal(phrase: str) -> str | None:
    """The digits of a decimal, with any millions in words: 4.6, 2.5 million."""
    match = re.fullmatch(rf"(?:(.+) )?(?:point (.+?)|and a (half))( (?:{MILLIONS}))?", phrase)
    if not match or re.search(MILLIONS, match[1] or ""):
        return None
    whole = 0 if match[1] in (None, "nought") else cardinal(match[1])
    if whole is None and re.fullmatch(f"one oh (?:{UNIT})", match[1]):  # A radio station's frequency.
        whole = int(digits(match[1]) or 0)
    fraction = "5" if match[3] else None if "hundred" in match[2] else digits(match[2])
    if fraction is None and re.fullmatch(BELOW_100, match[2]):
        fraction = str(cardinal(match[2]))
    return None if whole is None or fraction is None else f"{whole:,}.{fraction}{match[4] or ''}"


def _is_decimal(phrase: str, before: str, after: str) -> bool:
    """Whether "point" is the decimal point, and not the noun of "at one point" or "at this point"."""
    has_unit = precedes(after, MEASURES) and not precedes(after, f"(?:{PERCENT}) of")
    if phrase.startswith("point"):
        return has_unit and follows(before, "by|of|to|up|down|at|just|only|about|was|is|rose|fell|grew")
    if phrase.startswith("one point") and follows(before, "at"):
        opens_clause = not re.search(r"(?i)\w at $", before) or follows(before, "(?:and|but|that|when|said) at")
        return has_unit and not opens_clause
    return True


def _is_place(value: int, phrase: str, before: str, after: str) -> bool:
    """Whether an ordinal is written in digits: not "a tenth", "a thirty second advert" or "twenty first graders"."""
    if value < 10 or follows(before, "an?|one") or not before:
        return False
    if " " not in phrase:
        return True
    if precedes(after, f"{_NUMBERED}|of"):
        return follows(before, _DETERMINERS) or not precedes(after, "of")
    is_count = phrase.endswith("second") or precedes(after, _AFTER_FIRST)
    return follows(before, _DETERMINERS) and not is_count and (value < 100 or " and " in phrase)
