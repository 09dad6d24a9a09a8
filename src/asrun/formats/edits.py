"""Correcting a transcript from Python."""

from collections.abc import Iterable

from asrun.core.corrections import Correction
from asrun.core.errors import OptionError
from asrun.core.transcript import Transcript
from asrun.formats.corrections.editor import Editor


def corrected(transcript: Transcript, corrections: Iterable[Correction]) -> Transcript:
    """The transcript with these corrections applied and recorded. One whose id it already has is skipped."""
    editor = Editor(transcript)
    for correction in corrections:
        if correction.id not in editor.records:
            editor.apply(correction)
    return editor.finished()


def renamed(transcript: Transcript, old: str, new: str) -> Transcript:
    """The transcript with a speaker renamed, as a correction. A name that is in use merges the two."""
    editor, new = Editor(transcript), new.strip()
    if old not in editor.labels:
        raise OptionError(f"there is no speaker {old!r}; choose from {', '.join(editor.labels) or 'none'}")
    if not new:
        raise OptionError(f"the new name for {old!r} is empty; give a name")
    if new != old:
        editor.correct("name", editor.longest_turn(old), was=old, name=new)
    return editor.finished()
