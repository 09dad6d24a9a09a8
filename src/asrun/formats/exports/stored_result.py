"""Comparing a transcript with the result file that it is about to replace."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asrun.core.errors import InputError
from asrun.core.transcript import Transcript
from asrun.formats.hand_edits.baseline import is_unedited
from asrun.formats.result import from_document, read_document, to_json


def stored_result(path: Path) -> Transcript | None:
    with suppress(InputError):
        return from_document(read_document(path), path)[0]
    return None


def have_same_values(one: Transcript, other: Transcript | None) -> bool:
    return other is not None and to_json(replace(one, exports=())) == to_json(replace(other, exports=()))


def supersedes(transcript: Transcript, earlier: Transcript) -> bool:
    """Whether a transcript is of the same recording as an earlier result, and has all its corrections."""
    fingerprint, known = earlier.media.fingerprint, {record.id for record in transcript.corrections}
    is_same = fingerprint == transcript.media.fingerprint and bool(fingerprint or have_same_values(transcript, earlier))
    has_script = earlier.script is None or (transcript.script and transcript.script.sha256) == earlier.script.sha256
    return is_same and has_script and all(record.id in known for record in earlier.corrections)


def loses_something(transcript: Transcript, path: Path) -> bool:
    """Whether the result on disk was edited, has corrections that this one lacks, or may hold edits of 0.2.0."""
    try:
        document = read_document(path)
    except InputError:
        return True
    digest = transcript.script and transcript.script.sha256
    if not is_unedited(document) or document.get("script", {}).get("sha256", digest) != digest:
        return True
    known = {record.id for record in transcript.corrections}
    is_renewed = "made_with" not in document and transcript.made_with is not None
    return is_renewed or any(record["id"] not in known for record in document.get("corrections", ()))
