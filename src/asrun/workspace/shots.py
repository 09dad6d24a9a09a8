"""The shot changes of videos whose results lack them, for downloads in a style that follows shots."""

from dataclasses import replace
from pathlib import Path

from asrun.core.transcript import Transcript
from asrun.formats.exports.shots import with_shots
from asrun.formats.options import ExportOptions


class Shots:
    """A cache of shot changes, since finding them takes a pass over the video and a download changes no result."""

    def __init__(self) -> None:
        self._found: dict[tuple[Path, str | None], tuple[float, ...]] = {}

    def added(self, result: Transcript, path: Path, export: ExportOptions) -> Transcript:
        """The result at `path` with its shots, if the formats and style of `export` ask for them."""
        if result.shots is not None:
            return result
        known = self._found.get(key := (path, result.media.fingerprint))
        if known is None:
            known = with_shots(replace(result, exports=()), path, export, threads=1).shots
        if known is not None:
            self._found[key] = known
        return replace(result, shots=known)
