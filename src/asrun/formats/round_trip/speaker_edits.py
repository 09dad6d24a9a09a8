"""Making the speakers' names that were changed in a file into corrections."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from asrun.core.spans import extent
from asrun.core.time import Timeline
from asrun.core.transcript import Transcript
from asrun.formats.clock import clock
from asrun.formats.corrections.editor import Editor
from asrun.formats.round_trip.comparison import Comparison
from asrun.formats.round_trip.history import speaker_check
from asrun.formats.round_trip.passages import name_key
from asrun.formats.round_trip.sources import Piece


class _Label(NamedTuple):
    """A speaker's name in the file, and the words that it stands before."""

    name: str
    pieces: list[Piece]
    exported: int | None
    """The checksum of the name that those words had in the export. None if they are new."""

    @property
    def speaker(self) -> str | None:
        return self.pieces[0].sentence.speaker

    @property
    def is_changed(self) -> bool:
        return speaker_check(self.name) not in (self.exported, speaker_check(self.speaker or ""))


def with_changed_speakers(
    transcript: Transcript,
    shown: Transcript,
    comparison: Comparison,
    pieces_at: Callable[[int], list[Piece]],
    notes: list[str],
) -> Transcript:
    """The transcript with the speakers that the file gives.

    A name that was changed wherever it stood is a new name. Any other change gives those words to that person.
    The pieces are of the sentences of `shown`, which has the words that the file shows.
    """
    labels = list(_labels(comparison, pieces_at))
    if not any(label.is_changed for label in labels):
        return transcript
    editor, since = Editor(transcript), comparison.since
    known = {name_key(name): name for name in editor.labels}
    named = {record.name for record in since if record.kind == "name"}
    assigned = Timeline(record.span for record in since if record.kind == "speaker")
    by_speaker: dict[str | None, list[_Label]] = defaultdict(list)
    for label in labels:
        by_speaker[label.speaker].append(label)
    names, moved = dict[str, str](), list[_Label]()
    for speaker, own in by_speaker.items():
        exported = [label for label in own if label.exported is not None]
        if speaker and exported and _is_renamed(exported, shown, is_taken=name_key(exported[0].name) in known):
            if speaker in named:
                notes.append(f"{speaker} keeps that name, which was given since the export; the file has {own[0].name}")
            else:
                names[speaker] = known.get(name_key(exported[0].name), exported[0].name)
        else:
            moved += (label for label in own if label.is_changed)
    if names:
        editor.correct_names(names)
    for label in moved:
        span, channel = extent([piece.word for piece in label.pieces]), label.pieces[0].sentence.channel
        if assigned.covers(span.middle):
            notes.append(
                f"The speaker at {clock(span.start)} was corrected since the export; the file has {label.name}"
            )
        else:
            name = known.get(name_key(label.name), label.name)
            editor.correct("speaker", span, channel=channel, speaker=name)
    return editor.finished()


def _is_renamed(labels: Sequence[_Label], transcript: Transcript, *, is_taken: bool) -> bool:
    """Whether all of one speaker's labels have the same new name. To merge two people, all their words must have it."""
    if len({name_key(label.name) for label in labels}) != 1 or not all(label.is_changed for label in labels):
        return False
    covered = {piece.sentence for label in labels for piece in label.pieces}
    sentences = [one for one in transcript.segments or () if one.speaker == labels[0].speaker]
    return (
        covered.issuperset(sentences) if is_taken else labels[0].pieces[0][:2] == (sentences[0], 0) or len(labels) > 1
    )


def _labels(comparison: Comparison, pieces_at: Callable[[int], list[Piece]]) -> Iterator[_Label]:
    """Each label with the words up to the next one, or up to where the result has another speaker."""
    text = comparison.alignment.new
    names = {
        text.starts[number] + token: name
        for number, passage in enumerate(text.passages)
        for token, name in passage.speakers.items()
        if token < len(passage.tokens) and number not in comparison.conflicts
    }
    for first, stop in zip(names, [*list(names)[1:], len(text.tokens)], strict=False):
        origin, pieces = comparison.origins.get(first), list[Piece]()
        for piece in (piece for token in range(first, stop) for piece in pieces_at(token)):
            if pieces and piece.sentence.speaker != pieces[0].sentence.speaker:
                break
            pieces.append(piece)
        if pieces:
            yield _Label(names[first], pieces, origin.speaker if origin else None)
