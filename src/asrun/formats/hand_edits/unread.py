"""Warnings for the edits in a result file that do not become corrections."""

from collections.abc import Iterator
from typing import Any

from asrun.core.transcript import Transcript
from asrun.formats.hand_edits.baseline import Baseline, checksum, part_checks
from asrun.formats.hand_edits.segments import without_spaces


def unread_edits(parsed: Transcript, result: Transcript, document: dict[str, Any], baseline: Baseline) -> Iterator[str]:
    if "text" in document and checksum(str(document["text"])) != baseline.checks.get("text"):
        written = "".join(entry.get("text", "") for entry in document.get("segments") or ())
        is_saved = any(record.pending for record in parsed.corrections)
        if not is_saved and without_spaces(str(document["text"])) not in (
            without_spaces(written),
            without_spaces(result.text),
        ):
            yield "the top-level text differs from the segments and is not read; correct the segments"
    changed = [name for name, check in part_checks(parsed).items() if baseline.checks.get(name, check) != check]
    known = {record.id for record in parsed.corrections if not record.pending}
    kinds = {record.kind for record in result.corrections if record.id not in known}
    if "corrections" in changed and not kinds:
        yield "an edit inside corrections is not read; correct the segments, speakers or titles"
    for name in changed:
        if name != "corrections" and not (name == "turns" and kinds - {"title"}):
            edit = "turns" if name == "turns" else f"the times of {name}"
            yield f"an edit to {edit} is exported, but is no correction: a new transcription will not keep it"
