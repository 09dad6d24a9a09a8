"""Finding the export, and the version of it, that an edited file came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from asrun.core.corrections import Export
from asrun.core.errors import AsrunError
from asrun.core.transcript import Transcript
from asrun.formats.context import ExportContext
from asrun.formats.options import SUBTITLE_FORMATS, SUFFIXES, recorded_options
from asrun.formats.rendering import contexts_for, render_context
from asrun.formats.round_trip.history import Version, versions_in
from asrun.formats.round_trip.passages import PARAGRAPH_FORMATS, WITH_OWN_CUES, Text, rendered_passages
from asrun.text.verbatim import verbatim

_MOST_COMPARED = 4


@dataclass(frozen=True)
class Origin:
    """A version of an export."""

    export: Export
    version: Version
    is_assumed: bool = False
    """The result has no history of it, so it is taken to be what asrun would write now."""

    @property
    def ending(self) -> str:
        """The end of the file's name, which tells one channel's subtitles from another's."""
        stem = self.export.path.removesuffix(SUFFIXES[self.export.format]).rpartition(".")[2]
        return f".{stem}" if stem.removeprefix("channel").isdecimal() and not stem.isdecimal() else ""

    def shown(self, transcript: Transcript) -> Transcript:
        """The transcript with the words that such a file shows: the clean read, or what was said."""
        return verbatim(transcript) if self.export.layout.get("verbatim") else transcript

    def rendered(self, transcript: Transcript) -> Text:
        """The same file as it would be written from this transcript."""
        parts = _parts(transcript, self.export)
        part = next((part for part in parts if part.name.endswith(self.ending)), parts[0])
        return Text(rendered_passages(_rendered(part, self.export.format), self.export.format))


def origins_of(transcript: Transcript, format_name: str, stem: str, layout: Mapping[str, Any]) -> list[Origin]:
    """The versions that a file of this format may have come from, the likeliest last.

    It may have been saved in another format than it was exported in. If the result has no history of its own format,
    it is also compared with what asrun would write now.
    """
    similar = PARAGRAPH_FORMATS if format_name in PARAGRAPH_FORMATS else SUBTITLE_FORMATS
    exports = [export for export in transcript.exports if export.format in similar]
    exports.sort(key=lambda export: export.format == format_name)
    origins = [Origin(export, version) for export in exports for version in versions_in(export.history)]
    if any(origin.export.format == format_name for origin in origins):
        return origins
    own = [export for export in exports if export.format == format_name]
    return [*_assumed(transcript, own, Export(format=format_name, path=stem, layout=dict(layout))), *origins]


def likeliest(origins: Sequence[Origin], edited: Version) -> list[Origin]:
    """The few origins that have most in common with a file, the likeliest first."""
    summaries = set(edited.summaries)
    checks, starts = {summary.check for summary in summaries}, {summary.start // 100 for summary in summaries}

    def likeness(base: Version) -> int:
        same = sum(
            (summary.check in checks) + (summary.start // 100 in starts) + (summary in summaries)
            for summary in base.summaries
        )
        return 2 * same - 3 * len(base.summaries) + len(set(base.titles).intersection(edited.titles))

    distinct: dict[object, Origin] = {}
    for origin in reversed(origins):
        distinct.setdefault((origin.version.summaries, origin.version.titles, origin.is_assumed), origin)
    return sorted(distinct.values(), key=lambda origin: -likeness(origin.version))[:_MOST_COMPARED]


def _assumed(transcript: Transcript, recorded: Sequence[Export], new: Export) -> Iterator[Origin]:
    try:
        for part in _parts(transcript, recorded[0] if recorded else new):
            name = f"{new.path}{part.name}{SUFFIXES[new.format]}"
            export = next((one for one in recorded if one.path.endswith(name)), replace(new, path=name))
            version = Version.rendered(_rendered(part, new.format), new.format)
            yield Origin(export, version._replace(corrections=0), is_assumed=True)
    except AsrunError:  # The format cannot hold this result, so the file was made from another one's.
        return


def _parts(transcript: Transcript, export: Export) -> list[ExportContext]:
    return contexts_for(ExportContext(transcript, "", recorded_options(export.layout)), export.format)


def _rendered(context: ExportContext, format_name: str) -> ExportContext:
    """The context, with the cues that a format makes for itself."""
    if format_name in WITH_OWN_CUES:
        render_context(context, format_name)
    return context
