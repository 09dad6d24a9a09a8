"""Line-by-line formats for other tools: RTTM, CTM, Audacity's labels and Whisper's TSV."""

from asrun.core.time import Span
from asrun.formats.clock import milliseconds, rounded
from asrun.formats.context import ExportContext
from asrun.formats.spreadsheet import formula_escaped
from asrun.formats.turn_notes import turn_notes
from asrun.formats.words import one_line, single_words


def to_rttm(context: ExportContext) -> str:
    name = _field(context.name)
    return "".join(
        f"SPEAKER {name} 1 {_onset_and_duration(turn)} <NA> <NA> {_field(turn.speaker)} <NA> <NA>\n"
        for turn in context.transcript.turns or ()
    )


def to_ctm(context: ExportContext) -> str:
    name = _field(context.name)
    words = [
        (1 if segment.channel is None else segment.channel, word)
        for segment in context.transcript.segments or ()
        for word in single_words(segment.words)
    ]
    words.sort(key=lambda entry: (entry[0], entry[1].start))
    return "".join(
        f"{name} {channel} {_onset_and_duration(word)} {'_'.join(word.word.split())} {rounded(word.probability):.3f}\n"
        for channel, word in words
    )


def to_audacity(context: ExportContext) -> str:
    transcript = context.transcript
    labels: list[tuple[Span, str]] = [
        *((story, f"Story: {story.title}") for story in transcript.stories or ()),
        *((music, f"Music: {music.title}" if music.title else "Music") for music in transcript.music or ()),
        *((span, f"{kind.title()}: {names}") for span, kind, names in turn_notes(transcript)),
    ]
    if transcript.segments is not None:
        labels += (
            (part, f"{part.speaker}: {part.text}" if part.speaker else part.text) for part in transcript.segments
        )
    elif transcript.turns is not None:
        labels += ((turn, turn.speaker) for turn in transcript.turns)
    else:
        labels += ((span, "Speech") for span in transcript.speech or ())
    labels.sort(key=lambda label: label[0].start)
    return "".join(f"{rounded(span.start):.3f}\t{rounded(span.end):.3f}\t{one_line(text)}\n" for span, text in labels)


def to_tsv(context: ExportContext) -> str:
    lines = ["start\tend\ttext\n"]
    for segment in context.transcript.segments or ():
        text = formula_escaped(segment.text)
        if text.startswith('"'):  # Only there do readers take a quotation mark for quoting.
            text = '"{}"'.format(text.replace('"', '""'))
        lines.append(f"{milliseconds(segment.start)}\t{milliseconds(segment.end)}\t{text}\n")
    return "".join(lines)


def _field(text: str) -> str:
    """The text as one field of a NIST format: without spaces, or the double quotes that some readers pair."""
    return "_".join(one_line(text).replace('"', "'").split()) or "_"


def _onset_and_duration(span: Span) -> str:
    start, end = milliseconds(span.start), milliseconds(span.end)
    return f"{start / 1000:.3f} {(end - start) / 1000:.3f}"
