"""Growing the libraries of music and of spots from what recurs across episodes."""

import os
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Unpack

from threadpoolctl import threadpool_limits

from asrun.audio.container import probe
from asrun.audio.fingerprint import unreadable
from asrun.audio.options import AudioOptions
from asrun.audio.recording import open_recording
from asrun.audio.spool import Spool
from asrun.audio.writer import write_audio
from asrun.core.audio import SAMPLE_RATE, Audio
from asrun.core.errors import InputError, OptionError, OutputError
from asrun.core.progress import Activity, Progress, unwatched
from asrun.core.time import Span
from asrun.core.walk import walk_files
from asrun.pipeline.file_names import is_recording_by_name
from asrun.pipeline.keywords import LearnMusicKeywords
from asrun.pipeline.options import Options
from asrun.pipeline.stages import Stages
from asrun.segmentation.segmenter import Segmenter
from asrun.separation.library import MUSIC_TRACKS, SPOTS, Contents, Library, files_in
from asrun.separation.recurring import recurring
from asrun.separation.repeats import Episodes


@dataclass(frozen=True)
class LearntTrack:
    path: Path
    source: Path
    span: Span
    """Where in `source` it was cut from."""


@dataclass(frozen=True)
class OfferedSpot:
    path: Path | None
    """None unless a folder was given for spots."""
    source: Path
    span: Span


@dataclass(frozen=True)
class Learnt:
    tracks: tuple[LearntTrack, ...]
    errors: tuple[InputError, ...]
    """One for each episode or folder that could not be read."""
    spots: tuple[OfferedSpot, ...] = ()
    episodes_read: int = 0


def learn_music(
    episodes: Iterable[str | os.PathLike[str]],
    into: str | os.PathLike[str],
    *,
    spots: str | os.PathLike[str] | None = None,
    progress: Progress = unwatched,
    **options: Unpack[LearnMusicKeywords],
) -> Learnt:
    """Save each piece of music that plays more than once, whole, unless the library `into` has it.

    A folder among `episodes` stands for the recordings in it, at any depth.
    Spoken spots that recur are listed, and are saved only if `spots` names their library.
    The options are `track`, `channel` and `threads`, as for `transcribe`. No file is ever replaced.
    """
    folder, spots_folder = Path(into), Path(spots) if spots else None
    stages = Stages(Options.from_keywords(**options), progress)
    _check_folders(folder, spots_folder)
    paths, unlisted = _recordings(map(Path, episodes), [folder, spots_folder or folder])
    tracks, offered, threads = [], [], stages.budget.total
    with closing(Spool()) as spool, threadpool_limits(1, "blas"):
        joined = Episodes(spool)
        errors = _gather(paths, joined, stages.options.audio, stages.segmenter, progress)
        known_music = _library(folder, MUSIC_TRACKS, threads, progress)
        known_spots = _library(spots_folder, SPOTS, threads, progress) if spots_folder else None
        for piece in recurring(joined, known_music, known_spots, stages.networks.find_speech, threads, progress):
            source, span = paths[piece.episode], piece.audio.span
            if piece.is_spot:
                path = _save(piece.audio, spots_folder, "spot", "--spots") if spots_folder else None
                offered.append(OfferedSpot(path, source, span))
            else:
                tracks.append(LearntTrack(_save(piece.audio, folder, "music", "--into"), source, span))
    return Learnt(tuple(tracks), (*unlisted, *errors), tuple(offered), len(paths) - len(errors))


def _check_folders(music: Path, spots: Path | None) -> None:
    for folder in (music, spots):
        if folder and folder.exists() and not folder.is_dir():
            raise OutputError(f"{folder} is not a folder; give the library's folder, which need not exist yet")
    if spots and music.resolve().is_relative_to(spots.resolve()):
        raise OptionError(f"music saved in {music} would be counted as spots; give --spots a folder of its own")


def _recordings(inputs: Iterable[Path], libraries: list[Path]) -> tuple[list[Path], list[InputError]]:
    """The named files and the folders' recordings, and an error for each folder that gives none."""
    paths, errors = [], []
    for source in inputs:
        if not source.is_dir():
            paths.append(source)
            continue
        walked = list(walk_files(source, skipped=libraries))
        unlisted = [unreadable(found.filename, found) for found in walked if isinstance(found, OSError)]
        files = [Path(found[1]) for found in walked if not isinstance(found, OSError)]
        recordings = list(filter(_is_recording, files))
        if not recordings and not unlisted:
            errors.append(InputError(f"there is no recording in {source}; check the folder's name"))
        paths += recordings
        errors += unlisted
    return paths, errors


def _is_recording(path: Path) -> bool:
    by_name = is_recording_by_name(path)
    return probe(path) is not None if by_name is None else by_name


def _gather(
    paths: list[Path], joined: Episodes, options: AudioOptions, segmenter: Segmenter, progress: Progress
) -> list[InputError]:
    errors = []
    seen: set[object] = set()  # In two copies of one episode, everything would seem to recur.
    for episode, path in enumerate(paths):
        try:
            with open_recording(path, options) as recording:
                identity = recording.media.fingerprint or path
                for feed in recording.feeds if identity not in seen else ():
                    found = segmenter.segment(feed)
                    joined.add(episode, feed, found.speech, found.music)
                seen.add(identity)
        except InputError as error:
            errors.append(error)
        progress(Activity.READING_EPISODES, episode + 1, len(paths))
    return errors


def _library(folder: Path, of: Contents, threads: int, progress: Progress) -> Library | None:
    try:
        return Library(folder, threads, progress, of)
    except InputError:  # It is about to get its first track.
        return None


def _save(audio: Audio, folder: Path, stem: str, flag: str) -> Path:
    titles = {path.stem.casefold() for path in files_in(folder)}
    numbers = count(1)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while not _claim(path := folder / f"{stem}-{next(numbers):03d}.flac", titles):
            pass
    except OSError as error:
        raise OutputError(f"cannot write in {folder}: {error.strerror}; choose another folder with {flag}") from error
    try:
        with write_audio(path, SAMPLE_RATE, 1) as write:
            write(audio.samples)
    except BaseException:
        path.unlink()
        raise
    return path


def _claim(path: Path, titles: set[str]) -> bool:
    """Take the name by making an empty file, which cannot replace one that another run has just made."""
    if path.stem in titles:
        return False
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
