"""From an edited file to the corrections that it holds."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from asrun.core.corrections import Correction
from asrun.core.errors import InputError
from asrun.core.transcript import Transcript
from asrun.formats.clock import clock
from asrun.formats.exports.ownership import digest
from asrun.formats.options import SUBTITLE_FORMATS, SUFFIXES
from asrun.formats.readers import read_text_document
from asrun.formats.round_trip.alignment import Alignment
from asrun.formats.round_trip.comparison import Comparison
from asrun.formats.round_trip.cue_edits import CueEdits
from asrun.formats.round_trip.edited_file import edited_passages
from asrun.formats.round_trip.history import Version, with_version
from asrun.formats.round_trip.origins import Origin, likeliest, origins_of
from asrun.formats.round_trip.passages import PARAGRAPH_FORMATS, Text
from asrun.formats.round_trip.sources import Piece, Sources
from asrun.formats.round_trip.speaker_edits import with_changed_speakers
from asrun.formats.round_trip.text_edits import with_changed_words
from asrun.formats.round_trip.title_edits import headings_in, with_changed_titles

_LEAST_MATCHING = 0.5
"""The share of a file's words that must be the result's. Another day's bulletin has about a tenth in the same order."""
_MOST_DELETED_WORDS, _MOST_DELETED_SHARE = 100, 0.5
_MOST_RELAID_SHARE = 0.2
"""Where the export is not known and more cues than this differ, it had another layout."""


@dataclass(frozen=True)
class TakenEdits:
    transcript: Transcript
    corrections: tuple[Correction, ...]
    """The new ones."""
    notes: tuple[str, ...]
    """What was not taken, and why."""


def take_edits(transcript: Transcript, path: Path, stem: str, layout: Mapping[str, Any]) -> TakenEdits:
    """The transcript with the edits in an exported file as corrections. `layout` is used if none is recorded."""
    if transcript.segments is None:
        raise InputError(f"the result has no words to compare with {path}; give one that `asrun transcribe` wrote")
    blocks = read_text_document(path, transcript.media.start_timecode)
    format_name = _format_of(path, has_cues=blocks[0].end is not None)
    origins = origins_of(transcript, format_name, stem, layout)
    text = Text(edited_passages(blocks, transcript, [origin.version for origin in origins]))
    titles = [title for title, _ in headings_in(blocks)]
    origin, comparison = _best(transcript, likeliest(origins, Version.of(text.passages, 0, titles)), text, path)
    notes = [
        f"The words at {clock(passage.start)} were corrected since the export, so this is not taken: {passage.text!r}"
        for passage in map(text.passages.__getitem__, sorted(comparison.conflicts))
    ]
    notes += (
        f"The words at {clock(span.start)} were corrected since the export, so they are not deleted"
        for span in comparison.undeleted
    )
    result = _applied(transcript, origin, comparison, notes)
    result = with_changed_titles(result, blocks, origin.version.titles, comparison.since, notes)
    new = result.corrections[len(transcript.corrections) :]
    version = Version.of(text.passages, len(result.corrections), titles) if new else None
    return TakenEdits(_recording(result, origin, version, path.read_bytes()), new, tuple(notes))


def _format_of(path: Path, *, has_cues: bool) -> str:
    similar = SUBTITLE_FORMATS if has_cues else PARAGRAPH_FORMATS
    named = [name for name in similar if path.name.lower().endswith(SUFFIXES[name])]
    return max(named, key=lambda name: len(SUFFIXES[name]), default=similar[0])


def _best(transcript: Transcript, origins: list[Origin], text: Text, path: Path) -> tuple[Origin, Comparison]:
    """The origin from which the fewest edits lead to the file. Raises if the file is not of this recording."""
    alignments: dict[str, Alignment] = {}
    found = []
    for origin in origins:
        if origin.export.path not in alignments:
            alignments[origin.export.path] = Alignment(origin.rendered(transcript), text)
        alignment, checks = alignments[origin.export.path], {summary.check for summary in origin.version.summaries}
        comparison = Comparison(alignment, origin.version, transcript.corrections[origin.version.corrections :])
        exported = sum(sum(summary.lines) for summary in comparison.summaries if summary.check in checks)
        found.append((max(alignment.equal, exported) / max(len(text.tokens), 1), origin, comparison))
    if (share := max((share for share, *_ in found), default=0.0)) < _LEAST_MATCHING:
        raise InputError(
            f"{path} is not of this recording: only {share:.0%} of its words match the result's; "
            "give a file that was exported from this result"
        )
    _, origin, comparison = min((one for one in found if one[0] >= _LEAST_MATCHING), key=lambda one: _cost(*one[1:]))
    if comparison.conflicts:  # Changes that only lie side by side may come apart if the words are paired the other way.
        other = Comparison(Alignment(comparison.alignment.old, text, from_end=True), origin.version, comparison.since)
        comparison = min(comparison, other, key=lambda one: len(one.conflicts))
    deleted = sum(len(change.old) - len(change.new) for change in comparison.changes)
    if deleted > max(_MOST_DELETED_WORDS, _MOST_DELETED_SHARE * len(comparison.alignment.old.tokens)):
        raise InputError(
            f"{path} lacks {deleted / len(comparison.alignment.old.tokens):.0%} of the result's words, which would all "
            "be deleted; give the whole file, or delete them in the page"
        )
    return origin, comparison


def _cost(origin: Origin, comparison: Comparison) -> float:
    """How many edits lead from an origin to the file. Conflicts and an assumed origin count extra."""
    text = comparison.alignment.new
    speakers = sum(
        summary.speaker != comparison.summaries[text.owners[token]].speaker
        for token, summary in comparison.origins.items()
    )
    clashes = len(comparison.conflicts) + len(comparison.undeleted)
    layout = len(comparison.retimed | comparison.rebroken) if origin.export.format in SUBTITLE_FORMATS else 0
    return len(comparison.changes) + 1.5 * clashes + layout + speakers + 2 * origin.is_assumed


def _applied(transcript: Transcript, origin: Origin, comparison: Comparison, notes: list[str]) -> Transcript:
    text = comparison.alignment.new
    result = with_changed_words(transcript, origin.shown(transcript), comparison.alignment, comparison.changes)
    alignment = Alignment(origin.rendered(result), text) if comparison.changes else comparison.alignment
    shown = origin.shown(result)
    sources = Sources(shown, alignment.old)

    def pieces_at(token: int) -> list[Piece]:
        source = sources.of(alignment.old_of[token]) if token in alignment.old_of else None
        return source.pieces if source else []

    if origin.export.format in SUBTITLE_FORMATS:
        relaid = len(comparison.retimed | comparison.rebroken)
        is_foreign = origin.is_assumed and relaid > max(_MOST_RELAID_SHARE * len(text.passages), 3)
        if is_foreign:
            notes.append("Times and breaks are not taken, since the result has no record of how this file was exported")
        result = CueEdits(result, comparison, alignment, sources).applied(notes, with_layout=not is_foreign)
    return with_changed_speakers(result, shown, comparison, pieces_at, notes)


def _recording(transcript: Transcript, origin: Origin, version: Version | None, content: bytes) -> Transcript:
    """The transcript, noting that the file was taken. Further edits of it are then compared with it as it is now."""
    exports = {export.path: export for export in transcript.exports}
    entry = replace(origin.export, imported=digest(content, origin.export.format))
    if version:
        entry = replace(entry, history=with_version(entry.history, version))
    elif entry.path not in exports or entry.imported == entry.sha256:
        return transcript
    return replace(transcript, exports=tuple((exports | {entry.path: entry}).values()))
