"""Finding what may be people's names in a sentence, by their capitals and the words around them."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

_WORD = re.compile(r"(?:[^\W\d_]\.){2,}|\w+(?:['’-]\w+)*")
_POSSESSIVE = ("'s", "’s")
_MOST_WORDS = 3


@dataclass(frozen=True)
class Name:
    """A name without its titles."""

    text: str
    start: int
    """Where its titles start in the sentence, or else where it does."""
    end: int
    title: str | None
    """The office or form of address just before it, in lower case."""

    @property
    def is_full(self) -> bool:
        return " " in self.text

    @property
    def is_personal(self) -> bool:
        """Whether anything but its capitals shows that it is a person's."""
        return self.title is not None or has_given_name(self.text)


def has_given_name(name: str) -> bool:
    return re.split("[ -]", name)[0].lower() in listed("given")


def listed(kind: str) -> frozenset[str]:
    """One of the lists in words.toml."""
    return _lists()[kind]


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files(__package__).joinpath("words.toml").read_text("utf-8"))
    return {kind: frozenset(words.split()) for kind, words in lists.items()}


def find_names(sentence: str) -> Iterator[Name]:
    """The runs of capitalised words that could be a name. Many are places: the caller judges by their context."""
    words = list(_WORD.finditer(sentence))
    for first, stop in _capitalised_runs(sentence, words):
        start = first
        while start < stop:
            end = next((index for index in range(start, stop) if not _may_be_name(words, index, stop)), stop)
            if end > start and (name := _name(sentence, words, first, start, end, stop)):
                yield name
            start = end + 1


def _capitalised_runs(sentence: str, words: Sequence[re.Match[str]]) -> Iterator[tuple[int, int]]:
    first = None
    for index, word in enumerate(words):
        follows = index + 1 < len(words) and _are_joined(sentence, word, words[index + 1])
        is_inside = first is not None and follows and not _is_opener(words[index - 1][0])  # Not "Ich bin".
        is_particle = is_inside and word[0] in listed("particles")
        if word[0][0].isupper() or is_particle or re.match(r"(?:al-|el-|d['’])[A-Z]", word[0]):
            first = index if first is None else first
            if not follows:
                yield first, index + 1
                first = None
        elif first is not None:
            stop = index
            while words[stop - 1][0].islower():
                stop -= 1
            yield first, stop
            first = None


def _are_joined(sentence: str, word: re.Match[str], following: re.Match[str]) -> bool:
    gap = sentence[word.end() : following.start()]
    return gap == " " or (gap == ". " and (len(word[0]) == 1 or word[0].lower() in listed("titles")))


def _may_be_name(words: Sequence[re.Match[str]], index: int, stop: int) -> bool:
    word = words[index][0]
    plain, before = word.lower(), [other[0].lower() for other in words[max(index - 2, 0) : index]]
    if len(word) == 1:  # An initial, unless it is "I" or one of several spelt letters.
        return index + 1 < stop and len(words[index + 1][0]) > 1 and bool(before) and before[-1] in listed("given")
    if plain in listed("titles"):  # King and Bishop are surnames too.
        return index + 1 == stop and bool(before) and before[-1] in listed("given")
    if plain in listed("portfolios") or plain in listed("others") or plain in listed("suffixes"):
        return False
    return not (_is_opener(word) or word.isupper() or word.endswith(_POSSESSIVE) or any(map(str.isdigit, word)))


def _is_opener(word: str) -> bool:
    return word[0].isupper() and re.split("['’]", word.lower())[0] in listed("openers")


def _name(sentence: str, words: Sequence[re.Match[str]], first: int, start: int, end: int, stop: int) -> Name | None:
    """The name in words `start` to `end`, which lie in the capitalised run from `first` to `stop`."""
    following = words[end][0] if end < stop else ""
    plain = following.lower()
    has_suffix = plain in listed("suffixes")
    # "Fulton County", "Texas Governor" and "Joe Biden's" are not names, but a station's letters may follow one.
    if following and not (has_suffix or following.isupper() or _is_opener(following)):
        return None
    title = _title(sentence, words, start, is_full=end - start > 1)
    given = next((index for index in range(start, end - 1) if has_given_name(words[index][0])), None)
    if given is not None and given > start and end - start >= _MOST_WORDS and not title:
        start = given
    if end - start > 2 and words[end - 1][0].lower() in listed("datelines"):
        end -= 1
    own = [word[0] for word in words[start:end]]
    previous = words[start - 1][0].lower() if start > first else ""
    if sum(word.lower() not in listed("particles") for word in own) > _MOST_WORDS or own[-1].islower():
        return None
    if previous in listed("others") and not title and not (len(own) > 1 and has_given_name(own[0])):
        return None  # "New York", "Hurricane Ida"
    for index in range(first, start):
        if _is_opener(words[index][0]) or words[index][0].endswith(_POSSESSIVE):
            first = index + 1
    text = sentence[words[start].start() : words[end - 1].end()]
    return Name(text, words[first].start(), words[end if has_suffix else end - 1].end(), title)


def _title(sentence: str, words: Sequence[re.Match[str]], start: int, *, is_full: bool) -> str | None:
    before = [word[0].lower() for word in words[max(start - 5, 0) : start]]
    # "The Prime Minister, Ann Lee, says"
    is_apposed = "the" in before and sentence[words[start - 1].end() : words[start].start()] == ", "
    if not start or not ((is_apposed and is_full) or _are_joined(sentence, words[start - 1], words[start])):
        return None
    if before[-1] in listed("portfolios"):
        return next((word for word in reversed(before) if word in listed("titles")), None)
    return before[-1] if before[-1] in listed("titles") else None
