"""Merging the corrected parts of an earlier result into a new transcription.

The sentences that a person corrected are taken whole from the earlier result. The new words that they replace are
found by time, and at the edges by aligning the two results' words.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from asrun.core.corrections import Correction
from asrun.core.spans import extent, spans_by
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript, Utterance, Word
from asrun.formats.carry_over.cues import carried_cues
from asrun.formats.carry_over.fit import FitCheck
from asrun.formats.carry_over.speaker_matching import best_labels, shared_time, talk_in
from asrun.formats.carry_over.word_edges import LONGEST_SHIFT, TOLERANCE, region_test
from asrun.formats.corrections.editor import Editor
from asrun.formats.corrections.records import LEAST_MOVE, with_misfit_notes, with_names
from asrun.formats.corrections.respelt_cues import with_cues_respelt
from asrun.formats.corrections.sentences import main_speaker, sentences_by_channel, words_by_channel
from asrun.formats.span_index import SpanIndex
from asrun.formats.unknown_keys import with_speakers_renamed


def carried_over(earlier: Transcript, new: Transcript) -> Transcript:
    """`new` with the corrections, the record of exports and the unknown keys of `earlier`.

    A correction that no longer fits is kept unapplied, and reported in `notes`.
    """
    new = replace(new, corrections=(), exports=earlier.exports, unknown_keys=())
    result, labels = (
        _Merge(earlier, new).merged() if earlier.corrections else (new, best_labels(shared_time(earlier, new)))
    )
    unknown_keys = with_speakers_renamed(earlier.unknown_keys, labels)
    return with_misfit_notes(replace(with_cues_respelt(result, earlier), unknown_keys=unknown_keys))


class _Merge:
    """Applies names first, then speakers, text and titles, and last finds the words of each cue."""

    def __init__(self, earlier: Transcript, new: Transcript) -> None:
        self._earlier, self._new, self._editor = earlier, new, Editor(new)
        self._sentences = sentences_by_channel(earlier)
        self._old_words = words_by_channel(earlier)
        self._moved_words: set[int] = set()
        self._retimed_words: set[int] = set()

    def merged(self) -> tuple[Transcript, dict[str, str]]:
        """The corrected transcript, and the label that each earlier speaker has in it."""
        editor = self._editor
        records = list(map(FitCheck(self._earlier, self._new).checked, self._earlier.corrections))
        fitting = [record for record in records if not record.unapplied]
        waiting = {record.id for record in self._earlier.corrections if record.unapplied}
        current = [record for record in fitting if record.id not in waiting]
        texts = [record for record in current if record.kind == "text"]
        moved = self._typed(filter(_is_move, texts), ever=True)
        self._moved_words = {id(word) for sentence in moved for word in sentence.words}
        reassigned = self._reassigned([record for record in current if record.kind == "speaker"])
        # Who says a new or moved sentence is the user's choice, as much as who says a reassigned one.
        assigned = [*reassigned, *moved, *self._typed((record for record in texts if record.speaker), ever=True)]
        labels, misfits = self._name([record for record in fitting if record.kind == "name"], assigned, waiting)
        for record in records:
            editor.keep(with_names(record, labels), misfits.get(record.id, record.unapplied))
        for record in fitting:
            if record.id in waiting and record.kind in ("text", "speaker"):
                editor.apply(record)
        typed = set(self._typed(texts))
        self._retimed_words = {id(word) for sentence in typed for word in sentence.words}
        self._reassign([sentence for sentence in reassigned if sentence not in typed], labels)
        self._copy_typed(texts, set(assigned), labels)
        self._retitle([record for record in fitting if record.kind == "title"])
        result = editor.finished()
        cues = {cue.id: cue for cue in carried_cues(records, self._earlier, result)}
        return replace(result, corrections=tuple(cues.get(r.id, r) for r in result.corrections)), labels

    def _typed(self, records: Iterable[Correction], *, ever: bool = False) -> list[Utterance]:
        """The earlier sentences that text records hold; with `ever`, also those that later records took over."""
        found = (self._sentences[r.channel].centred_in(r.new_span) for r in records if r.text or ever)
        return list({id(sentence): sentence for sentences in found for sentence in sentences}.values())

    def _reassigned(self, records: Iterable[Correction]) -> list[Utterance]:
        """The earlier sentences of speaker records. A later correction may have changed their times."""
        found = {
            id(sentence): sentence
            for record in records
            for sentence in self._sentences[record.channel].touching(record.span)
            if sentence.speaker == record.speaker
            and sentence.overlap(record.span.padded(TOLERANCE / 2)) >= min(TOLERANCE, sentence.duration / 2)
        }
        return list(found.values())

    def _name(
        self, records: Sequence[Correction], assigned: Sequence[Utterance], waiting: set[str]
    ) -> tuple[dict[str, str], dict[str, str]]:
        """Rename the new speakers. Return each earlier speaker's label, and why some records do not fit, by id."""
        reassigned = Timeline(assigned)
        shared, talk = shared_time(self._earlier, self._new, reassigned), SpanIndex(talk_in(self._new))
        majority = {label: old for (old, label), _ in reversed(shared.most_common())}
        labels = best_labels(shared)
        typed = {speaker.name for speaker in self._earlier.speakers or () if speaker.named}
        labels |= {name: name for name in typed}
        names: dict[str, str] = {}
        misfits = {}
        for record in sorted(records, key=lambda record: record.id in waiting):
            anchor = max(reassigned.gaps(record.span), key=lambda span: span.duration, default=Span(0, 0))
            label, name = main_speaker(talk.touching(anchor), anchor), record.name or ""
            if label in names or (record.id not in waiting and majority.get(label or "") != name):
                label = next((new for (old, new), _ in shared.most_common() if majority[new] == old == name), None)
            if label:
                names.setdefault(label, labels.get(name, name))
            elif record.id in waiting or not self._new.speakers or any(old == name for old, _ in shared):
                misfits[record.id] = "that speaker is no longer told apart from the others"
        # A label that the user chose may now be one that asrun gave to someone else.
        chosen = {labels.get(s.speaker, s.speaker) for s in assigned if s.speaker and s.speaker not in labels} | typed
        for speaker in self._new.speakers or ():
            if speaker.name in chosen and not speaker.named and majority.get(speaker.name) != speaker.name:
                names.setdefault(speaker.name, f"{speaker.name} (2)")
        if names := {label: name for label, name in names.items() if label != name}:
            self._editor.rename(names)
        return {old: label if old in typed else names.get(label, label) for old, label in labels.items()}, misfits

    def _reassign(self, sentences: Sequence[Utterance], labels: Mapping[str, str]) -> None:
        for (channel, speaker), own in spans_by(((s.channel, s.speaker), s) for s in sentences).items():
            self._editor.reassign(self._cut_out(own, own, channel), speaker and labels.get(speaker, speaker))

    def _copy_typed(self, records: Sequence[Correction], assigned: set[Utterance], labels: Mapping[str, str]) -> None:
        """Put the earlier sentences that text records hold in the place of the new words."""
        editor = self._editor
        for channel in dict.fromkeys(record.channel for record in records):
            spans = [span for r in records if r.channel == channel for span in (r.span, r.new_span)]
            anchors = Timeline(span if span.duration else span.padded(0.001) for span in spans)
            typed = set(map(id, self._typed(record for record in records if record.channel == channel)))
            # Where sentences lie on top of each other, their new words cannot be told apart, so both are taken.
            own = [
                sentence
                for sentence in self._sentences[channel]
                if id(sentence) in typed or anchors.within(sentence).duration > LONGEST_SHIFT
            ]
            anchors -= Timeline(self._sentences[channel])
            speakers = [None if sentence in assigned else self._new_speaker(sentence) for sentence in own]
            for replaced in self._cut_out([*anchors, *own], own, channel):
                editor.remove(replaced)
            for sentence, speaker in zip(own, speakers, strict=True):
                if speaker is None and sentence.speaker and (sentence in assigned or self._new.speakers):
                    speaker = labels.get(sentence.speaker, sentence.speaker)
                editor.add(replace(sentence, speaker=speaker))

    def _new_speaker(self, sentence: Utterance) -> str | None:
        """Who says a corrected sentence now. Typed words count only if there are no others: their times are guesses."""
        span = extent([word for word in sentence.words if word.probability < 1] or [sentence])
        return main_speaker(self._editor.sentences[sentence.channel].touching(span), span)

    def _cut_out(self, spans: Sequence[Span], own: Sequence[Utterance], channel: int | None) -> list[Utterance]:
        """The new words that stand for what was said in `spans`, cut out as sentences. `own` are the earlier ones."""
        region = Timeline(span.padded(0.001) for span in spans)
        index = self._editor.sentences[channel]
        near = {id(s): s for span in region for s in index.touching(span.padded(LONGEST_SHIFT))}

        def old(window: Span) -> list[Word]:
            return [word for word in self._old_words[channel].centred_in(window) if id(word) not in self._moved_words]

        def new(window: Span) -> list[Word]:
            return SpanIndex(word for sentence in index.touching(window) for word in sentence.words).centred_in(window)

        words = (word for sentence in own for word in sentence.words)
        return self._editor.split_off(near.values(), region_test(region, words, old, new, self._retimed_words))

    def _retitle(self, records: Sequence[Correction]) -> None:
        """Apply the title records. Where two stories or pieces have become one, the longer part's title is used."""
        editor = self._editor
        taken: dict[tuple[str | None, float, float], str | None] = {}
        for record in sorted(records, key=lambda record: -record.span.duration):
            item = editor.titled.get(record.of, SpanIndex()).best_match(record.span)
            if item and taken.setdefault((record.of, item.start, item.end), record.title) != record.title:
                editor.keep(record, f"that {record.of} is now part of another")
            else:
                editor.apply(record)


def _is_move(record: Correction) -> bool:
    """Whether both of a sentence's edges went the same way, which typing alone seldom makes them do."""
    shifts = record.new_span.start - record.start, record.new_span.end - record.end
    return min(shifts) > LEAST_MOVE or max(shifts) < -LEAST_MOVE
