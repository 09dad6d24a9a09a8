"""Applying corrections to a transcript."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from asrun.core.corrections import Correction
from asrun.core.spans import extent
from asrun.core.time import Span
from asrun.core.transcript import Music, Story, Transcript, Turn, Utterance, Word
from asrun.formats.clock import rounded
from asrun.formats.corrections.cues import updated_cues
from asrun.formats.corrections.gaps import LONGEST_GAP, Gaps, still_wordless
from asrun.formats.corrections.records import NO_SENTENCES, placed, with_current_values, with_misfit_notes, with_names
from asrun.formats.corrections.sentences import main_speaker, sentences_by_channel, with_words
from asrun.formats.corrections.speakers import renamed_speakers, updated_speakers, with_introductions
from asrun.formats.corrections.stories import quoting_stories, updated_stories
from asrun.formats.corrections.turns import joined_turns, updated_turns, with_confirmed_speakers
from asrun.formats.retiming import fitted, is_trimmed, retimed
from asrun.formats.span_index import SpanIndex
from asrun.formats.tokens import lines_of
from asrun.formats.unknown_keys import with_speakers_renamed


class Editor:
    """A transcript that is being corrected. A change costs time in proportion to what it touches."""

    def __init__(self, transcript: Transcript, quoting: Collection[Span] | None = None) -> None:
        """`quoting` stands in for `quoting_stories` where the sentences that were quoted are no longer at hand."""
        self._original = transcript
        self._quoting = quoting_stories(transcript) if quoting is None else quoting
        self.sentences = sentences_by_channel(transcript)
        self.records = {record.id: record for record in transcript.corrections}
        self.titled: dict[str | None, SpanIndex[Any]] = {
            "story": SpanIndex(transcript.stories or ()),
            "music": SpanIndex(transcript.music or ()),
        }
        self._turns = SpanIndex(transcript.turns or ())
        self._speakers = list(transcript.speakers or ())
        self._unknown_keys = transcript.unknown_keys
        self.labels = list(dict.fromkeys([*(s.name for s in self._speakers), *(s.speaker for s in self._talk())]))
        self._gaps = Gaps(transcript)
        self._net_added: Counter[tuple[Span, str | None, int | None]] = Counter()
        """How many sentences each place has gained or lost."""
        self._added: list[Span] = []
        self._is_renamed = False
        self._retyped: dict[str, bool] = {}
        """The ids of the new text records, and for each whether the transcript still had the words that it replaced."""

    def new_record(self, kind: str, span: Span, **fields: Any) -> Correction:
        """A record whose id follows from its place, so that to read a file twice gives the same result."""
        place = repr((len(self.records), next(reversed(self.records), None), kind, span.start, span.end, fields))
        name = hashlib.sha256(place.encode(errors="replace")).hexdigest()[:12]
        return Correction(id=name, kind=kind, start=rounded(span.start), end=rounded(span.end), **fields)

    def correct(self, kind: str, span: Span, **fields: Any) -> None:
        """Make a new record, and apply it."""
        self.apply(self.new_record(kind, span, **fields))

    def keep(self, record: Correction, unapplied: str | None = None) -> None:
        """Store a record without applying it, with the reason if it does not fit."""
        self.records[record.id] = replace(record, pending=None, unapplied=unapplied)

    def keep_text(self, record: Correction, sentences: Sequence[Utterance], *, had_words: bool = True) -> None:
        """Keep the record of a change to the text, whose `sentences` have been added."""
        self.keep(placed(record, sentences))
        self._retyped[record.id] = had_words

    def apply(self, record: Correction) -> None:
        """Make the change that a record describes, and keep the record, with the reason if it does not fit."""
        self.keep(record)
        if record.kind in ("text", "speaker", "cue") and self._original.segments is None:
            self.keep(record, NO_SENTENCES)
        elif record.kind == "text":
            self._apply_text(record)
        elif record.kind == "speaker":
            self.reassign(self._covered(record), record.speaker)
        elif record.kind == "name":
            talk = self._talk()
            label = record.was if any(t.speaker == record.was for t in talk) else main_speaker(talk, record.span)
            if label and record.name:
                self.rename({label: record.name})
            self.keep(record, None if label else "nobody talks there")
        elif record.kind == "title":
            self._apply_title(record)

    def add(self, sentence: Utterance) -> None:
        self.sentences[sentence.channel].add(sentence)
        self._net_added[Span(sentence.start, sentence.end), sentence.speaker, sentence.channel] += 1
        self._added.append(sentence)

    def remove(self, sentence: Utterance) -> None:
        self.sentences[sentence.channel].remove(sentence)
        self._net_added[Span(sentence.start, sentence.end), sentence.speaker, sentence.channel] -= 1

    def split_off(self, sentences: Iterable[Utterance], is_chosen: Callable[[Word], bool]) -> list[Utterance]:
        """Cut sentences so that the chosen words make sentences of their own, and return those."""
        chosen: list[Utterance] = []
        for sentence in sentences:
            runs = [(is_in, list(run)) for is_in, run in groupby(sentence.words, is_chosen)]
            parts = [with_words(sentence, run) for _, run in runs] if len(runs) > 1 else [sentence] * len(runs)
            if len(runs) > 1:
                self.remove(sentence)
                for part in parts:
                    self.add(part)
            chosen += (part for part, (is_in, _) in zip(parts, runs, strict=True) if is_in)
        return chosen

    def reassign(self, sentences: Iterable[Utterance], speaker: str | None) -> None:
        for sentence in sentences:
            self.remove(sentence)
            self.add(replace(sentence, speaker=speaker))

    def rewritten(self, old: Utterance, lines: Sequence[str], bounds: Span | None = None) -> list[Utterance]:
        """A sentence for each line, in place of `old`, which has been removed. With `bounds`, they fill just those."""
        if not lines:
            return []
        if bounds is None:
            gaps = self._gaps.beside(old, self.sentences[old.channel])
        else:
            room = bounds if old.words and is_trimmed(old.words, bounds) else old
            gaps = Span(min(room.start, old.start), old.start), Span(old.end, max(room.end, old.end))
        timed = retimed(lines, old.words, old, gaps)
        if bounds:
            words = iter(fitted([word for line in timed for word in line], bounds))
            timed = [[next(words) for _ in line] for line in timed]
        return [with_words(old, line) for line in timed]

    def rename(self, names: Mapping[str, str], *, listed: bool = False, in_turns: bool = True) -> None:
        """Give speakers new names all at once, so that two can swap. With `listed`, `speakers` already has them."""
        unlisted = {} if listed else names

        def relabelled(item: Any) -> Any:
            return replace(item, speaker=names[item.speaker]) if item.speaker in names else item

        self._is_renamed = True
        for channel, sentences in self.sentences.items():
            self.sentences[channel] = SpanIndex(map(relabelled, sentences))
        self._turns = SpanIndex(joined_turns(map(relabelled, self._turns) if in_turns else self._turns))
        self._speakers = renamed_speakers(self._speakers, unlisted)
        net_added, self._net_added = self._net_added, Counter()
        for (span, speaker, channel), change in net_added.items():
            self._net_added[span, speaker and names.get(speaker, speaker), channel] += change
        self.records = {key: with_names(record, names) for key, record in self.records.items()}
        self._unknown_keys = with_speakers_renamed(self._unknown_keys, unlisted)

    def correct_names(self, names: Mapping[str, str], *, listed: bool = False, in_turns: bool = True) -> None:
        """Rename speakers as `rename` does, and record each new name as a correction."""
        longest = {was: self.longest_turn(was) for was in names}
        self.rename(names, listed=listed, in_turns=in_turns)
        for was, name in names.items():
            self.keep(self.new_record("name", longest[was], was=was, name=name))

    def longest_turn(self, speaker: str) -> Span:
        own = (turn for turn in self._talk() if turn.speaker == speaker)
        return max(own, key=lambda turn: turn.duration, default=Span(0, 0))

    def speaker_at(self, span: Span, channel: int | None) -> str | None:
        """Who most likely says a sentence that is put here."""
        sentences, wider = self.sentences[channel], span.padded(LONGEST_GAP)
        nearest = min(
            sentences.touching(wider),
            key=lambda other: -min(other.end - span.start, span.end - other.start),
            default=None,
        )
        in_turn = main_speaker(self._turns.touching(span), span) if channel is None else None
        return main_speaker(sentences.touching(span), span) or in_turn or (nearest.speaker if nearest else None)

    def finished(self) -> Transcript:
        """The corrected transcript, with its turns, speakers, stories and records updated from its sentences."""
        result = self._with_sentences() if self._net_added or self._is_renamed else self._original
        records = with_current_values(list(self.records.values()), self.sentences, self.titled)
        records = updated_cues(records, self._retyped, self._original, result)
        sentences, changed = SpanIndex(result.segments or ()), SpanIndex(span for span, _, _ in self._net_added)
        stories = updated_stories(self.titled["story"], sentences, changed, records, self._quoting)
        result = replace(
            result,
            turns=result.turns and with_confirmed_speakers(result.turns, sentences, records),
            speakers=result.speakers and with_introductions(result.speakers, sentences, changed, records),
            stories=result.stories and tuple(stories),
            music=result.music and tuple(self.titled["music"]),
            corrections=tuple(records),
            unknown_keys=self._unknown_keys,
        )
        return with_misfit_notes(result)

    def _talk(self) -> list[Turn]:
        sentences = (sentence for own in self.sentences.values() for sentence in own)
        return [*self._turns, *(Turn(s.start, s.end, s.speaker) for s in sentences if s.speaker)]

    def _covered(self, record: Correction) -> list[Utterance]:
        """The sentence that a record spans, or else the words that it does, cut out of their sentences."""
        near = self.sentences[record.channel].touching(record.span)
        same = [s for s in near if abs(s.start - record.start) + abs(s.end - record.end) < 0.002]
        return same[:1] or self.split_off(near, lambda word: record.start <= word.middle <= record.end)

    def _apply_text(self, record: Correction) -> None:
        covered = self._covered(record)
        speaker = record.speaker or (
            covered[0].speaker if covered else self.speaker_at(record.new_span, record.channel)
        )
        for sentence in covered:
            self.remove(sentence)
        words = tuple(word for sentence in covered for word in sentence.words)
        span = extent(covered) if covered else record.new_span
        language = covered[0].language if covered else self._original.language
        unscripted = covered[0].unscripted if covered else None
        old = Utterance(span.start, span.end, words, speaker, language, record.channel, unscripted)
        new = self.rewritten(
            old, lines_of(record.text or ""), None if record.new_span == record.span else record.new_span
        )
        for sentence in new:
            self.add(sentence)
        self.keep_text(record, new)

    def _apply_title(self, record: Correction) -> None:
        items = self.titled.get(record.of, SpanIndex())
        item: Story | Music | None = items.best_match(record.span)
        if item is None:
            self.keep(record, f"there is no {record.of} there")
            return
        items.remove(item)
        items.add(
            replace(item, title=record.title or "")
            if isinstance(item, Story)
            else replace(item, title=record.title or None)
        )
        self.keep(replace(record, start=item.start, end=item.end))

    def _with_sentences(self) -> Transcript:
        result = self._original
        earlier = [sentence.channel or 0 for sentence in result.segments or ()]
        by_channel = earlier == sorted(earlier) and len(set(earlier)) > 1
        sentences = sorted(
            (sentence for own in self.sentences.values() for sentence in own),
            key=lambda s: (s.channel or 0, s.start) if by_channel else (s.start, s.channel or 0),
        )
        changes: dict[str | None, list[Span]] = defaultdict(list)
        for (span, speaker, channel), change in self._net_added.items():
            if change and speaker:
                changes[speaker].append(span)
            if change and channel is None:
                changes[None].append(span)
        turns = None if result.turns is None else tuple(self._turns)
        if turns is not None and changes:
            silenced = {speaker for _, speaker, _ in self._net_added} - {sentence.speaker for sentence in sentences}
            turns = updated_turns([turn for turn in turns if turn.speaker not in silenced], sentences, changes)
        speakers = updated_speakers(self._speakers, sentences if turns is None else turns, self.labels)
        return replace(
            result,
            segments=None if result.segments is None else tuple(sentences),
            turns=turns,
            speakers=None if result.speakers is None else speakers,
            unrecognised=still_wordless(result.unrecognised, self._added),
            untranscribed=still_wordless(result.untranscribed, self._added),
        )
