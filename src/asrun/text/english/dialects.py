"""British and American spelling, from the list of pairs in Whisper's text normaliser."""

import json
import re
from functools import cache, partial
from importlib.resources import files
from typing import Literal

from asrun.text.edits import Rule, around, follows, mentions, precedes, substitution

Dialect = Literal["en-GB", "en-US"]

_DIFFERENCES = (
    ("our", "or"), ("is(?=[aei])", "iz"), ("ys(?=[ei])", "yz"), ("(?<=[tbgvh])re", "er"),
    ("(?<=[tb])r(?=ed|ing)", "er"), ("ll(?=ed|ing|[eo]r|ous|ist|en|est)", "l"), ("(?<=[aeio])l(?=s?$|ment|ful)", "ll"),
    ("[ao]e(?!$)", "e"), ("enc(?=e)", "ens"), ("(?<=catalog)ue?", ""), ("logued", "loged"), ("grey", "gray"),
    ("aluminium", "aluminum"), ("plough", "plow"), ("jewellery", "jewelry"), ("(?<=m)ou(?=l[dt])", "o"),
    ("scept(?=ic)", "skept"), ("pyj", "paj"), ("moust", "must"), ("^cos(?=[yi])", "coz"), ("oeuvre?", "euver"),
    ("oeuvr", "euver"), ("aerop", "airp"), ("sulph", "sulf"), ("ageing", "aging"), ("artef", "artif"),
    ("practis", "practic"), ("cheque", "check"), ("tyre", "tire"), ("programme", "program"), ("storey", "story"),
    ("storeys", "stories"), ("draught", "draft"), ("kerb", "curb"),
)  # fmt: skip
"""The differences that are current. The list also has old forms such as gaol, and pairs that differ in meaning."""
_SHARED = re.compile(
    r"analyses|paralyses|catalyses|glamour\w*|archaeo\w+|aesthet\w+|mediaeval|primaeval|encyclopaed\w+|praesidium\w*"
    r"|chimaera\w*|louvre\w*|philtre\w*|draughts|instals?|[gj]aol\w*|foet\w+|homoeo\w+|tranquill?y|bougainv\w+|edoema"
)
"""Words of the list that are left alone: both countries write them so, or neither does now."""
_AMBIGUOUS = re.compile(
    r"check(?:s|ed)?|tires?|programs?|stor(?:y|ies)|draft\w*|curbs?|(?:micro)?meters?|licens(?:es?|ed|ing)|practices?"
    r"|rigor|humors|prizes?|prized|prizing|molder\w*"
)
"""American spellings that Britain has too, in another sense or part of speech."""
_NAMES = ("labour", "labor", "grey", "gray", "tyre")
"""These may be names even at the start of a sentence."""
_AMOUNT = r"[\d.,]+|one|two|three|four|five|six|seven|eight|nine|hundred|thousand|million|square|cubic|few|several"


def respelling(dialect: Dialect) -> Rule:
    return substitution(r"(?<![\w.@/])[A-Za-z]{4,}(?![\w@]|\.\w)", partial(_respelt, dialect=dialect))


def _respelt(match: re.Match[str], dialect: Dialect) -> str | None:
    word = match[0].lower()
    if (new := _spellings(dialect).get(word)) is None:
        return None
    before, after = around(match)
    if dialect == "en-GB" and _AMBIGUOUS.fullmatch(word) and not _has_british_sense(word, before, after):
        return None
    if match[0].islower():
        return new
    is_name = any(map(str.isalnum, before)) or re.match(" (?:of )?[A-Z]", after) or word in _NAMES
    return new.capitalize() if match[0].istitle() and not is_name else None


def _has_british_sense(word: str, before: str, after: str) -> bool:
    """Whether an ambiguous word is clearly the one that Britain spells otherwise."""
    match word.removesuffix("s"):
        case "program":
            is_verb = follows(before, "to|can|will|they|we|you|I")
            return not is_verb and not mentions(before + after, r"comput\w+|software|code|coding|apps?|install\w*")
        case "meter":
            return follows(before.replace("-", " "), _AMOUNT)
        case "license":
            return follows(before, r"an?|the|his|her|their|its|your|my|driving|driver['’]s|TV") or precedes(
                after, "fees?"
            )
        case "tire":
            return follows(before, "flat|spare|car|truck|front|rear|burning|rubber|the|a|new|winter")
        case "check":
            return follows(before, r"blank|stimulus|pay|(?:wr[io]te|cash(?:ed)?) a") or bool(
                re.match(r" for [$£€]", after)
            )
        case "practice":
            return follows(before, "they|we|you|I|must|should|who")
        case "story":
            return follows(before.replace("-", " "), f"{_AMOUNT}|multi") and precedes(
                after, "building|block|house|tower"
            )
    return False


@cache
def _spellings(dialect: Dialect) -> dict[str, str]:
    """The other dialect's spellings, each with this one's."""
    listed = json.loads(files("whisper_normalizer").joinpath("normalizers", "english.json").read_bytes())
    pairs = {old: new for old, new in listed.items() if not _SHARED.fullmatch(old) and _is_current(old, new)}
    return pairs if dialect == "en-US" else {american: british for british, american in pairs.items()}


def _is_current(british: str, american: str) -> bool:
    forms = {british}
    for pattern, written in _DIFFERENCES:
        if re.search(pattern, british):
            forms |= {re.sub(pattern, written, form, count=count) for form in forms for count in (0, 1)}
    return american in forms and american != british
