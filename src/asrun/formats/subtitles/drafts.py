"""The text of each cue, with its speaker's colour or name, before it is timed."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from math import inf
from operator import attrgetter
from typing import NamedTuple

from asrun.core.corrections import Correction
from asrun.core.errors import OutputError
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.clock import clock, milliseconds
from asrun.formats.options import ExportOptions
from asrun.formats.subtitles.breaks import CueLimits, CueText, break_up, rewrap
from asrun.formats.subtitles.direction import MARKS, Direction, base_direction
from asrun.formats.subtitles.layout_records import current_records, shown_lines, split_by_record
from asrun.formats.subtitles.script import east_asian_language, width
from asrun.formats.subtitles.styles import EAST_ASIAN, Style, style_for
from asrun.formats.text_file import visible
from asrun.formats.words import one_line, single_words

COLOURS = {"white": "#FFFFFF", "yellow": "#FFFF00", "cyan": "#00FFFF", "lime": "#00FF00"}
"""The BBC's speaker colours in its order, by their names in CSS and WebVTT."""
_LONG_MUSIC, _LABEL_SECONDS = 8.0, 4.0
_BRIEF_SENTENCE, _CLOSE_SENTENCES = 1.5, 0.6
_MOST_LINES = 11
_COMPOSED = partial(unicodedata.normalize, "NFC")


@dataclass(frozen=True)
class Medium:
    """The limits of a format that counts frames and has a fixed grid of characters, such as Teletext."""

    name: str
    spell: Callable[[str], str]
    """Rewrites text in the characters that the format has."""
    columns: int
    rows: int


class Draft(NamedTuple):
    """A cue before it is timed."""

    text: CueText
    passage: Utterance
    direction: Direction | None
    colour: str
    limits: CueLimits
    record: str | None = None


class Drafter:
    """Makes the text of each cue, from the transcript's sentences and music and from its cue records."""

    def __init__(self, transcript: Transcript, options: ExportOptions, medium: Medium | None, shots: list[int]) -> None:
        self._transcript, self._options, self._medium, self._shots = transcript, options, medium, shots
        self._style = style_for(options.style, options.max_line_count)
        if medium:
            self._style = replace(self._style, lines=min(self._style.lines, medium.rows))
        self._spell = medium.spell if medium else _COMPOSED
        self._sentences = sorted((one for one in transcript.segments or () if one.text), key=attrgetter("start"))
        self._colours = _colours(self._sentences) if self._style.colours else {}

    def drafts(self) -> Iterator[Draft]:
        records = current_records(self._transcript.corrections)
        covered: list[list[Utterance]] = [[] for _ in records]
        names: dict[int, str] = {}
        for name, passage in _passages(_with_names(self._sentences, self._colours, self._options.speaker_names)):
            runs = list(split_by_record(passage, records))
            yield from self._broken_up(passage, name, [(part.words, index is None) for index, part in runs])
            for index, part in runs:
                if index is not None:
                    names.setdefault(index, name if part is runs[0][1] else "")
                    covered[index].append(part)
        taken = Timeline(span for record in records for span in (record.span, record.new_span))
        for label in _music_labels(self._transcript, self._style):
            if not taken.within(label):
                yield from self._broken_up(label, "", [(label.words, True)])
        for index, (record, parts) in enumerate(zip(records, covered, strict=True)):
            if lines := shown_lines(record, parts):
                yield self._as_recorded(record, lines, parts, names.get(index, ""))

    def _broken_up(self, passage: Utterance, name: str, runs: list[tuple[tuple[Word, ...], bool]]) -> Iterator[Draft]:
        """The cues of those runs of a passage's words that are marked as wanted."""
        direction, colour, limits = self._presentation(passage, passage.text, name)
        named = [((*_name_label(name, passage.words[0].start, direction), *runs[0][0]), runs[0][1]), *runs[1:]]
        for text in break_up(((self._spelled(words), wanted) for words, wanted in named), limits, self._shots):
            yield Draft(text, passage, direction, colour, limits)

    def _spelled(self, words: Iterable[Word]) -> Iterator[Word]:
        return single_words(
            word if (text := self._spell(word.word)) == word.word else replace(word, word=text)
            for word in single_words(words)
        )

    def _as_recorded(self, record: Correction, lines: tuple[str, ...], parts: Sequence[Utterance], name: str) -> Draft:
        """A record's cue, in the voice and language of most of its words. One with no words is timed by its span."""
        parts = parts or [Utterance(record.start, record.end, ())]
        passage = max(parts, key=lambda part: len(part.words))
        direction, colour, limits = self._presentation(passage, " ".join(lines), name)
        # Names belong to a file's layout, and a record serves every layout.
        if not visible(" ".join(lines)).casefold().startswith(f"{name}:".casefold()):
            label = "".join(word.word for word in _name_label(name, 0, direction))
            fits = not limits.is_too_wide([(label + lines[0]).strip()])
            lines = (label + lines[0], *lines[1:]) if fits else (label, *lines)
        lines = tuple(filter(None, (self._spell(line).strip() for line in lines))) or ("?",)
        columns = self._medium.columns - (colour != "white") if self._medium else limits.width
        if (self._medium or record.text is None) and max(width(line, limits.east_asian) for line in lines) > columns:
            words = single_words([Word(record.start, record.end, " ".join(lines))])
            lines = rewrap(words, replace(limits, width=columns), _MOST_LINES) or lines
        if (medium := self._medium) and (len(lines) > medium.rows or max(map(len, lines)) > columns):
            raise OutputError(f"the subtitle at {clock(record.start)} is too long for {medium.name}; split it in two")
        start, end = milliseconds(min(part.start for part in parts)), milliseconds(max(part.end for part in parts))
        set_times = (None if time is None else milliseconds(time) for time in (record.new_start, record.new_end))
        text = CueText(start, end, lines, limits.time_to_show(lines), *set_times)
        return Draft(text, passage, direction, colour, limits, record.id)

    def _presentation(self, passage: Utterance, text: str, name: str) -> tuple[Direction | None, str, CueLimits]:
        style, colour = self._style, self._colours.get(passage.speaker, "white")
        language = passage.language or self._transcript.language
        east_asian = east_asian_language(text, language)
        colour_cell = colour != "white"  # In Teletext, a colour takes the place of a character.
        own = style.width - colour_cell, style.english_speed if language in (None, "en") else style.other_speed
        size, speed = EAST_ASIAN[east_asian] if east_asian else own
        widest = self._medium.columns - colour_cell if self._medium else inf
        limits = CueLimits(style, language, east_asian, min(self._options.max_line_width or size, widest), speed)
        return base_direction(text, language, name), colour, limits


def _colours(sentences: Sequence[Utterance]) -> dict[str | None, str]:
    """A colour for each speaker, most talkative first, chosen to differ from those of adjacent speakers."""
    talk = Counter(sentence.speaker for sentence in sentences)
    neighbours: dict[str | None, list[str | None]] = {speaker: [] for speaker in talk}
    for one, other in pairwise(sentence.speaker for sentence in sentences):
        neighbours[one].append(other)
        neighbours[other].append(one)
    colours: dict[str | None, str] = {}
    for speaker, _ in talk.most_common():
        clashes = Counter(colours.get(neighbour) for neighbour in neighbours[speaker])
        colours[speaker] = min(COLOURS, key=clashes.__getitem__)
    return colours


def _with_names(
    sentences: Sequence[Utterance], colours: dict[str | None, str], everyone: bool
) -> Iterator[tuple[str, Utterance]]:
    """Each sentence with the name to show: a new speaker's, if names are asked for or the colour repeats."""
    last: Utterance | None = None
    for sentence in sentences:
        changed = last is None or last.speaker != sentence.speaker
        clash = bool(colours and last and colours[last.speaker] == colours[sentence.speaker])
        name = one_line(sentence.speaker or "") if changed and (everyone or clash) else ""
        yield name.upper() if colours else name, sentence
        last = sentence


def _name_label(name: str, start: float, direction: Direction | None) -> Iterator[Word]:
    if name:
        # Without a mark, a Latin name and a Latin first word would be laid out as one run, back to front.
        yield Word(start, start, f" {name}{MARKS[direction] if direction else ''}: ")


def _passages(sentences: Iterator[tuple[str, Utterance]]) -> list[tuple[str, Utterance]]:
    """Sentences, with each that is too brief for a cue joined to its neighbour from the same speaker."""
    runs: list[tuple[str, list[Utterance]]] = []
    for name, sentence in sentences:
        last = runs[-1][1][-1] if runs else None
        if (
            last
            and (last.speaker, last.language) == (sentence.speaker, sentence.language)
            and sentence.start - last.end < _CLOSE_SENTENCES
            and min(last.duration, sentence.duration) < _BRIEF_SENTENCE
        ):
            runs[-1][1].append(sentence)
        else:
            runs.append((name, [sentence]))
    return [(name, replace(run[0], words=tuple(word for part in run for word in part.words))) for name, run in runs]


def _music_labels(transcript: Transcript, style: Style) -> Iterator[Utterance]:
    sentences = (*(transcript.segments or ()), *(transcript.untranscribed or ()), *(transcript.unrecognised or ()))
    taken = Timeline(sentences).padded(style.linger / 1000)
    for music in transcript.music or ():
        for alone in taken.gaps(music).at_least(_LONG_MUSIC).spans[:1]:
            text = style.titled_music.format(music.title) if music.title else style.music
            span = Span(alone.start, alone.start + _LABEL_SECONDS)
            yield Utterance(span.start, span.end, (Word(span.start, span.end, text),))
