"""Making the words that were changed in a file into corrections of the transcript's sentences."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import Postfix, Prefix

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Utterance
from asrun.formats.corrections.editor import Editor
from asrun.formats.round_trip.alignment import Alignment, Change
from asrun.formats.round_trip.passages import DASHES
from asrun.formats.round_trip.sources import Piece, Source, Sources, pieces_of
from asrun.text.sentences import ends_sentence

_SOUND_LABEL = re.compile(r"\[[^\]]*\]|\([^)]*\)|[♪♫#].*", re.DOTALL)
"""A subtitle that describes a sound or gives a song's words."""
_SHORTEST_GAP = 0.3


def with_changed_words(
    transcript: Transcript, shown: Transcript, alignment: Alignment, changes: Sequence[Change]
) -> Transcript:
    """The transcript with each changed sentence as the file has it. `shown` has the words that were exported."""
    return _Retyping(transcript, shown, alignment).apply(changes) if changes else transcript


class _Retyping:
    """Collects the new tokens of each sentence, and then applies one text correction to each."""

    def __init__(self, transcript: Transcript, shown: Transcript, alignment: Alignment) -> None:
        self._editor, self._sources = Editor(transcript), Sources(shown, alignment.old)
        self._alignment, self._duration = alignment, transcript.duration
        self._has_cues = any(passage.limits for passage in alignment.old.passages)
        self._texts: dict[Utterance, list[str]] = {}
        """The tokens of each sentence that changes."""

    def apply(self, changes: Sequence[Change]) -> Transcript:
        self._replace([change for change in changes if change.old])
        whole = [change for change in changes if not change.old and not self._insert(change)]
        self._record()
        for change in whole:
            self._add(change)
        return self._editor.finished()

    def _tokens(self, piece: Piece) -> list[str]:
        if piece.sentence not in self._texts:
            self._texts[piece.sentence] = [one.word.word for one in pieces_of(piece.sentence)]
        return self._texts[piece.sentence]

    def _replace(self, changes: Sequence[Change]) -> None:
        old, new = self._alignment.old, self._alignment.new
        typed = {token: "".join(new.tokens[n] for n in change.new) for change in changes for token in change.old}
        for token in typed:
            if source := self._sources.of(token):
                text = "".join(typed.get(n, old.tokens[n]) for n in source.tokens)
                shown = "".join(old.tokens[n] for n in source.tokens)
                text = _with_signs("".join(piece.word.word for piece in source.pieces), shown, text)
                for piece in source.pieces:
                    self._tokens(piece)[piece.number], text = text, ""
        for change in changes:  # A deleted cue takes with it the words that it left out.
            if not change.new and (passage := old.passage_at(change.old.start)).is_own:
                for piece in self._sources.under(passage) if len(change.old) == len(passage.tokens) else ():
                    self._tokens(piece)[piece.number] = ""

    def _insert(self, change: Change) -> bool:
        """Put added tokens beside their neighbours in the same passage. False if the whole passage is new."""
        new, old_of = self._alignment.new, self._alignment.old_of
        own = new.range_of(new.owners[change.new.start])
        neighbours = [old_of[n] if n in own else None for n in (change.new.start - 1, change.new.stop)]
        before, after = (None if token is None else self._sources.of(token) for token in neighbours)
        if change.new != own and not self._is_sound_label(self._typed(change)):
            self._put(self._typed(change), before, after)
        return change.new != own

    def _is_sound_label(self, text: str) -> bool:
        """Whether a subtitle only describes a sound. In a document, "[inaudible]" is text."""
        return self._has_cues and _SOUND_LABEL.fullmatch(text.strip()) is not None

    def _typed(self, change: Change) -> str:
        return "".join(self._alignment.new.tokens[change.new.start : change.new.stop])

    def _put(self, text: str, before: Source | None, after: Source | None) -> None:
        last, first = before and before.pieces[-1], after and after.pieces[0]
        is_closed = last is not None and ends_sentence(self._tokens(last)[last.number])
        if first and (not last or (is_closed and first.sentence != last.sentence)):
            is_sentence = first.number == 0 and ends_sentence(text)
            self._tokens(first)[first.number] = text + "\n" * is_sentence + self._tokens(first)[first.number]
        elif last:
            is_sentence = is_closed and last.number == len(self._tokens(last)) - 1
            self._tokens(last)[last.number] += "\n" * is_sentence + text

    def _record(self) -> None:
        texts = {one: "".join(tokens).strip() for one, tokens in self._texts.items()}
        texts = {one: text if text.strip(f"{DASHES} ") else "" for one, text in texts.items() if text != one.text}
        # Deletions come first, since they make room.
        for sentence, text in sorted(texts.items(), key=lambda pair: (bool(pair[1]), pair[0].start)):
            self._editor.correct("text", sentence, channel=sentence.channel, text=text)

    def _add(self, change: Change) -> None:
        """Make a new cue or paragraph a sentence, in the longest pause of its time."""
        old, passage = self._alignment.old, self._alignment.new.passage_at(change.new.start)
        text = self._typed(change).strip()
        if self._is_sound_label(text):
            return
        previous = old.passage_at(max(change.old.start - 1, 0)) if old.tokens else passage
        channel, place = passage.channel or previous.channel, passage.within(Span(0, self._duration))
        said = self._editor.sentences[channel].touching(place)
        pauses = Timeline(word for sentence in said for word in sentence.words).gaps(place).at_least(_SHORTEST_GAP)
        if pause := max(pauses, key=lambda span: span.duration, default=None):
            inside = pause.padded(-0.001 * bool(said))  # A word of no length may lie on its edge.
            self._editor.correct("text", inside, channel=channel, text=text)
        elif said:
            host = max(said, key=place.overlap)
            lines = f"{host.text}\n{text}" if place.middle >= host.middle else f"{text}\n{host.text}"
            self._editor.correct("text", host, channel=channel, text=lines)


def _with_signs(said: str, shown: str, typed: str) -> str:
    """The change from `shown` to `typed`, made in `said`, which may have signs that the file spelt otherwise."""
    if not typed or said.strip() == shown.strip():
        return typed
    head = Prefix.similarity(shown, typed)
    tail = Postfix.similarity(shown[head:], typed[head:])
    old, new = shown[head : len(shown) - tail], typed[head : len(typed) - tail]
    return said.replace(old, new) if old and said.count(old) == 1 else typed
