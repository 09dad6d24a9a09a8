"""Cues and paragraphs in one form, whether asrun renders them or reads them from an edited file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate

from anyascii import anyascii

from asrun.core.time import Span
from asrun.formats.clock import rounded
from asrun.formats.context import ExportContext
from asrun.formats.outline import Heading, outline
from asrun.formats.plain import paragraphs
from asrun.formats.readers.block import tidy
from asrun.formats.subtitles.breaks import CueLimits
from asrun.formats.subtitles.cues import Cue
from asrun.text.folding import folded
from asrun.text.scripts import TOKEN, UNSPACED

PARAGRAPH_FORMATS = ("txt", "md", "docx")
DASHES = "-–—"
LABEL = re.compile(rf"(?:[{DASHES}]|>>)?\s*\[?([^:\s][^:]{{0,79}}?)\]?:(?:\s+|$)")
"""What may be a speaker's name before a line."""
WITH_OWN_CUES = ("stl", "scc")
_SPEAKER_MARK = re.compile(rf"^(?:[{DASHES}]+|>>)(?!\d)|(?<=[.?!…。？！] )[{DASHES}]+(?!\S)")
"""A dash that opens a line, or follows a sentence. Any other is punctuation."""
_AFTER_HYPHEN = re.compile(r"(?<=\w-)(?=\w)")


@dataclass(frozen=True)
class Passage(Span):
    """A cue or a paragraph, with the times at which it is shown."""

    text: str
    """Its lines, without speakers' names."""
    speakers: dict[int, str] = field(default_factory=dict)
    """Who talks from each token on, by the token's index."""
    spoken: Span = Span(0, 0)
    """When its words are said. Known only where asrun rendered it."""
    channel: int | None = None
    is_own: bool = False
    """Whether a cue record laid it out, so that its words may differ from the transcript's."""
    limits: CueLimits | None = None
    """Of a cue that asrun rendered."""

    @cached_property
    def lines(self) -> list[list[str]]:
        return token_lines(self.text)

    @cached_property
    def tokens(self) -> list[str]:
        return [token for line in self.lines for token in line]


class Text:
    """Passages, with their tokens numbered from the first to the last."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = [passage for passage in passages if passage.tokens]
        self.tokens = [token for passage in self.passages for token in passage.tokens]
        self.owners = [number for number, passage in enumerate(self.passages) for _ in passage.tokens]
        """The passage of each token."""
        self.starts = [0, *accumulate(len(passage.tokens) for passage in self.passages)]

    def range_of(self, number: int) -> range:
        return range(self.starts[number], self.starts[number + 1])

    def place_of(self, token: int) -> tuple[bool, bool, bool]:
        """Whether a token opens its passage, opens a line, and closes its passage."""
        own = self.range_of(self.owners[token])
        line_starts = accumulate(map(len, self.passage_at(token).lines), initial=own.start)
        return token == own[0], token in line_starts, token == own[-1]

    def passage_at(self, token: int) -> Passage:
        return self.passages[self.owners[token]]


def split_tokens(text: str) -> list[str]:
    """A text's pieces between the places where a line may break, each with the space before it."""
    tokens = TOKEN.findall(text)
    return [part for token in tokens for part in _AFTER_HYPHEN.split(token)] if "-" in text else tokens


def token_lines(text: str) -> list[list[str]]:
    """The tokens of each line, spaced as in running text, and without the dashes that mark speakers."""
    lines, last = [], " "
    for line in filter(None, (_SPEAKER_MARK.sub("", line).strip() for line in text.split("\n"))):
        is_joined = UNSPACED.match(line) or UNSPACED.match(last[-1]) or re.search(r"\w-$", last)
        lines.append(split_tokens(line if is_joined else f" {line}"))
        last = line
    return lines


def name_key(name: str) -> str:
    """A speaker's name, however a format cases or spells it."""
    return folded(anyascii(name)).strip() or name


def rendered_passages(context: ExportContext, format_name: str) -> list[Passage]:
    """The passages of one file, once it has been rendered from this context."""
    if format_name in PARAGRAPH_FORMATS:
        return [
            Passage(
                int(rounded(one.start)),
                one.end,
                tidy(one.text),
                {0: one.speaker} if one.speaker else {},
                one,
                one.channel,
            )
            for one in paragraphs(context.transcript)
        ]
    channel = next((sentence.channel for sentence in context.transcript.segments or ()), None)
    cues = context.own_cues[format_name] if format_name in WITH_OWN_CUES else context.cues
    return [replace(passage, channel=channel) for passage in _cue_passages(cues)]


def _cue_passages(cues: Sequence[Cue]) -> Iterator[Passage]:
    for cue in cues:
        text = tidy("\n".join(cue.lines))
        if cue.speaker and (label := LABEL.match(text)) and name_key(label[1]) == name_key(cue.speaker):
            text = text[label.end() :]
        speakers, spoken = {0: cue.speaker} if cue.speaker else {}, Span(cue.spoken_start / 1000, cue.spoken_end / 1000)
        yield Passage(
            cue.start / 1000, cue.end / 1000, text, speakers, spoken, is_own=cue.record is not None, limits=cue.limits
        )


def rendered_headings(context: ExportContext, format_name: str) -> list[str]:
    parts = outline(context.transcript) if format_name in ("md", "docx") else ()
    return [part.title for part in parts if isinstance(part, Heading)]
