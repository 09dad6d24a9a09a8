"""Cutting a stretch out of a recording, with its subtitles."""

import os
from dataclasses import replace
from pathlib import Path

from asrun.audio.matching import audio_options_of
from asrun.audio.transcode.mp4 import Quality, Source, write_mp4
from asrun.core.corrections import Correction
from asrun.core.errors import OptionError, OutputError
from asrun.core.files import atomically
from asrun.core.progress import Activity, Progress, unwatched
from asrun.core.time import Span
from asrun.core.transcript import Transcript, Utterance
from asrun.formats.clock import clock
from asrun.formats.context import ExportContext
from asrun.formats.corrections.sentences import with_words
from asrun.formats.options import SUFFIXES, ExportOptions, recorded_options
from asrun.formats.rendering import contexts_for, render_context

_SHORTEST = 0.1
_VIDEO, _SOUND = Quality(most_lines=2160, bit_rate=192_000), Quality(most_lines=0, bit_rate=192_000)


def source_of(result: Transcript, recording: Path) -> Source:
    return Source(recording, result.media, result.duration, audio_options_of(result).channel)


def write_clip(
    result: Transcript,
    recording: Path,
    span: Span,
    folder: Path,
    stem: str,
    *,
    sound_only: bool = False,
    overwrite: bool = False,
    progress: Progress = unwatched,
) -> list[Path]:
    """Write a span of the recording and its SRT file, which counts from 0. Returns their paths, the recording first.

    The subtitles have the layout in which the result's own SRT file was last written.
    """
    span = _checked(span, result.duration)
    name = f"{stem}.{'-'.join(clock(edge).replace(':', '') for edge in (span.start, span.end))}"
    has_picture = result.media.has_video and not sound_only
    target = folder / f"{name}.{'mp4' if has_picture else 'm4a'}"
    excerpt = excerpt_of(result, span)
    parts = contexts_for(ExportContext(excerpt, name, recorded_layout(result, "srt")), "srt") if excerpt.words else []
    subtitles = {folder / (part.name + SUFFIXES["srt"]): render_context(part, "srt") for part in parts}
    if not overwrite and (taken := next(filter(os.path.lexists, (target, *subtitles)), None)):
        raise OutputError(f"{taken} exists; choose another folder with -o, or add --overwrite")
    quality = _VIDEO if has_picture else _SOUND
    write_mp4(source_of(result, recording), target, quality, span, lambda done: progress(Activity.WRITING, done, 1))
    for path, content in subtitles.items():
        with atomically(path, like=target) as scratch:
            scratch.write_bytes(content)
    return [target, *subtitles]


def recorded_layout(result: Transcript, format_name: str, default: ExportOptions | None = None) -> ExportOptions:
    """The options with which a format was last exported, or else the `default`."""
    layout = next((export.layout for export in result.exports if export.format == format_name), None)
    return default or ExportOptions() if layout is None else recorded_options(layout)


def excerpt_of(result: Transcript, span: Span) -> Transcript:
    """The words whose middles lie in `span`, with the subtitles that a person laid out there, on a clock from 0."""

    def cut(sentence: Utterance) -> Utterance | None:
        words = [word.clipped(span) for word in sentence.words if span.covers(word.middle)]
        shifted = [replace(word, start=word.start - span.start, end=word.end - span.start) for word in words]
        return with_words(sentence, shifted) if words else None

    def moved(time: float | None) -> float | None:
        return None if time is None else min(max(time - span.start, 0), span.duration)

    def is_whole(record: Correction) -> bool:
        """A cue that the clip cuts through would show words that are not said in it."""
        return all(span.covers(word.middle) for word in result.words if record.start <= word.middle <= record.end)

    cues = (record for record in result.corrections if record.kind == "cue" and record.span.overlap(span))
    return replace(
        result,
        duration=span.duration,
        segments=tuple(filter(None, map(cut, result.segments or ()))),
        music=tuple(
            replace(piece, **vars(piece.within(span).shifted(-span.start)))
            for piece in result.music or ()
            if piece.overlap(span)
        ),
        shots=result.shots and tuple(shot - span.start for shot in result.shots if span.covers(shot)),
        corrections=tuple(
            replace(
                record,
                **vars(record.span.within(span).shifted(-span.start)),
                new_start=moved(record.new_start),
                new_end=moved(record.new_end),
            )
            for record in filter(is_whole, cues)
        ),
    )


def _checked(span: Span, duration: float) -> Span:
    if not 0 <= span.start < duration:
        raise OptionError(f"the recording ends at {clock(duration)}; give a start before that")
    inside = Span(span.start, min(span.end, duration))
    if not inside.duration >= _SHORTEST:
        raise OptionError(f"a clip must last at least {_SHORTEST} s; give an end after the start")
    return inside
