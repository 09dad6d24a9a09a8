"""Bringing new spellings into the cues that people laid out."""

from dataclasses import replace

from asrun.core.corrections import Correction
from asrun.core.transcript import Transcript
from asrun.formats.corrections.cue_text import updated_text
from asrun.formats.corrections.sentences import words_by_channel
from asrun.text.edits import as_said, text_of


def with_cues_respelt(result: Transcript, earlier: Transcript) -> Transcript:
    """The result with each cue changed as its words have been since `earlier`, where the same was said in both."""
    if not any(record.kind == "cue" for record in result.corrections):
        return result
    indexes = words_by_channel(earlier), words_by_channel(result)

    def respelt(record: Correction) -> Correction:
        if record.kind != "cue" or not record.text or record.unapplied:
            return record
        old, new = (index[record.channel].centred_in(record.span) for index in indexes)
        if text_of(old) == text_of(new) or text_of(as_said(old)) != text_of(as_said(new)):
            return record
        return replace(record, text=updated_text(record.text, f" {text_of(old)}", f" {text_of(new)}") or record.text)

    return replace(result, corrections=tuple(map(respelt, result.corrections)))
