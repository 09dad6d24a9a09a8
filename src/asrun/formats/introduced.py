"""Giving speakers the names that the programme gives them."""

from asrun.core.transcript import Speaker, Transcript
from asrun.formats.corrections.editor import Editor


def with_introduced_names(transcript: Transcript) -> Transcript:
    """The transcript with each unnamed speaker called as `introduced_as` has it. Labels that share a name merge.

    This is no correction: nobody has checked the names, so an enrolled one may replace them later.
    """
    from asrun.text.people.introductions import with_introductions  # Slow to load, and most exports do without it.

    if not any(speaker.introduced_as for speaker in transcript.speakers or ()):
        transcript = with_introductions(transcript)  # It may be from before they were looked for.
    speakers = {speaker.name: speaker for speaker in transcript.speakers or ()}
    names = {
        speaker.name: name
        for speaker in speakers.values()
        if (name := speaker.introduced_as) and not speaker.is_named
        if name not in speakers or speakers[name].introduced_as == name or _names_themselves(speaker, transcript)
    }
    if not names:
        return transcript
    editor = Editor(transcript)
    editor.rename(names)
    return editor.finished()


def _names_themselves(speaker: Speaker, transcript: Transcript) -> bool:
    said = speaker.introduction
    return any(said and s.speaker == speaker.name and s.covers(said.middle) for s in transcript.segments or ())
