"""From a transcript to the bytes of each format."""

from collections.abc import Callable
from dataclasses import replace

from asrun.core.errors import OutputError
from asrun.core.transcript import Transcript
from asrun.formats import logs, markdown, plain, podcast, research, textgrid, word_document
from asrun.formats.context import ExportContext
from asrun.formats.options import SUBTITLE_FORMATS, VERBATIM_FORMATS, ExportOptions
from asrun.formats.page.assemble import to_html
from asrun.formats.result import to_json
from asrun.formats.subtitles import scc, srt, stl, ttml, vtt
from asrun.text.verbatim import verbatim

_RENDERERS: dict[str, Callable[[ExportContext], str | bytes]] = {
    "json": lambda context: to_json(context.transcript),
    "txt": plain.to_txt,
    "md": markdown.to_md,
    "docx": word_document.to_docx,
    "srt": srt.to_srt,
    "html": to_html,
    "vtt": vtt.to_vtt,
    "ttml": ttml.to_ttml,
    "imsc": ttml.to_imsc,
    "stl": stl.to_stl,
    "scc": scc.to_scc,
    "tsv": research.to_tsv,
    "rttm": research.to_rttm,
    "ctm": research.to_ctm,
    "textgrid": textgrid.to_textgrid,
    "audacity": research.to_audacity,
    "podcast": podcast.to_podcast,
    "chapters": podcast.to_chapters,
    "log": logs.to_log,
    "cuesheet": logs.to_cuesheet,
}
_SOURCE_FIELD = {"rttm": "turns", "chapters": "stories", "cuesheet": "music"}


def render(transcript: Transcript, format_name: str, options: ExportOptions, stem: str = "transcript") -> bytes:
    """One format's file, in memory. Subtitles of several programmes are refused: `contexts_for` parts them."""
    return render_whole(ExportContext(transcript, stem, options), format_name)


def render_whole(context: ExportContext, format_name: str) -> bytes:
    """The one file that a format makes of a context. Raises if it makes one for each of several programmes."""
    if len(parts := contexts_for(context, format_name)) > 1:
        raise OutputError(
            f"{context.name} holds {len(parts)} programmes, which cannot share one {format_name} file; "
            "give -o a folder to get a file for each, or transcribe one with --channel"
        )
    return render_context(parts[0], format_name)


def render_context(context: ExportContext, format_name: str) -> bytes:
    """The file of one of the contexts that `contexts_for` returns."""
    if (key := _SOURCE_FIELD.get(format_name)) and not getattr(context.transcript, key):
        context.notes.append(f"{context.name} has no {key}, so its {format_name} file lists nothing")
    content = _RENDERERS[format_name](context)
    return content.encode(errors="replace") if isinstance(content, str) else content


def contexts_for(context: ExportContext, format_name: str) -> list[ExportContext]:
    """One for each file that the format makes of this transcript, with the words that the file shows."""
    if context.options.verbatim and format_name in VERBATIM_FORMATS:
        context = replace(context, transcript=verbatim(context.transcript))
    return _channels(context) if format_name in SUBTITLE_FORMATS else [context]


def _channels(context: ExportContext) -> list[ExportContext]:
    """A context for each programme in the recording, since unrelated ones cannot share a screen."""
    segments = context.transcript.segments or ()
    numbers = sorted({segment.channel or 1 for segment in segments})
    if len(numbers) < 2:
        return [context]
    return [
        replace(
            context,
            name=f"{context.name}.channel{number}",
            transcript=replace(
                context.transcript,
                segments=tuple(segment for segment in segments if (segment.channel or 1) == number),
                corrections=tuple(one for one in context.transcript.corrections if (one.channel or 1) == number),
                music=None,
            ),
        )
        for number in numbers
    ]
