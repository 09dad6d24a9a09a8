"""Running one job: what it needs is done, its corrections are carried over, and its files are written."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.audio.fingerprint import has_changed
from asrun.core.errors import InputError, OptionError
from asrun.core.files import keep_copy
from asrun.core.transcript import Transcript
from asrun.formats.carry_over import carried_over
from asrun.formats.exports.paths import moved
from asrun.formats.exports.report import Report
from asrun.formats.exports.shots import with_shots
from asrun.formats.exports.stamps import result_stamp, retried
from asrun.formats.writing import refresh_exports, write_formats
from asrun.pipeline.changes import Stage, changed_stages
from asrun.pipeline.jobs import PIPE, Job, JobOptions, check_writable
from asrun.pipeline.staleness import Action, assess, may_have_stale_exports, read_with_exports, recording_of

if TYPE_CHECKING:
    from asrun.pipeline.transcriber import Transcriber


@dataclass(frozen=True)
class Outcome:
    """What a job did."""

    transcript: Transcript
    files: Report = field(default_factory=Report)
    action: Action = "process"
    redone: frozenset[Stage] = frozenset()
    """The stages of an update."""
    notes: tuple[str, ...] = ()
    """Why the earlier result's corrections were not carried over, if they were not."""
    outdated: bool = False
    """The recording changed while it was being transcribed."""

    @property
    def complete(self) -> bool:
        """A file kept beside an earlier result is someone's edit; beside a new one, it belongs to something else."""
        blocked = self.action == "process" and self.files.kept
        return not (self.outdated or self.files.errors or self.transcript.untranscribed or blocked)

    @property
    def stale(self) -> list[Path]:
        """The deliverables that were left as they are, though the result may have changed since they were made."""
        changed = self.action != "export" or self.transcript.corrections
        return [*self.files.stale, *(self.files.kept if changed else ())]


def run_job(
    job: Job,
    options: JobOptions,
    transcriber: Callable[[], "Transcriber"],
    check: Callable[[], None] = lambda: None,
) -> Outcome:
    """Do what the job needs. `transcriber` is called only if that takes the pipeline.

    `check` is called before and after the recording is processed, and may raise to stop the job.
    """
    if job.folder == PIPE:
        return Outcome(_with_shots(_processed(job, options, transcriber()), Path(job.result.name), options))
    stamp = result_stamp(job.result)
    action, earlier = assess(job, options)
    if earlier is None:
        check_writable(job.folder)
        check()
        new = moved(_processed(job, options, transcriber()), Path(), job.folder)
        new = _with_shots(new, job.result, options)
        check()
        outcome = retried(job.result, partial(_replacing, job, options, new, transcriber))
        return replace(outcome, outdated=has_changed(job.source, new.media))
    earlier = _with_shots(earlier, job.result, options)
    if action == "export":
        return retried(job.result, lambda now: _exporting(job, options, earlier if now == stamp else None, now))
    recording = recording_of(earlier, job.result) if options.task == "update" else job.source
    check_writable(job.folder)
    try:
        settings = options.settings_for(earlier)
        new = (transcriber().with_options(**settings) if settings else transcriber()).update(earlier, recording)
    except OptionError as error:  # It comes of this result's own options, so it stops no other.
        raise InputError(f"{job.result}: {error}") from error
    new = replace(new, media=replace(new.media, path=earlier.media.path), shots=earlier.shots)
    outcome = retried(job.result, partial(_updating, job, options, new))
    return replace(outcome, redone=changed_stages(earlier, options.stages_for(earlier)))


def _exporting(job: Job, options: JobOptions, result: Transcript | None, stamp: str) -> Outcome:
    """Bring the files of a result up to date. It is read again unless it is given."""
    result = result or _with_shots(read_with_exports(job), job.result, options)
    is_due = options.export.name_speakers or set(options.export.formats) - {"json"} or may_have_stale_exports(result)
    return Outcome(result, write_exports(job, options, result, stamp) if is_due else Report(), "export")


def _updating(job: Job, options: JobOptions, new: Transcript, stamp: str) -> Outcome:
    """Write an updated result. The earlier one is read again, since a correction may have been saved meanwhile."""
    new = carried_over(read_with_exports(job), new)
    return Outcome(new, write_exports(job, options, new, stamp), "update")


def _processed(job: Job, options: JobOptions, transcriber: "Transcriber") -> Transcript:
    source = sys.stdin.buffer if job.source == PIPE else job.source
    if options.script:
        return transcriber.align(source, options.script)
    result: Transcript = getattr(transcriber, options.task)(source)
    return result


def _with_shots(transcript: Transcript, result: Path, options: JobOptions) -> Transcript:
    return with_shots(
        transcript, result, options.export, options.keywords.get("threads"), default_layout=options.default_layout
    )


def _replacing(
    job: Job, options: JobOptions, new: Transcript, transcriber: Callable[[], "Transcriber"], stamp: str
) -> Outcome:
    """Write a new result and its files. An earlier one is read only now, so that no late correction is lost.

    The writer keeps a copy of a result that cannot be read, is of 0.2.0, or has corrections that the new one lacks.
    """
    note, copies = None, []
    if options.export.overwrite and os.path.exists(job.result):  # noqa: PTH110  Path's raises for too long a name.
        try:
            earlier = read_with_exports(job)
        except InputError as error:
            note = f"the earlier result cannot be read, so no correction of it is applied ({error})"
        else:
            fingerprint = earlier.media.fingerprint
            if not ((fingerprint and fingerprint == new.media.fingerprint) or job.is_source_of(earlier)):
                note = "the earlier result is of another recording, so no correction of it is applied"
                copies = [keep_copy(job.result)] if earlier.made_with and not earlier.corrections else []
                new = replace(new, exports=earlier.exports)
            elif options.discard_corrections and earlier.corrections:
                note = f"the earlier result's corrections ({len(earlier.corrections)}) were discarded"
                new = carried_over(replace(earlier, corrections=()), new)
            elif new.script or (earlier.script and not options.discard_corrections):
                from asrun.pipeline.align import carried_with_script

                note = None if new.script else "the script's words were kept; --discard-corrections drops them"
                new = carried_with_script(earlier, new, transcriber().networks)
            else:
                new = carried_over(earlier, new)
            new = _with_shots(new, job.result, options)  # Its recorded files may ask for them.
    files = write_formats(new, job.folder, job.stem, options.export, default_layout=options.default_layout, stamp=stamp)
    return Outcome(new, replace(files, copies=copies + files.copies), notes=(note,) if note else ())


def write_exports(job: Job, options: JobOptions, result: Transcript, stamp: str) -> Report:
    """Write the wanted formats of a result that is already there, and bring its recorded files up to date."""
    export = options.export
    if export.formats:
        return write_formats(
            result, job.folder, job.stem, export, source=job.result, default_layout=options.default_layout, stamp=stamp
        )
    return refresh_exports(result, job.result, export, default_layout=options.default_layout, stamp=stamp)
