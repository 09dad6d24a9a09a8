"""Typed text as lines and tokens, and the differences between two lists of tokens."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from asrun.text.scripts import TOKEN, UNSPACED


class Opcode(NamedTuple):
    """A run of old tokens, and the new ones that stand in their place."""

    tag: str
    """As in difflib: equal, replace, delete or insert."""
    old: range
    new: range


def lines_of(text: str) -> list[str]:
    """The sentences of a typed text: its lines that are not blank."""
    return [re.sub("[ \t]+", " ", line.strip()) for line in text.split("\n") if line.strip()]


def tokens_of(line: str) -> list[str]:
    """The words of a line, each with the space before it."""
    return TOKEN.findall(line if UNSPACED.match(line) else f" {line}")


def match_key(token: str) -> str:
    """A word without its case and punctuation, unless it is nothing else."""
    return "".join(filter(str.isalnum, token)).casefold() or token.strip()


def diff(old: Iterable[str], new: Iterable[str]) -> list[Opcode]:
    """The runs that lead from the old tokens to the new ones. Case and punctuation make no difference."""
    matcher = SequenceMatcher(None, list(map(match_key, old)), list(map(match_key, new)), autojunk=False)
    return [
        Opcode(tag, range(first, stop), range(new_first, new_stop))
        for tag, first, stop, new_first, new_stop in matcher.get_opcodes()
    ]
