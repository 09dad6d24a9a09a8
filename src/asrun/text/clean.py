"""The clean read: from sentences as they were said to the text that is published."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rapidfuzz.distance import Postfix, Prefix

from asrun.core.transcript import Utterance, Word
from asrun.text import marks, numbers
from asrun.text.disfluencies import fluent
from asrun.text.edits import Edit, Rule, as_said, capitalised, edited, reworded, text_of
from asrun.text.english import rules as english
from asrun.text.english.dialects import Dialect, respelling
from asrun.text.phrases import Phrases, Replacements
from asrun.text.sentences import ends_sentence


@dataclass(frozen=True, kw_only=True)
class Style:
    """How what was said is written."""

    clean: bool = True
    """Whether fillers are left out, and numbers, titles and marks are put in news style."""
    dialect: Dialect | None = None
    replacements: Replacements = field(default_factory=Replacements)
    vocabulary: tuple[str, ...] = ()
    """Spellings that no rule changes."""

    @cached_property
    def listed(self) -> Phrases:
        return Phrases(self.vocabulary)

    @cached_property
    def settled(self) -> Phrases:
        """The vocabulary, and what the replacements write."""
        return Phrases([*self.vocabulary, *self.replacements.entries.values()])


def published(
    sentences: Sequence[Utterance], style: Style, is_typed: Callable[[Utterance], bool] = lambda _: False
) -> list[Utterance]:
    """One programme's sentences in a style. Each word that differs from what was said keeps that in `said`.

    A sentence of nothing but fillers is kept in the `said` of its neighbour.
    """
    result: list[Utterance] = []
    left_out: tuple[Word, ...] = ()
    opens = True
    for sentence in sentences:
        if is_typed(sentence) or not sentence.words:
            result.append(sentence)
        elif words := _written(sentence.words, sentence.language or "", style, opens):
            if left_out:
                words[0], left_out = replace(words[0], said=left_out + as_said(words[:1])), ()
            result.append(replace(sentence, start=words[0].start, end=words[-1].end, words=tuple(words)))
        else:
            left_out += sentence.words
        opens = not result or ends_sentence(result[-1].text)
    if left_out and result and result[-1].words:
        *words, last = result[-1].words
        result[-1] = replace(result[-1], words=(*words, replace(last, said=as_said([last]) + left_out)))
    return result or list(sentences)


def respelt(text: str, language: str, style: Style) -> str:
    """A title or keyword with the style's replacements and dialect."""
    return text_of(_written([Word(0, 0, text)], language, replace(style, clean=False), opens=False))


def _written(said: Sequence[Word], language: str, style: Style, opens: bool) -> list[Word]:
    # An entry may name the words as they were said or as they are written, so replacements come first and last.
    words = _applied([style.replacements.edits], list(said), style.listed)
    if style.clean:
        words = fluent(words, language, _covered(words, style.settled))
    if words:
        words = _applied(_rules(language, style), words, style.settled)
    if style.clean and opens and words and 0 not in _covered(words, style.listed):
        words[0] = reworded(words[0], capitalised(words[0].word, language))
    return words


def _rules(language: str, style: Style) -> Iterator[Rule]:
    if style.clean:
        yield from english.rules(style.dialect) if language == "en" else numbers.rules(language)
        yield from marks.RULES.get(language, ())
    if style.dialect and language == "en":
        yield respelling(style.dialect)
    yield style.replacements.edits


def _applied(rules: Iterable[Rule], words: list[Word], kept: Phrases) -> list[Word]:
    """The words after each rule in turn, without the edits that would change a phrase of `kept`."""
    text = text_of(words)
    for rule in rules:
        if edits := list(rule(text)):
            ranges = [(start, stop) for start, stop, _ in kept.found_in(text)]
            changes = ((edit, *_changed_range(edit, text)) for edit in edits)
            allowed = [edit for edit, first, last in changes if not any(a < last and first < b for a, b in ranges)]
            words = edited(words, allowed)
            text = text_of(words)
    return words


def _changed_range(edit: Edit, text: str) -> tuple[int, int]:
    """The edit's range without the characters at its ends that stay."""
    old = text[edit.start : edit.stop]
    head = Prefix.similarity(old, edit.text)
    tail = Postfix.similarity(old[head:], edit.text[head:])
    is_inside_word = old[head - 1 : head].isalpha() and edit.text[head : head + 1].isalpha()
    return edit.start + head - is_inside_word, edit.stop - tail


def _covered(words: Sequence[Word], phrases: Phrases) -> set[int]:
    """The indexes of the words that are part of a phrase."""
    ranges = [(start, stop) for start, stop, _ in phrases.found_in("".join(word.word for word in words))]
    covered, position = set(), 0
    for index, word in enumerate(words if ranges else ()):
        if any(start < position + len(word.word) and position < stop for start, stop in ranges):
            covered.add(index)
        position += len(word.word)
    return covered
