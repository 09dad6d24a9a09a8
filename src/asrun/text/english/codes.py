"""English numbers that are no amounts: names such as COVID-19 and the M25, telephone numbers and scores."""

import re

from asrun.text.edits import around, follows, mentions, precedes, substitution
from asrun.text.english.number_words import (
    BELOW_100,
    CONTEST,
    COUNTED,
    NUMBER_WORD,
    UNIT,
    WEEKDAYS,
    cardinal,
    digits,
    pair,
    plain,
)

_END = r"\b(?![ -](?:hundred|thousand|million|billion|point|percent|times)\b)"
_DESIGNATIONS = {
    "G": ("", (7, 8, 20, 77)), "Q": ("", range(1, 5)), "CO": ("", (2,)), "MI": ("", (5, 6)), "MP": ("", (3, 4)),
    "COP": ("", range(10, 100)), "F": ("-", (14, 15, 16, 18, 22, 35)), "B": ("-", (21, 52)), "AK": ("-", (47,)),
    "AR": ("-", (15,)), "COVID": ("-", (19,)), "Covid": ("-", (19,)), "covid": ("-", (19,)),
}  # fmt: skip
"""Letters, what joins them to a number, and the numbers that they take. In "plan B two days later" they take none."""

_DIGIT = rf"(?:(?:double|triple) )?(?:{UNIT}|zero|oh|o)(?: hundred)?\b"
_CALLING = r"call\w*|\w*phone\w*|dial\w*|text|ring|fax|\w*line|number|whatsapp|reach|contact"

_SERIAL = rf"(?:{NUMBER_WORD})(?:[ -](?:{NUMBER_WORD}|oh)){{0,3}}\b(?![ -](?:{NUMBER_WORD}|oh|point)\b)"

_SET = rf"(?:six|seven) (?:{UNIT}|love)|(?:{UNIT}|love) (?:six|seven)"
_RESULT = "win|victory|defeat|loss|lead|draw|tie|vote|ruling|decision|majority"
_POINTS = (
    rf"one oh (?:{UNIT})\b"
    rf"|(?:(?:{UNIT}) (?:hundred (?:and )?)?(?=\w+t(?:y|een)|ten|eleven|twelve))?{BELOW_100}\b|\d{{1,3}}\b"
)


def _designation(match: re.Match[str]) -> str | None:
    joiner, numbers = _DESIGNATIONS[match[1]]
    number = int(match[2]) if match[2].isdigit() else cardinal(plain(match[2]))
    return f"{match[1].upper()}{joiner}{number}" if number in numbers else None


def _serial(said: str) -> str | None:
    """The digits of "seven thirty seven", "four oh six" or "twenty five"."""
    phrase = plain(said)
    if halves := pair(phrase):
        return f"{halves[0]}{halves[1]:02}"
    value = cardinal(phrase)
    return digits(phrase) if value is None else str(value)


def _numbered(match: re.Match[str], joiner: str) -> str | None:
    number = None if precedes(around(match)[1], f"{COUNTED}|percent") else _serial(match[2])
    return number and f"{match[1]}{joiner}{number}"


def _named_number(match: re.Match[str]) -> str | None:
    """A plain number is left to the rules for amounts. In "the flight two twenty year olds took", there are two."""
    is_noun = match[1].islower() and follows(around(match)[0], "the|an?|this|that|each")
    return None if is_noun or cardinal(plain(match[2])) is not None else _numbered(match, " ")


def _telephone(match: re.Match[str]) -> str | None:
    groups = [digits(plain(group)) or "" for group in match[0].split(", ")]
    number = "".join(groups)
    is_counting = number in "0123456789" or number in "9876543210"
    before = around(match)[0]
    if not all(groups) or is_counting or follows(before, NUMBER_WORD):
        return None
    if number in ("911", "999", "112", "111", "000") and mentions(match.string, _CALLING):
        return number
    if not mentions(before, _CALLING):
        return None
    if american := re.fullmatch(r"(?:(1)?([2-9]\d\d))?([2-9]\d\d)(\d{4})", number):
        return "-".join(filter(None, american.groups()))
    return (" ".join(groups) if min(map(len, groups)) > 1 else number) if 5 <= len(number) <= 15 else None


def _points(said: str) -> int | None:
    phrase = plain(said)
    if phrase.isdigit() or phrase in ("nil", "nothing", "zero"):
        return int(phrase) if phrase.isdigit() else 0
    halves = pair(phrase)
    return 100 * halves[0] + halves[1] if halves and halves[0] < 10 else cardinal(phrase)


def _score(match: re.Match[str]) -> str | None:
    """A range rises and a score is said with the winner first, so "won three to one" is a score."""
    (before, after), first, second = around(match), _points(match[1]), _points(match[3])
    if first is None or second is None or first < second or follows(before, f"from|at|point|{NUMBER_WORD}"):
        return None
    if match[2] != " to " and match[3] != "nil" and (first > 9 or first == second):
        return None
    is_last = re.match(
        rf"(?i)[.,?!](?!\d)|$| (?:in|on|at|to|with|over|against|after|last|yesterday|{WEEKDAYS})\b", after
    )
    return f"{first}-{second}" if (_is_contest(before) and is_last) or precedes(after, _RESULT) else None


def _sets(match: re.Match[str]) -> str | None:
    """A tennis score, in which a set that was lost rises."""
    games = [cardinal(word) or 0 for word in plain(match[0]).split()]
    sets = (f"{won}-{lost}" for won, lost in zip(games[::2], games[1::2], strict=True))
    return ", ".join(sets) if _is_contest(around(match)[0]) else None


def _all_hours(match: re.Match[str]) -> str | None:
    before, after = around(match)
    return None if _is_contest(before) or precedes(after, _RESULT) else "24/7"


def _is_contest(before: str) -> bool:
    return re.search(rf"(?i)\b(?:{CONTEST})(?: [\w'’]+){{0,3}},? $", before) is not None


RULES = (
    substitution(rf"\b({'|'.join(_DESIGNATIONS)})[ -]((?i:{BELOW_100})|\d\d?){_END}", _designation),
    substitution(rf"\b((?:[Tt]he|Airbus) [AM]|[Ff]light [A-Z]{{2}}) ({_SERIAL})", lambda match: _numbered(match, "")),
    substitution(rf"\b((?:[Oo]n|along|near|onto|\w+bound) I) ({_SERIAL})", lambda match: _numbered(match, "-")),
    substitution(rf"(?i)\b(flight|route|highway|interstate|section|room|boeing) ({_SERIAL})", _named_number),
    substitution(rf"\bH ({UNIT}) N ({UNIT})\b", lambda match: f"H{cardinal(match[1])}N{cardinal(match[2])}"),
    substitution(
        r"(?<!ty )\b(?i:(three|four|five))[ -]([GD])\b(?![.'’]\w)", lambda m: f"{cardinal(m[1].lower())}{m[2]}"
    ),
    substitution(rf"(?i)\btwenty[ -]four[ -]seven{_END}", _all_hours),
    substitution(r"(?i)(?<=since )nine[ -]eleven\b|\bnine[ -]eleven(?= (?:terror\w* )?(?:attacks|memorial))", "9/11"),
    substitution(rf"(?i)(?<!ty )\b{_DIGIT}(?:(?:,? |-){_DIGIT}){{2,}}(?![ -](?:{NUMBER_WORD})\b)", _telephone),
    substitution(rf"(?<!ty )\b(?:{_SET})(?:,? (?:{_SET})){{1,4}}\b(?![ -](?:{NUMBER_WORD})\b)", _sets),
    substitution(
        rf"(?i)(?<![\w$£€.,:-])({_POINTS})(?<!ty(?= (?:{UNIT})\b))( to | )({_POINTS}|nil\b|zero\b|nothing\b)", _score
    ),
)
