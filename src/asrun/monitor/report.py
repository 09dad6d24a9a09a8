"""A day's report: what went to air, mentions, spots, shares of time, and every gap in the recording."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from asrun.core.errors import InputError
from asrun.core.files import atomically
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Transcript
from asrun.formats.logs import log_events
from asrun.formats.result import read_result
from asrun.formats.spreadsheet import to_csv
from asrun.monitor.archive import Archive, read_lines
from asrun.monitor.clock import day_of, moment_of
from asrun.monitor.report_page import to_page
from asrun.monitor.report_tables import COLUMNS, Link, Tables
from asrun.monitor.takes import Take, result_path, unfinished_takes

_SHORTEST_GAP = 2.5
"""Seconds. Less, with no loss logged, is only the drift between two recordings."""
_UNDER_WAY = 60.0
"""A recording that ends this near the present has no gap after it yet."""


@dataclass(frozen=True)
class _Recording(Span):
    stamp: str
    path: Path

    def time(self, offset: float) -> str:
        return _shown(self.start + offset, self.stamp)


def write_report(folder: Path, day: date | None, now: float) -> list[Path]:
    """Write the page and the tables of a day, by default the last that has a recording, and return their paths."""
    archive = Archive(folder)
    unfinished = unfinished_takes(archive)
    days = {name: set(archive.days(name)) for name in archive.stations()}
    for take in unfinished:
        days.setdefault(take.station, set()).add(day_of(take.stamp))
    if not days:
        raise InputError(f"{folder} holds no station; give the folder that `asrun watch` writes to")
    first, last = min(map(min, days.values())), max(map(max, days.values()))
    day = day or date.fromisoformat(last)
    report = _Report(archive, day, now, unfinished)
    for station in sorted(days):
        report.add_station(station, sorted(days[station]))
    report.add_alerts()
    if not any(report.tables.values()):
        raise InputError(f"{folder} has nothing of {day}; its recordings are from {first} to {last}")

    files = {f"{day}.html": to_page(day, report.tables)}
    for name, rows in report.tables.items():
        cells = ([cell.path if isinstance(cell, Link) else cell for cell in row] for row in rows)
        files[f"{day}-{name}.csv"] = to_csv(COLUMNS[name], cells)
    for name, text in files.items():
        with atomically(folder / "reports" / name) as scratch:
            scratch.write_bytes(text.encode(errors="replace"))
    return [folder / "reports" / name for name in files]


@dataclass
class _Report:
    archive: Archive
    day: date
    now: float
    unfinished: Sequence[Take]
    tables: Tables = field(default_factory=lambda: {name: [] for name in COLUMNS})

    def add_station(self, station: str, days: Sequence[str]) -> None:
        recordings = self._recordings(station, str(self.day))
        before = next(filter(None, (self._recordings(station, d) for d in reversed(days) if d < str(self.day))), [])
        if not recordings and not before:
            return
        seconds, plays, cut_short = Counter[tuple[str, str]](), Counter[str](), Counter[str]()
        for recording in recordings:
            if result := self._result(station, recording):
                self._add_log(station, recording, result)
                seconds.update(_seconds_of(result, recording))
                for spot in result.spots or ():
                    plays[spot.title] += 1
                    cut_short[spot.title] += spot.cut_short
                    row = [station, spot.title, recording.time(spot.start), round(spot.duration, 1)]
                    detail = "cut short" if spot.cut_short else ""
                    self.tables["plays"].append([*row, detail, self._link(recording.path, spot.start)])
        self.tables["spots"] += [[station, title, count, cut_short[title]] for title, count in plays.most_common()]
        if total := seconds["transcribed", ""]:
            order = sorted(seconds, key=lambda key: (key[0] == "speaker", -seconds[key]))
            shares = ([station, *key, round(seconds[key], 1), round(100 * seconds[key] / total, 1)] for key in order)
            self.tables["shares"] += shares
        self.tables["gaps"] += self._gaps(station, before, recordings, days)

    def add_alerts(self) -> None:
        for alert in sorted(read_lines(self.archive.alerts(str(self.day))), key=lambda one: moment_of(one["time"])):
            row = [alert["station"], _shown(moment_of(alert["time"]), alert["time"])]
            if "term" in alert:
                clip = self.archive.clip(str(self.day), alert["id"])
                self.tables["mentions"].append([*row, alert["term"], alert["sentence"], self._link(clip)])
            else:
                self.tables["faults"].append([*row, alert["kind"].replace("_", " "), alert["message"]])

    def _recordings(self, station: str, day: str) -> list[_Recording]:
        folder = self.archive.day_folder(station, day)
        found = [
            *(
                _Recording(moment_of(one["start"]), moment_of(one["end"]), one["start"], folder / one["file"])
                for one in self.archive.logged(station, day, "recording")
            ),
            *(_Recording(t.start, t.end, t.stamp, t.path) for t in self.unfinished if t.path.parent == folder),
        ]
        return sorted({one.path: one for one in found}.values(), key=lambda one: one.start)

    def _result(self, station: str, recording: _Recording) -> Transcript | None:
        path = result_path(recording.path)
        try:
            return read_result(path)
        except InputError as error:
            why = str(error) if path.exists() else "it has no result"
            row = [station, recording.time(0), round(recording.duration, 1), "not transcribed", "", why]
            self.tables["log"].append([*row, self._link(recording.path)])
            return None

    def _add_log(self, station: str, recording: _Recording, result: Transcript) -> None:
        """The rows of the result's own as-run log."""
        for span, *details in log_events(result):
            cells = [station, recording.time(span.start), round(span.duration, 1), *details]
            self.tables["log"].append([*cells, self._link(recording.path, span.start)])

    def _gaps(
        self, station: str, before: Sequence[_Recording], recordings: Sequence[_Recording], days: Sequence[str]
    ) -> Iterator[list[Any]]:
        """The times of the day that no recording covers, from the station's very first until now."""
        known = [*before[-1:], *recordings]
        opening, closing = (recordings or known)[0].stamp, known[-1].stamp
        start = max(_midnight(self.day, opening), known[0].start)
        end = min(_midnight(self.day + timedelta(days=1), closing), self.now)
        if known[-1].end > self.now - _UNDER_WAY:
            end = min(end, known[-1].end)
        # A gap is logged under the day on which it began.
        logged = [one for d in [d for d in days if d <= str(self.day)][-2:] for one in self._logged_gaps(station, d)]
        for gap in Timeline(known).gaps(Span(start, max(start, end))):
            reason = next((reason for span, reason in logged if span.overlap(gap) > gap.duration / 2), None)
            if reason or gap.duration >= _SHORTEST_GAP:
                stamp = next((one.stamp for one in reversed(known) if one.start <= gap.start), opening)
                times = _shown(gap.start, stamp), _shown(gap.end, stamp)
                yield [station, *times, round(gap.duration, 1), reason or "nothing has been recorded since"]

    def _logged_gaps(self, station: str, day: str) -> Iterator[tuple[Span, str]]:
        for gap in self.archive.logged(station, day, "gap"):
            yield Span(moment_of(gap["start"]), moment_of(gap["end"])), gap["reason"]

    def _link(self, path: Path, offset: float | None = None) -> Link | str:
        return Link(path.relative_to(self.archive.root).as_posix(), offset) if path.is_file() else ""


def _seconds_of(result: Transcript, recording: _Recording) -> dict[tuple[str, str], float]:
    """By kind and name. A label such as SPEAKER_00 means someone only within its own recording."""
    seconds = {
        ("transcribed", ""): result.duration,
        ("speech", ""): Timeline(result.speech or ()).duration,
        ("music", ""): Timeline(result.music or ()).duration,
    }
    if result.spots is not None:
        seconds["spots", ""] = Timeline(result.spots).duration
    for speaker in result.speakers or ():
        name = speaker.name if speaker.named else f"{speaker.name} in {recording.path.stem}"
        seconds["speaker", name] = speaker.talk_time
    return seconds


def _midnight(day: date, stamp: str) -> float:
    return datetime.combine(day, time(), datetime.fromisoformat(stamp).tzinfo).timestamp()


def _shown(moment: float, stamp: str) -> str:
    """The moment to the second, with the offset that `stamp` has."""
    return datetime.fromtimestamp(moment, datetime.fromisoformat(stamp).tzinfo).isoformat(" ", "seconds")
