"""The as-run log and the draft music cue sheet."""

from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript
from asrun.formats.clock import clock, rounded, time_of_day
from asrun.formats.context import ExportContext
from asrun.formats.plain import paragraphs
from asrun.formats.spreadsheet import to_csv
from asrun.formats.turn_notes import turn_notes

_TIME_COLUMNS = ("start", "end", "start_seconds", "duration_seconds", "time_of_day")
_TO_FILL_IN = ("composer", "composer_role", "cae_number", "publisher", "iswc", "episode", "station")
_OPENING_LENGTH = 120


def to_log(context: ExportContext) -> str:
    rows = ([*_times(span, context.transcript), *details] for span, *details in log_events(context.transcript))
    return to_csv((*_TIME_COLUMNS, "kind", "name", "detail"), rows)


def log_events(transcript: Transcript) -> list[tuple[Span, str, str, str]]:
    """The span, kind, name and detail of each entry of the as-run log, in order of time."""
    speech = Timeline(transcript.speech or transcript.segments or ())
    events: list[tuple[Span, str, str, str]] = [
        *((story, "story", story.title, ", ".join(story.keywords or ())) for story in transcript.stories or ()),
        *((music, "music", music.title or "", _usage(music, speech)) for music in transcript.music or ()),
        *((spot, "spot", spot.title, "cut short" if spot.cut_short else "") for spot in transcript.spots or ()),
        *((span, "speech", speaker, opening) for span, speaker, opening in _contributions(transcript)),
        *((span, kind, names, "") for span, kind, names in turn_notes(transcript)),
        *((span, "untranscribed", "", "") for span in transcript.untranscribed or ()),
        *((span, "unrecognised", "", "") for span in transcript.unrecognised or ()),
    ]
    return sorted(events, key=lambda event: event[0].start)


def to_cuesheet(context: ExportContext) -> str:
    transcript = context.transcript
    speech = Timeline(transcript.speech or transcript.segments or ())
    rows = (
        [
            number,
            music.title or "",
            *_times(music, transcript),
            _usage(music, speech),
            rounded(speech.within(music).duration),
            context.name,
            *("" for _ in _TO_FILL_IN),
        ]
        for number, music in enumerate(transcript.music or (), 1)
    )
    return to_csv(("cue", "title", *_TIME_COLUMNS, "usage", "seconds_under_speech", "programme", *_TO_FILL_IN), rows)


def _contributions(transcript: Transcript) -> list[tuple[Span, str, str]]:
    """Each run of one speaker between stories and long pauses, with its opening words."""
    if transcript.segments is None:
        return [(turn, turn.speaker, "") for turn in transcript.turns or ()]
    return [
        (run, run.speaker or "", run.text if len(run.text) <= _OPENING_LENGTH else f"{run.text[:_OPENING_LENGTH]}…")
        for run in paragraphs(transcript, longest=transcript.duration)
    ]


def _usage(music: Span, speech: Timeline) -> str:
    return "background" if 2 * speech.within(music).duration > music.duration else "foreground"


def _times(span: Span, transcript: Transcript) -> tuple[str, str, float, float, str]:
    moment = time_of_day(transcript.media, span.start)
    aired = moment.isoformat(" ", "seconds") if moment else ""
    start, end = rounded(span.start), rounded(span.end)
    return clock(start), clock(end), start, rounded(end - start), aired
