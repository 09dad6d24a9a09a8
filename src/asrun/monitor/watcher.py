"""Watching several stations at once, until told to stop."""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore, Event, Thread
from typing import Any
from zoneinfo import ZoneInfo

from threadpoolctl import threadpool_limits

from asrun.core.locks import exclusive
from asrun.formats.options import ExportOptions
from asrun.monitor.alerts import Alerts
from asrun.monitor.archive import Archive, Record
from asrun.monitor.backlog import Backlog
from asrun.monitor.clock import Clock, moment_of
from asrun.monitor.finishing import Finisher
from asrun.monitor.notify import deliver, sender_for
from asrun.monitor.options import PIPE, Station, WatchOptions, named_stations
from asrun.monitor.outbox import Outbox
from asrun.monitor.recorder import Recorder
from asrun.monitor.retention import Retention
from asrun.monitor.source_choice import check_source, source_for
from asrun.monitor.station import WatchedStation
from asrun.monitor.takes import Take, TakeQueue, unfinished_takes
from asrun.monitor.terms import biased_transcriber, read_terms
from asrun.pipeline.options import Options

_log = logging.getLogger(__name__)

_TICK, _LAST_DELIVERY_SECONDS = 0.1, 15.0


class Watcher:
    """Records and transcribes stations into a folder, and yields their alerts.

    Each station has a thread that records and one that recognises. One more makes the results.
    `keywords` are those of `Transcriber`. Every option is checked here, before anything is recorded.
    """

    def __init__(
        self,
        stations: Iterable[str | Path | Station],
        folder: Path,
        options: WatchOptions,
        export: ExportOptions,
        keywords: Mapping[str, Any],
        clock: Clock | None = None,
    ) -> None:
        self._stations, self._archive = named_stations(stations), Archive(folder)
        self._options, self._export, self._keywords = options, export, keywords
        self._terms, self._senders = read_terms(options.alerts), {url: sender_for(url) for url in options.notify}
        self._shared = biased_transcriber(keywords, self._terms)
        zone = self._shared.options.audio.time_zone
        self._clock, self._stop, self._ending = clock or Clock(ZoneInfo(zone) if zone else None), Event(), Event()
        self._transcribers, self._sources = {}, {}
        for name, station in self._stations.items():
            check_source(station)
            own = {**keywords, **station.keywords}
            self._transcribers[name] = biased_transcriber(own, self._terms) if station.keywords else self._shared
            audio = Options.from_keywords(**own).audio
            self._sources[name] = source_for(station, self._archive, audio, self._clock, self._stop)
        self._closed: deque[Take] = deque()
        self._retention = Retention(self._archive, list(self._stations), options.keep, self._clock)

    def stop(self) -> None:
        """End the recordings. `alerts` then goes on until they have their results. Safe in a signal handler."""
        self._stop.set()

    def alerts(self) -> Iterator[Record]:
        """Watch, and yield each alert. One counts as delivered when the next is asked for."""
        refusal = f"another asrun is watching into {self._archive.root}; give it all the stations, or use another -o"
        with exclusive(self._archive.hidden / "watch.lock", refusal), threadpool_limits(1, "blas"):
            own = Outbox(self._archive, "standard output")
            outboxes = {url: Outbox(self._archive, url) for url in self._senders}
            alerts = Alerts(self._archive, [own, *outboxes.values()], self._clock)
            self._closed.extend(unfinished_takes(self._archive))
            stations = [self._watched(name, alerts) for name in self._stations]
            senders = [
                _started(deliver, outboxes[url], send, f"--notify address {number}", self._clock, self._ending)
                for number, (url, send) in enumerate(self._senders.items(), 1)
            ]
            try:
                for station in stations:  # Before the models, which may have to be downloaded.
                    _started(station.recorder.run)
                    station.report_state()
                yield from self._supervise(stations, self._start_recognition(stations, alerts), alerts, own)
            finally:
                self._stop.set()
                self._ending.set()
                for station in stations:
                    station.recorder.close()
                    station.report_state()
            for sender in senders:
                sender.join(_LAST_DELIVERY_SECONDS)
            if left := sum(map(len, outboxes.values())):
                _log.warning("%d alerts have not been accepted yet; they are sent when this is started again", left)
            if errors := [station.recorder.error for station in stations if station.recorder.error]:
                raise errors[0]

    def _watched(self, name: str, alerts: Alerts) -> WatchedStation:
        archive, clock, takes = self._archive, self._clock, TakeQueue()
        logged = (record for day in archive.days(name)[-1:] for record in archive.logged(name, day, "recording"))
        ends = [*(moment_of(record["end"]) for record in logged), *(t.end for t in self._closed if t.station == name)]
        recorder = Recorder(
            name,
            self._sources[name],
            archive,
            clock,
            self._stop,
            takes.put,
            partial(alerts.fault, name),
            recorded_until=max(ends, default=None),
            retries=self._stations[name].source != PIPE,
        )
        return WatchedStation(name, recorder, takes, self._transcribers[name], archive, clock)

    def _start_recognition(self, stations: list[WatchedStation], alerts: Alerts) -> Thread:
        """The thread that makes the results, and which is the last to end."""
        for transcriber in dict.fromkeys(self._transcribers.values()):
            transcriber.load()
        cores, delay = BoundedSemaphore(self._shared.stages.budget.workers), self._options.delay
        followers = [
            _started(one.recognise, self._terms, alerts, delay, cores, self._closed.append) for one in stations
        ]
        finisher = Finisher(self._archive, self._export, self._terms, alerts, self._clock)

        def finish(take: Take) -> None:
            finisher.finish(take, self._transcribers.get(take.station, self._shared))

        return _started(Backlog(self._closed, finish, self._retention, self._clock).run, followers, self._ending)

    def _supervise(self, stations: list[WatchedStation], work: Thread, alerts: Alerts, own: Outbox) -> Iterator[Record]:
        """Yield the alerts, and check each station, until `work` ends."""
        is_stopping = False
        while work.is_alive() or own:
            if self._stop.is_set() and not is_stopping:
                is_stopping = True
                _log.info("Finishing the results of the files under way. Ctrl+C again leaves that for the next start.")
            if alert := own.first(_TICK):
                yield alert
                own.remove_first()
            alerts.save()
            for station in stations:
                if is_stopping:
                    station.recorder.close()
                station.recorder.check()
                station.report_state()


def _started(work: Callable[..., None], *arguments: object) -> Thread:
    """A daemon thread, since a source that is waiting for data cannot be interrupted."""
    thread = Thread(target=work, args=arguments, name="asrun-watch", daemon=True)
    thread.start()
    return thread
