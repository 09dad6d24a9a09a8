"""The user's names and terms, and how their spelling is restored in a transcript."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from asrun.core.errors import InputError
from asrun.core.transcript import Word
from asrun.formats.text_file import read_text

MOST_ENTRIES = 100_000
LONGEST_ENTRY = 200

# Letters that Unicode does not take apart into a plain letter and a mark.
_PLAIN = str.maketrans("ıłøđħ", "ilodh")
_SHORT_ENOUGH_TO_BE_A_WORD = 4


def folded(text: str) -> str:
    """Text as it is matched: no case or accents, and a space for each run of anything but letters and digits."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN))
    bare = "".join(character for character in decomposed if not "\u0300" <= character <= "\u036f")
    kept = "".join(character if unicodedata.category(character)[0] in "LMN" else " " for character in bare)
    return re.sub(" +", " ", kept)


class Vocabulary:
    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.spellings = {key: entry for entry in entries if (key := folded(entry).strip())}
        """Each entry as the user wrote it, by its folded form."""
        self._most_words = max((key.count(" ") + 1 for key in self.spellings), default=0)

    @classmethod
    def read(cls, path: Path) -> "Vocabulary":
        """One entry to a line. Empty lines and cells, and lines that start with #, are passed over."""
        lines = read_text(path).splitlines()
        if len(lines) > MOST_ENTRIES:
            raise InputError(f"{path} has {len(lines):,} lines; a vocabulary may have {MOST_ENTRIES:,}")
        entries = []
        for number, line in enumerate(lines, 1):
            entry = line.strip().strip(",;\t ")
            if len(entry) > LONGEST_ENTRY or "\t" in entry or ";" in entry:
                raise InputError(f"{path}, line {number}, is not one name or term; give one to a line")
            if entry.startswith('"') and entry.endswith('"'):
                entry = entry[1:-1].replace('""', '"')
            if not entry.startswith("#"):
                entries.append(unicodedata.normalize("NFC", " ".join(entry.split())))
        vocabulary = cls(entries)
        if not vocabulary.spellings:
            raise InputError(f"{path} holds no names or terms; give one to a line")
        return vocabulary

    def respelled(self, words: Sequence[Word]) -> Iterator[Word]:
        """The words, with each entry among them in the user's spelling and case."""
        index = 0
        while index < len(words):
            for count in range(min(self._most_words, len(words) - index), 0, -1):
                if spelled := self._respell(words[index : index + count]):
                    yield from spelled
                    index += count
                    break
            else:
                yield words[index]
                index += 1

    def _respell(self, words: Sequence[Word]) -> list[Word] | None:
        match = re.fullmatch(r"(\W*)(\w.*?)((?:['’]\w*)?\W*)", "".join(word.word for word in words))
        whole = re.fullmatch(r"(\W*)(\w.*?)(\W*)", match[0]) if match else None
        for before, heard, after in (found.groups() for found in (whole, match) if found):
            entry = self.spellings.get(folded(heard))
            if entry is None or re.search(r"[,;:?!]", heard):
                continue
            if heard.islower() and len(heard) <= _SHORT_ENOUGH_TO_BE_A_WORD and entry.lower() == heard:
                return None  # "will" and "us" are far commoner than Will and US.
            if heard[0].isupper() and entry.islower():
                entry = heard[0] + entry[1:]  # It may open a sentence.
            parts = f"{entry}{after.removeprefix(entry[-1]) if entry[-1] in '.!' else after}".split(" ")
            return _timed([before + parts[0], *(f" {part}" for part in parts[1:])], words)
        return None


def _timed(texts: Sequence[str], heard: Sequence[Word]) -> list[Word]:
    """New words in the place of those heard: one for one if they are as many, or else evenly spread."""
    if len(texts) == len(heard):
        return [Word(old.start, old.end, text, old.probability) for text, old in zip(texts, heard, strict=True)]
    start, step = heard[0].start, (heard[-1].end - heard[0].start) / len(texts)
    probability = fmean(word.probability for word in heard)
    return [Word(start + n * step, start + (n + 1) * step, text, probability) for n, text in enumerate(texts)]
