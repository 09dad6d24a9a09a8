"""Making the times and breaks that were changed in a subtitle file into cue records."""

from collections.abc import Collection, Sequence

from asrun.core.spans import extent
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Word
from asrun.formats.clock import clock, rounded
from asrun.formats.corrections.cue_text import updated_text
from asrun.formats.corrections.editor import Editor
from asrun.formats.corrections.sentences import words_by_channel
from asrun.formats.round_trip.alignment import Alignment, Change
from asrun.formats.round_trip.comparison import Comparison
from asrun.formats.round_trip.passages import DASHES, Passage
from asrun.formats.round_trip.sources import Sources


class CueEdits:
    """Makes the cue records of an edited subtitle file.

    `alignment` pairs the file with the subtitles of `transcript`, which already has the file's words.
    """

    def __init__(self, transcript: Transcript, comparison: Comparison, alignment: Alignment, sources: Sources) -> None:
        self._comparison, self._alignment, self._sources = comparison, alignment, sources
        self._editor, self._words = Editor(transcript), words_by_channel(transcript)
        self._channel = next((passage.channel for passage in alignment.old.passages), None)
        self._since = Timeline(record.span for record in comparison.since if record.kind == "cue")
        self._duration, self._newer = transcript.duration, self._made_since()

    def applied(self, notes: list[str], *, with_layout: bool) -> Transcript:
        comparison, retyped = self._comparison, self._retyped()
        relaid = set[int]()
        if with_layout:
            relaid = comparison.retimed | comparison.rebroken | set(filter(self._would_reflow, retyped))
        self._hide_deleted()
        for number in sorted((relaid | self._beyond_transcript(retyped)) - comparison.conflicts):
            self._lay_out(number, notes, is_retyped=number in retyped)
        return self._editor.finished()

    def _retyped(self) -> set[int]:
        """The file's passages in which words were changed."""
        return {self._alignment.new.owners[token] for change in self._comparison.changes for token in self._at(change)}

    def _would_reflow(self, number: int) -> bool:
        """Whether asrun would now break a cue's words elsewhere than the file does, though its lines fit the style."""
        old, new, old_of = self._alignment.old, self._alignment.new, self._alignment.old_of
        moved = [old_of[n] for n in new.range_of(number) if n in old_of and old.place_of(old_of[n]) != new.place_of(n)]
        limits = old.passage_at(moved[0]).limits if moved else None
        return limits is not None and not limits.is_too_wide(new.passages[number].text.split("\n"))

    def _at(self, change: Change) -> Sequence[int]:
        """The file's tokens that a change is in, or for a deletion those beside it that are of the same cue."""
        alignment, (old, new) = self._comparison.alignment, change
        home = alignment.old.range_of(alignment.old.owners[old.start]) if old else ()
        return new or [token for token in (new.start - 1, new.start) if alignment.old_of.get(token) in home]

    def _made_since(self) -> dict[int, str]:
        """What stands in the place of each token of the file that the result has changed since the export."""
        alignment, own, tokens = self._comparison.alignment, set(self._comparison.changes), dict[int, str]()
        for change in (change for change in alignment.changes if change not in own):
            now = "".join(alignment.old.tokens[token] for token in change.old)
            if change.new:
                tokens |= dict.fromkeys(change.new, "") | {change.new.start: now}
            elif beside := self._at(change):
                kept = tokens.get(beside[0], alignment.new.tokens[beside[0]])
                tokens[beside[0]] = kept + now if beside[0] < change.new.start else now + kept
        return tokens

    def _beyond_transcript(self, retyped: Collection[int]) -> set[int]:
        """The retyped passages that the transcript alone does not give: labels, and cues that a person laid out."""
        before, text = self._comparison.alignment, self._alignment.new
        typed = {token for change in self._comparison.changes for token in change.new}

        def is_beyond(number: int) -> bool:
            tokens = text.range_of(number)
            is_own = any(before.old.passage_at(before.old_of[n]).is_own for n in tokens if n in before.old_of)
            return is_own or not (
                all(map(self._is_said, typed.intersection(tokens))) and any(map(self._is_said, tokens))
            )

        return set(filter(is_beyond, retyped))

    def _is_said(self, token: int) -> bool:
        return token in self._alignment.old_of and self._sources.of(self._alignment.old_of[token]) is not None

    def _hide_deleted(self) -> None:
        """Hide each deleted cue that has no words to delete from the transcript, such as a music label."""
        text = self._comparison.alignment.old
        shown = {(one.spoken, one.text) for one in self._alignment.old.passages if not self._sources.under(one)}
        for old, new in self._comparison.changes:
            if new or len(old) < len((passage := text.passage_at(old.start)).tokens):
                continue
            if (passage.spoken, passage.text) in shown:
                self._editor.correct("cue", passage.spoken, channel=self._channel, text="")

    def _lay_out(self, number: int, notes: list[str], *, is_retyped: bool) -> None:
        """Record one of the file's cues, or note why it cannot be taken."""
        alignment, passage = self._alignment, self._alignment.new.passages[number]
        paired = [alignment.old_of[token] for token in alignment.new.range_of(number) if token in alignment.old_of]
        now = [alignment.old.passages[n] for n in dict.fromkeys(alignment.old.owners[token] for token in paired)]
        is_retimed, is_own = number in self._comparison.retimed, any(one.is_own for one in now)
        if not (now or is_retyped):  # Its words were deleted since.
            return
        words = self._words_of(paired)
        span = self._span_of(paired, [*words, *self._dashes_beside(words, passage.text)]) or self._pause_in(passage)
        if span is None or self._since.within(span) or passage.start > self._duration:
            reason = "was changed since the export" if span and self._since.within(span) else "has no place of its own"
            notes.append(f"The subtitle at {clock(passage.start)} {reason}, so this is not taken: {passage.text!r}")
            return
        text, shown = passage.text, "".join(passage.tokens)
        if words and not is_own:  # They have the signs that STL lacks, and any corrections made since.
            said = [token for token in alignment.new.range_of(number) if token in alignment.old_of or not is_retyped]
            shown = "".join(alignment.new.tokens[token] for token in said)
            text = updated_text(text, shown, "".join(word.word for word in words)) or text
        else:
            merged = "".join(self._newer.get(n, alignment.new.tokens[n]) for n in alignment.new.range_of(number))
            text = updated_text(text, shown, merged) or merged.strip()
        if is_own and not is_retimed and [one.text for one in now] == [text]:
            return
        times = {"new_start": rounded(passage.start), "new_end": rounded(passage.end)} if is_retimed or is_own else {}
        self._editor.correct("cue", span, channel=self._channel, text=text, **times)

    def _words_of(self, tokens: list[int]) -> list[Word]:
        sources = filter(None, map(self._sources.of, tokens))
        pieces = {(id(piece.sentence), piece.number): piece.word for source in sources for piece in source.pieces}
        return list(pieces.values())

    def _dashes_beside(self, words: list[Word], text: str) -> list[Word]:
        """The transcript's dashes with which a cue opens or closes. They are not among its tokens."""
        edges = [(words[0].start, text[0]), (words[-1].end, text[-1])] if words else []
        near = ((word, mark) for time, mark in edges for word in self._words[self._channel].touching(Span(time, time)))
        return [word for word, mark in near if mark in DASHES and word.word.strip() == mark]

    def _span_of(self, tokens: list[int], words: list[Word]) -> Span | None:
        """The span of the words, and of those that were left out at the edges of a shortened cue."""
        text, spans = self._alignment.old, list[Span](words)
        for token in tokens:
            passage, own = text.passage_at(token), text.range_of(text.owners[token])
            if passage.is_own or not words:
                edges = ((own[0], passage.spoken.start), (own[-1], passage.spoken.end))
                spans += (Span(time, time) for edge, time in edges if edge == token)
        return extent(spans) if spans else None

    def _pause_in(self, passage: Passage) -> Span | None:
        """The longest part of a cue's time in which no word has its middle."""
        said = Timeline(word.padded(0.001) for word in self._words[self._channel].touching(passage))
        return max(said.gaps(passage), key=lambda span: span.duration, default=None)
