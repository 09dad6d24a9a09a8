"""`asrun update --from`: taking back the edits in an exported file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import typer

from asrun.cli.console import say
from asrun.cli.format_flags import tell
from asrun.cli.summary import counted
from asrun.core.corrections import Correction
from asrun.core.errors import InputError, OptionError
from asrun.formats.clock import clock
from asrun.formats.corrections.records import misfit_notes
from asrun.formats.exports.stamps import result_stamp
from asrun.formats.options import ExportOptions
from asrun.formats.round_trip.take_back import take_edits
from asrun.pipeline.jobs import Job, JobOptions
from asrun.pipeline.run_job import write_exports
from asrun.pipeline.staleness import read_with_exports

_KINDS = {
    "text": ("sentence", "sentences"),
    "name": ("name", "names"),
    "speaker": ("change of speaker", "changes of speaker"),
    "title": ("title", "titles"),
    "cue": ("subtitle's times or breaks", "subtitles' times or breaks"),
}


def take_back(
    results: Sequence[Path], edited: Path, export: ExportOptions, default_layout: Mapping[str, Any], *, dry_run: bool
) -> None:
    """Correct one result from an edited file, and bring its files up to date."""
    if len(results) > 1 or results[0].is_dir():
        raise OptionError(f"--from takes the edits of one recording; name the one result that {edited} came from")
    job = Job.of_result(results[0])
    if job.source.name != job.result.name:
        raise InputError(f"{job.source} is not a result; give the JSON that asrun wrote, and the edited file to --from")
    stamp = result_stamp(job.result)
    taken = take_edits(read_with_exports(job), edited, job.stem, export.layout(default_layout))
    kinds = Counter(record.kind for record in taken.corrections)
    found = ", ".join(counted(kinds[kind], *names) for kind, names in _KINDS.items() if kinds[kind])
    say(f"{job.result}: {'would take' if dry_run else 'took'} {found or 'no new edit'} from {edited}")
    for record in taken.corrections if dry_run else ():
        say(_described(record))
    for note in (*taken.notes, *misfit_notes(taken.transcript.corrections)):
        say(f"Note: {note}")
    if not dry_run:
        options = JobOptions("update", export, default_layout=dict(default_layout))
        report = write_exports(job, options, taken.transcript, stamp)
        tell(report)
        if report.errors:
            raise typer.Exit(1)


def _described(record: Correction) -> str:
    value = f"{record.was} is {record.name}" if record.name else record.text or record.speaker or record.title
    return f"  {clock(record.start)} {record.kind}: {' / '.join((value or '(deleted)').splitlines())}"
