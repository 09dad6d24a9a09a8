"""The entries of a list of replacements, as people type, paste or export it."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from asrun.core.errors import InputError
from asrun.formats.text_file import read_text, visible

MOST_ENTRIES = 20_000
LONGEST_PHRASE = 200
MOST_MEGABYTES = 10

_ARROW = re.compile(r"[→⇒➔➜⟶\uf0e0\uf0e8]|[-–—=]{1,2}>")
"""The last two letters are the arrows that Word makes of --> and ==>."""
_BULLET = re.compile(r"^(?:[•◦▪·\uf0b7]\s*|(?:[-*]|\d{1,5}[.)])\s+(?![-=→]))")
_COMMENT = re.compile(r"^#(?:\s.*|#.*)?$|\s#\s.*|^sep=.$")
_QUOTED = re.compile(r"""["“„«'‘`](.*)["”“»'’`]""")
_OLD_HEADING = re.compile("(?i)from|find|search|wrong|old|original|source|before")
_NEW_HEADING = re.compile("(?i)to|replace(?:ment| with)?|right|correct|new|target|after")
_FORM = 'write each as "Labour → Labor", with ->, =, a tab or a comma for the arrow if you like'


def read_replacements(path: Path) -> dict[str, str]:
    """Each phrase of a file, with what is written for it."""
    text = unicodedata.normalize("NFC", visible(read_text(path, MOST_MEGABYTES)))
    if re.match(r"""\s*(?:[{\[]\s*["{\[]|<[?!a-zA-Z])""", text):
        raise InputError(f"{path} is JSON or markup; give plain text, and {_FORM}")
    entries: dict[str, str] = {}
    table: _Table | None = None
    for number, typed in enumerate(text.split("\n"), 1):
        place = f"{path}, line {number},"
        if len(typed) > 10 * LONGEST_PHRASE:
            raise InputError(f"{place} is too long for a replacement; give one to a line")
        line = _BULLET.sub("", _COMMENT.sub("", typed.strip(" ")))
        if not line.strip('\t ,;"\xa0') or line.startswith(("# ", "```")):
            continue
        if not (entries or table) and (table := _table(line)):
            continue
        cells = table.pair(line) if table else _pair(line)
        if not (entries or table) and _is_heading(cells):
            continue
        if len(cells) != 2 or not all(cells):
            raise InputError(f"{place} is not one phrase and its replacement; {_FORM}")
        old, new = cells
        if max(len(old), len(new)) > LONGEST_PHRASE:
            raise InputError(f"{place} has a phrase of over {LONGEST_PHRASE} characters; shorten it")
        if entries.setdefault(old, new) != new:
            raise InputError(f"{place} gives {old!r} a second replacement; keep {entries[old]!r} or {new!r}")
        if len(entries) > MOST_ENTRIES:
            raise InputError(f"{path} has over {MOST_ENTRIES:,} replacements; keep those that may be needed")
    if not entries:
        raise InputError(f"{path} holds no replacements; {_FORM}")
    return entries


@dataclass(frozen=True)
class _Table:
    """What a row of headings says of the rows under it."""

    separator: str
    old: int
    new: int

    def pair(self, line: str) -> list[str]:
        cells = _cells(line, self.separator)
        return [cells[column] for column in (self.old, self.new) if column < len(cells)]


def _table(line: str) -> _Table | None:
    """The table that a line heads, if it names both columns, as "from,to" does."""
    cells = _cells(line, separator := _separator(line))
    old, new = ([n for n, cell in enumerate(cells) if name.fullmatch(cell)] for name in (_OLD_HEADING, _NEW_HEADING))
    return _Table(separator, old[0], new[0]) if old and new and separator != "=" else None


def _is_heading(cells: list[str]) -> bool:
    """Whether a pair only names the two sides, as "Wrong → Right" does above a list."""
    return len(cells) == 2 and bool(_OLD_HEADING.fullmatch(cells[0]) and _NEW_HEADING.fullmatch(cells[1]))


def _pair(line: str) -> list[str]:
    """A line's parts. A spreadsheet may add empty cells."""
    if _ARROW.search(line):
        return list(map(_tidied, _ARROW.split(line)))
    return list(filter(None, _cells(line, _separator(line))))


def _separator(line: str) -> str:
    bare = re.sub(r'"[^"]*"', "", line)
    return next((sign for sign in "\t=;" if sign in bare), ",")


def _cells(line: str, separator: str) -> list[str]:
    return list(map(_tidied, next(csv.reader([line], delimiter=separator, skipinitialspace=True))))


def _tidied(cell: str) -> str:
    text = " ".join(cell.split())
    return quoted[1].strip() if (quoted := _QUOTED.fullmatch(text)) else text
