"""The subtitles that the page shows: those of each layout in which the result has been exported."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from asrun.core.errors import AsrunError
from asrun.formats.context import ExportContext
from asrun.formats.options import CUE_LAYOUT, SUBTITLE_FORMATS, recorded_options
from asrun.formats.subtitles.review import review


def subtitle_layouts(context: ExportContext) -> list[dict[str, Any]]:
    """Each layout's label, and the `review` of each programme in it. The page's own layout is first, if it has one."""
    from asrun.formats.rendering import contexts_for  # It imports the page.

    if context.transcript.segments is None:
        return []
    own, formats = _cue_options(context.options.layout({})), dict[str, tuple[dict[str, Any], list[str]]]()
    if own:
        formats[repr(own)] = own, []
    for export in context.transcript.exports:
        if export.format in SUBTITLE_FORMATS:
            shape = _cue_options(export.layout)
            formats.setdefault(repr(shape), (shape, []))[1].append(export.format.upper())
    layouts = []
    for shape, names in formats.values() or [(own, [])]:
        with suppress(AsrunError):  # A layout that was spoilt by hand is reported with its own file.
            options = recorded_options(shape)
            parts = contexts_for(replace(context, options=options, notes=[]), "srt")
            label = f"{options.style}: {', '.join(dict.fromkeys(names))}" if names else options.style
            layouts.append({"label": label, "programmes": list(map(_programme, parts))})
    return layouts


def _cue_options(layout: dict[str, Any]) -> dict[str, Any]:
    return {name: layout[name] for name in CUE_LAYOUT if name in layout}


def _programme(context: ExportContext) -> dict[str, Any]:
    channel = next((sentence.channel for sentence in context.transcript.segments or ()), None)
    return review(context) | ({"channel": channel} if channel else {})
