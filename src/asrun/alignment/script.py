"""A script as phrases: the sentences, headings, directions and labels that may each be said or not."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from asrun.core.errors import InputError
from asrun.formats.readers import Block, read_text_document
from asrun.formats.tokens import tokens_of
from asrun.formats.words import one_line
from asrun.text.scripts import UNSPACED
from asrun.text.sentences import ends_sentence, split_text

Kind = Literal["speech", "heading", "direction", "label"]

MOST_CHARACTERS = 3_000_000
"""About fifty hours of speech."""
_SHORTEST_WRAPPED_LINE = _LONGEST_HEADING = 50
_LONGEST_NAME = 4
"""In words."""
_DIRECTION = re.compile(r"(\s*(?:\[[^][]*\]+|\(+[^()]*\)+|（[^（）]*）|【[^【】]*】|\{[^{}]*\}|<[^<>]*>)[^\w\s\[(]*)")
_LABEL = re.compile(r"(?P<name>[^\W\d_][\w .'’-]{0,39}?)\s*(?:\([^()]*\)|\[[^][]*\])?\s*(?::(?!\S)|：)")
_NEW_VOICE = re.compile(r"^(?:>>+|[-–—](?![\d-]))\s*")
_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "van", "von"})
_NOT_PEOPLE = re.compile(r"cue|date|duration|fx|gfx|headline|intro|music|note|outro|sfx|slug|tag|title|(story|item).*")
"""The labels of a running order that say what follows, and not who says it."""


@dataclass(frozen=True)
class Phrase:
    words: tuple[str, ...]
    """As typed, each with its punctuation and the space before it."""
    kind: Kind
    block: int
    """The index of its paragraph or cue."""
    opens: bool
    """Whether a new sentence starts here, whatever the punctuation before it."""
    name: str | None = None
    """The person that a label names."""

    @property
    def text(self) -> str:
        return "".join(self.words).strip()


@dataclass(frozen=True)
class Script:
    name: str
    blocks: tuple[Block, ...]

    @classmethod
    def read(cls, path: Path) -> "Script":
        script = cls(path.name, tuple(read_text_document(path)))
        if (size := sum(len(block.text) for block in script.blocks)) > MOST_CHARACTERS:
            raise InputError(
                f"{path} has {size:,} characters, and a script may have {MOST_CHARACTERS:,}; "
                "give only the part for this recording"
            )
        if not script.phrases:
            raise InputError(f"{path} has no words; give the script or subtitles of the recording")
        return script

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(repr(list(map(astuple, self.blocks))).encode(errors="replace")).hexdigest()

    @cached_property
    def phrases(self) -> list[Phrase]:
        has_stops = not self.is_timed and 3 * sum(ends_sentence(block.text) for block in self.blocks) > len(self.blocks)
        return [phrase for number, block in enumerate(self.blocks) for phrase in _phrases(block, number, has_stops)]

    @cached_property
    def words(self) -> list[str]:
        return [word for phrase in self.phrases for word in phrase.words]

    @cached_property
    def phrase_of(self) -> list[int]:
        """For each word, the index of its phrase."""
        return [number for number, phrase in enumerate(self.phrases) for _ in phrase.words]

    @cached_property
    def ranges(self) -> list[range]:
        """For each phrase, the indices of its words."""
        ranges = [range(0)]
        for phrase in self.phrases:
            ranges.append(range(ranges[-1].stop, ranges[-1].stop + len(phrase.words)))
        return ranges[1:]

    @cached_property
    def is_timed(self) -> bool:
        """Whether it is subtitles."""
        return all(block.end is not None for block in self.blocks)


def _phrases(block: Block, number: int, has_stops: bool) -> Iterator[Phrase]:
    """`has_stops` says that the script ends its sentences, so that a short line without a stop is a heading."""
    is_cue = block.end is not None
    for line in _lines(block):
        text = _NEW_VOICE.sub("", line) if is_cue else line
        opens = text != line or not is_cue
        if not block.heading and (label := _label(text)):
            name = None if _NOT_PEOPLE.fullmatch(label["name"].casefold()) else label["name"]
            yield Phrase(split_words(label[0]), "label", number, True, name)
            text, opens = text[label.end() :], False
        is_title = has_stops and text == line and len(line) <= _LONGEST_HEADING and line[-1].isalnum()
        for words, kind in _parts(text):
            yield Phrase(words, "heading" if block.heading or is_title else kind, number, opens)
            opens = False


def _lines(block: Block) -> Iterator[str]:
    """The block's lines, with those joined that were only wrapped."""
    lines = [line for line in map(one_line, block.text.splitlines()) if line]
    joined: list[list[str]] = []
    for line in lines:
        if joined and _is_wrapped(joined[-1][-1], line, block):
            joined[-1].append(line if UNSPACED.match(line) else f" {line}")
        else:
            joined.append([line])
    return map("".join, joined)


def _is_wrapped(line: str, following: str, block: Block) -> bool:
    if _label(following) or _NEW_VOICE.match(following):
        return False
    if block.end is not None:
        return True
    is_full = len(line) >= _SHORTEST_WRAPPED_LINE and not line.isupper()
    return not ends_sentence(line) and (is_full or following[0].islower())


def _label(line: str) -> re.Match[str] | None:
    """The opening of a line that may name who says it. Only the sound can show that it is not said itself."""
    label = _LABEL.match(line)
    parts = label["name"].split() if label else []
    is_name = 0 < len(parts) <= _LONGEST_NAME and all(not part[0].islower() or part in _PARTICLES for part in parts)
    return label if is_name else None


def _parts(line: str) -> Iterator[tuple[tuple[str, ...], Kind]]:
    """The words of each sentence of a line, and of each aside in brackets."""
    for number, part in enumerate(_DIRECTION.split(line)):
        for text in [part] if number % 2 else _sentences(part):
            if any(map(str.isalnum, text)):
                yield split_words(text), "direction" if number % 2 else "speech"


def _sentences(text: str) -> list[str]:
    """The text's sentences. Marks that stand alone, as after a French question, stay with the one before."""
    sentences: list[str] = []
    for sentence in split_text(text):
        if sentences and not all(any(map(str.isalnum, one)) for one in (sentence, sentences[-1])):
            sentences[-1] += f" {sentence}"
        else:
            sentences.append(sentence)
    return sentences


def split_words(text: str) -> tuple[str, ...]:
    """A text's words. What has no letter or digit joins the word before it, or at the start the one after."""
    words: list[str] = []
    for token in tokens_of(text.strip()):
        if words and not (_is_word(token) and _is_word(words[-1])):
            words[-1] += token
        else:
            words.append(token)
    return tuple(words)


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))
