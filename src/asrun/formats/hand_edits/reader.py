"""Turning the differences between a result file and its baseline into corrections.

The values in the file win. The page corrects them as well as adding its pending records, so the same steps serve a
file that the page saved, one that was edited by hand, and one that was both.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asrun.core.spans import extent, timelines_by
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.corrections.editor import Editor
from asrun.formats.corrections.records import with_names
from asrun.formats.corrections.sentences import with_words
from asrun.formats.hand_edits.baseline import Baseline, Sentence, checksum, part_checks
from asrun.formats.hand_edits.missing_baseline import baseline_from_checks
from asrun.formats.hand_edits.segments import Segment, matched, read_segment
from asrun.formats.hand_edits.unread import unread_edits
from asrun.formats.retiming import fitted
from asrun.formats.span_index import SpanIndex
from asrun.formats.tokens import lines_of


def with_hand_edits(
    transcript: Transcript, document: dict[str, Any], baseline: Baseline | None, name: str
) -> tuple[Transcript, list[str]]:
    """The transcript with the file's edits applied and recorded, and a warning for each edit that is not."""
    pairs = enumerate(zip(transcript.segments or (), document.get("segments") or (), strict=True))
    segments = [read_segment(sentence, entry, f"{name}, at segments[{n}]") for n, (sentence, entry) in pairs]
    baseline = baseline or baseline_from_checks(transcript, document, segments)
    result = _Reader(transcript, baseline).read(segments)
    return result, [f"{name}: {warning}" for warning in unread_edits(transcript, result, document, baseline)]


class _Reader:
    """Puts each sentence back as it was written, then makes the file's changes to it through an `Editor`."""

    _editor: Editor

    def __init__(self, transcript: Transcript, baseline: Baseline) -> None:
        self._transcript, self._baseline = transcript, baseline
        self._pending = [record for record in transcript.corrections if record.pending and not record.unapplied]
        self._pending_text = {(r.span, r.channel): r for r in self._pending if r.kind == "text"}
        self._page_names = {name: name for name in baseline.talk_times}
        self._page_names |= {one.speaker: one.speaker for one in baseline.sentences if one.speaker}
        records = [replace(r, pending=None) for r in transcript.corrections if r.unapplied or not r.pending]
        for record in self._pending:
            if record.kind == "name" and record.was and record.name:
                change = {record.was: record.name}
                self._page_names = {was: change.get(name, name) for was, name in self._page_names.items()}
                records = [with_names(earlier, change) for earlier in records]
            records.append(replace(record, pending=None))
        self._records = tuple(records)
        self._hand_names = self._renamed_by_hand()
        self._reassigned = timelines_by(
            ((record.channel, with_names(record, self._hand_names).speaker), record.span)
            for record in records[len(records) - len(self._pending) :]
            if record.kind == "speaker"
        )

    def read(self, segments: Sequence[Segment]) -> Transcript:
        # A file whose `segments` key was removed is a result without words, and not one with every sentence deleted.
        written = () if self._transcript.segments is None else self._baseline.sentences
        kept, deleted, added = matched(written, segments)
        earlier = [self._as_written(was, now.sentence) for was, now in kept]
        gone = [self._as_written(was) for was in deleted]
        quoting = {Span(title.start, title.end) for title in self._baseline.titles if title.is_quotation}
        sentences = None if self._transcript.segments is None else (*earlier, *gone)
        self._editor = editor = Editor(
            replace(self._transcript, segments=sentences, corrections=self._records), quoting
        )
        editor.labels = list(self._baseline.talk_times or self._page_names)
        self._rename()
        for sentence in gone:
            editor.remove(self._renamed(sentence))
            self._record_text(sentence, [], had_words=False)
        changed = [
            (self._renamed(old), was, now)
            for old, (was, now) in zip(earlier, kept, strict=True)
            if was != now.summary._replace(check=checksum(now.text))
            or (now.text, old.speaker) != (now.sentence.text, now.sentence.speaker)
        ]
        split_words = self._add(added, [(old, now) for old, _, now in changed])
        for old, was, now in changed:
            self._change(old, was, now, split_words)
        self._retitle()
        return editor.finished()

    def _as_written(self, was: Sentence, now: Utterance = Utterance(0, 0, ())) -> Utterance:  # noqa: B008
        speaker = was.speaker and self._page_names[was.speaker]
        return replace(now, start=was.start, end=was.end, speaker=speaker, channel=was.channel)

    def _renamed(self, sentence: Utterance) -> Utterance:
        return replace(sentence, speaker=sentence.speaker and self._hand_names.get(sentence.speaker, sentence.speaker))

    def _speaker(self, now: Segment, expected: str | None = None) -> str | None:
        """Who a segment's `speaker` means, now that `speakers` may have other names."""
        return expected if now.sentence.speaker == expected else self._renamed(now.sentence).speaker

    def _renamed_by_hand(self) -> dict[str, str]:
        """The changes to `speakers[].name`. An entry is known by its talk time, or else by its place."""
        entries, names = self._transcript.speakers or (), {}
        talk_times = {self._page_names[name]: seconds for name, seconds in self._baseline.talk_times.items()}
        turns = (turn.speaker for turn in self._transcript.turns or ())
        in_use = {*turns, *(segment.speaker for segment in self._transcript.segments or ())}
        labels = list(dict.fromkeys(turn.speaker for turn in self._transcript.turns or ())) if self._pending else []
        for number, entry in enumerate(entries):
            if self._pending:  # The page lists the speakers in the order of their turns.
                missing = [label for label in labels if all(label != other.name for other in entries)]
                is_new = entry.name not in in_use or any(entry.name == other.name for other in entries[:number])
                rivals = [label for label in missing if is_new and label not in names]
            else:
                rivals = [name for name, seconds in talk_times.items() if seconds == entry.talk_time]
                if len(rivals) != 1:
                    is_placed = len(entries) == len(talk_times) and {e.name for e in entries} != set(talk_times)
                    rivals = [list(talk_times)[number]] if is_placed else []
            if rivals and entry.name.strip() and rivals[0] != entry.name:
                names[rivals[0]] = entry.name
        return names

    def _rename(self) -> None:
        editor, names = self._editor, self._hand_names
        if not names and all(was == name for was, name in self._page_names.items()):
            return
        turns_follow = part_checks(self._transcript)["turns"] == self._baseline.checks.get("turns")
        editor.correct_names(names, listed=True, in_turns=turns_follow or not names.keys() & names.values())

    def _add(self, added: Sequence[Segment], changed: Sequence[tuple[Utterance, Segment]]) -> set[int]:
        """Add the new segments. Return the ids of the words that they took from sentences that were split."""
        spare: dict[int | None, SpanIndex[Word]] = defaultdict(SpanIndex)
        for old, now in changed:
            for word in old.words:
                if not now.start <= word.middle <= now.end:
                    spare[old.channel].add(word)
        editor = self._editor
        taken: set[int] = set()
        for now in added:
            span, channel, own = Span(now.start, now.end), now.sentence.channel, now.sentence.words
            split = [word for word in spare[channel].centred_in(span) if id(word) not in taken]
            taken.update(map(id, split))
            words = tuple(split or (word for word in own if span.start <= word.middle <= span.end))
            blank = replace(
                now.sentence,
                words=words if split or (now.text == now.sentence.text and words == own) else (),
                speaker=self._speaker(now) or editor.speaker_at(span, channel),
                language=now.sentence.language or self._transcript.language,
            )
            new = editor.rewritten(with_words(blank, blank.words) if blank.words else blank, lines_of(now.text), span)
            for sentence in new:
                editor.add(sentence)
            if new:
                self._record_text(blank, new, speaker=blank.speaker)
        return taken

    def _change(self, old: Utterance, was: Sentence, now: Segment, split_words: set[int]) -> None:
        editor, bounds = self._editor, Span(now.start, now.end)
        is_moved = (was.start, was.end) != (now.summary.start, now.summary.end)
        speaker = self._speaker(now, old.speaker)
        words = tuple(word for word in old.words if id(word) not in split_words)
        rest = replace(old, words=words, speaker=speaker, channel=now.sentence.channel)
        editor.remove(old)
        if now.text != rest.text or not now.text:
            new = editor.rewritten(rest, lines_of(now.text), bounds if is_moved else None)
        elif is_moved and was.timing == now.summary.timing:
            new = [with_words(rest, fitted(words, bounds))]
        elif is_moved:
            new = [replace(rest, start=now.start, end=now.end)]
        else:
            new = [rest if was.timing == now.summary.timing else with_words(rest, words)]
        for sentence in new:
            editor.add(sentence)
        if rest.channel != old.channel:
            self._record_text(old, [])
            self._record_text(rest, new, speaker=speaker)
        elif was._replace(speaker=None) != now.summary._replace(speaker=None, check=checksum(now.text)):
            self._record_text(old, new, had_words=was.check == checksum(old.text))
        by_page = self._reassigned.get((rest.channel, speaker), Timeline())
        if new and speaker != old.speaker and not by_page.covers(now.middle):
            editor.keep(editor.new_record("speaker", extent(new), channel=rest.channel, speaker=speaker))

    def _record_text(
        self, old: Utterance, new: Sequence[Utterance], speaker: str | None = None, *, had_words: bool = True
    ) -> None:
        """Complete the page's record for this place, or make one."""
        span, text = Span(old.start, old.end), "\n".join(sentence.text for sentence in new)
        record = self._pending_text.pop((span, old.channel), None)
        record = record or self._editor.new_record("text", span, channel=old.channel)
        self._editor.keep_text(replace(record, text=text, speaker=speaker), new, had_words=had_words)

    def _retitle(self) -> None:
        written = {(title.of, Span(title.start, title.end)): title.check for title in self._baseline.titles}
        by_page = {(record.of, record.span) for record in self._pending if record.kind == "title"}
        for of, items in self._editor.titled.items():
            checks = {check for (kind, _), check in written.items() if kind == of}
            for item in items:
                place, check = (of, Span(item.start, item.end)), checksum(item.title or "")
                is_typed = written[place] != check if place in written else item.title and check not in checks
                if is_typed and place not in by_page:
                    self._editor.keep(self._editor.new_record("title", item, of=of, title=item.title or None))
