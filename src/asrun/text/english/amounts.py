"""Signs for English percentages and money, and hyphens for ages and lengths. The numbers are in digits by now."""

import re

from asrun.text.edits import around, follows, mentions, precedes, substitution
from asrun.text.english.number_words import MILLIONS, MONTHS, NUMBER_WORD, PERCENT, TEN, UNIT, VALUES

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_ALONE = r"(?<![\w$£€.,:/])(?<![A-Za-z]-)"
_FEW_POUNDS = rf"(?:{UNIT})(?= pound)"
"""Still in words, since pounds may be a weight."""
_AFTER_CENTS = r"(?=[.,?!](?!\d)|$| (?:each|per|an?|and|for|on|at|in)\b)"
"""Shows that the 50 of "2 dollars 50" counts nothing else."""
_SIGNS = {"dollar": "$", "euro": "€", "pound": "£"}
_MONEY = (
    r"costs?|costing|pa(?:y|ys|id)|worth|fined?|prices?|priced|spen[dt]\w*|earn\w*|salary|wages?|budget|fund\w*|debts?"
    r"|tax\w*|profits?|invest\w+|loans?|fees?|bills?|sterling|pence|deal|contract|package|grants?|compensation"
    r"|damages|revenues?|jackpot|donat\w+|owe[ds]?|cash|money|[bt]r?illion|litre"
)
_PAYMENTS = r"notes?|coins?|vouchers?|tickets?|charges?|bonus|prize|reward|rebate|cap|rise|an? (?:year|month|week)"
_WEIGHT = r"weigh\w*|bombs?|bab(?:y|ies)|overweight|heavier|lighter|thrust|diet|recall\w*"
_CHANGES = "up|down|rose|fell|gained|climbed|jumped|dropped|slipped"
_COMPARED = "more|less|higher|lower|up|down|above|below|short|of"
"""After these, cents that follow a comma are another sum: "ten dollars, twenty cents more than before"."""
_SHARES = r"(?:per|a) share|earnings|dividends?|EPS"


def _money(match: re.Match[str]) -> str | None:
    amount, currency, cents = match["amount"], match["currency"].lower(), match["cents"] or match["bare"]
    before, after = around(match)
    if follows(before, rf"{TEN}|\d+ point") or (follows(before, r"\d{1,3}") and re.fullmatch(r"\d{3}", amount)):
        return None  # The end of a longer number: "twenty 5", "10 000".
    if currency == "pound":
        is_part = amount.isalpha() and follows(before, rf"(?:{NUMBER_WORD}|point|oh)(?: (?:and|to|or))?")
        if is_part or not _is_sterling(match):
            return None
        amount = str(VALUES.get(amount.lower(), amount))
    is_mixed = cents and not amount.replace(",", "").isdigit()
    if is_mixed or re.match(rf" (?:\d|(?:{NUMBER_WORD})\b)", after) or match[0].endswith("Euro"):
        return None
    return f"{_SIGNS[currency]}{amount}" + (f".{int(cents):02}" if cents else "")


def _is_sterling(match: re.Match[str]) -> bool:
    before, after = around(match)
    is_slimming = follows(before, "los[et]|losing|shed|gained|put on")
    # "A fifty pound fine" is money, but "a fifty pound bag" may be either, whatever else the sentence says.
    describes_thing = match[0].endswith("pound") and not precedes(after, rf"(?:\w+ ){{0,2}}(?:{_MONEY}|{_PAYMENTS})")
    is_light = (is_slimming or describes_thing) and not re.search(MILLIONS, match["amount"])
    is_weight = is_light or precedes(after, "of") or mentions(match.string, _WEIGHT)
    return mentions(match.string, _MONEY) and not is_weight


def _cents_a_share(match: re.Match[str]) -> str | None:
    """Company reports write $0.22 where news has 22 cents."""
    is_part = follows(around(match)[0], rf"(?:{NUMBER_WORD}|dollars?)(?: (?:to|or|and))?")
    if is_part or not mentions(match.string, _SHARES):
        return None
    return re.sub(r"\d+", lambda cents: f"$0.{int(cents[0]):02}", match[1])


def _range(match: re.Match[str]) -> str | None:
    """The sign for the first number of "26 to 27.5%" or "5 to $10"."""
    before = around(match)[0]
    low, high = (float(match[name].replace(",", "")) for name in ("low", "high"))
    is_other = re.fullmatch(r"(?:19|20)\d\d", match["low"]) or follows(before, rf"{MONTHS}|slide|page|age|aged")
    # In a poll, "up two to 35%" and "rose three to 40%" are changes in points.
    is_points = match["percent"] and follows(before, "up|down" if high <= 3 * low else _CHANGES)
    if low >= high or is_points or is_other or (match["link"] == "and" and not follows(before, "between")):
        return None
    return f"{match['sign'] or ''}{match['low']}{match['percent'] or ''}"


RULES = (
    substitution(rf"(?i)(?<=\d)[ -](?:(?:{PERCENT})\b|%)", "%"),
    substitution(
        rf"(?i){_ALONE}(?P<amount>{_NUMBER}(?: (?:{MILLIONS}))?|{_FEW_POUNDS})"
        r"[ -](?P<currency>dollar|euro|pound)s?\b(?!['’])"
        rf"(?:(?:,(?! \d+ \w+ (?:{_COMPARED})\b))? (?:and )?(?P<cents>\d\d?) (?:cents?|pence)\b"
        rf"| (?P<bare>\d\d){_AFTER_CENTS})?",
        _money,
    ),
    substitution(rf"(?<!half )\ba dollar (\d\d){_AFTER_CENTS}", r"$1.\1"),
    substitution(rf"{_ALONE}((?:(?:(?<=between )\d\d? and|\d\d? (?:to|or)) )?\d\d?) cents?\b", _cents_a_share),
    substitution(
        rf"{_ALONE}(?P<low>{_NUMBER})(?=(?: (?:{MILLIONS})(?= \w+ [$€£]))?"
        rf" (?P<link>to|or|and) (?P<sign>[$€£])?(?P<high>{_NUMBER})(?P<percent>%)?)",
        _range,
    ),
    substitution(r"(?<=\d)[ -]year[ -](olds?)\b", r"-year-\1"),
    substitution(
        r"(?i)\b((?:an?|the|his|her|its|their) \d{1,3}) (?=(?:year|month|week|day|hour|minute|second|page|member|story"
        r"|storey|mile|point) (?!of\b)\w)",
        r"\1-",
    ),
    substitution(r"\b((?:than|about|nearly|almost|some|least) [13-9])(\d00)\b(?= [a-z])", r"\1,\2"),
)
