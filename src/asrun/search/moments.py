"""`asrun.search`: the moments of an archive at which something is said."""

import datetime
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from pathlib import Path

from asrun.core.errors import OptionError
from asrun.core.progress import Progress, unwatched
from asrun.search.by_words import find_plays, find_words
from asrun.search.index import Index, open_index, reopened
from asrun.search.links import page_of
from asrun.search.query import Query
from asrun.search.scope import File, Match, Scope

Day = datetime.date | str

_CONTEXT_WORDS = 8


@dataclass(frozen=True, kw_only=True)
class Moment:
    """One hit, from `time` to `end` seconds in a result, with the words around it."""

    result: Path
    recording: Path | None
    """Where the result says that its recording is."""
    time: float
    end: float
    aired: datetime.datetime | None
    """The time of day, where that is known."""
    speaker: str | None = None
    story: str | None
    before: str = ""
    match: str
    after: str = ""
    phrase: str | None = None
    """Which of the query's phrases was found."""
    score: float | None = None
    """By sound or meaning, how alike the match is, up to 1."""
    folder: Path = field(repr=False)
    """The folder that was searched."""

    @property
    def context(self) -> str:
        """The match with the words around it."""
        return (self.before + self.match + self.after).strip()

    @property
    def link(self) -> str:
        """A URL that plays this moment. If the result has no current page, one is made in the cache."""
        return f"{page_of(self.result, self.folder).as_uri()}#t={self.time:.3f}"


class Moments(list[Moment]):
    """A search's hits: a list, with what else there is to say of them."""

    def __init__(self, hits: Iterable[Moment] = (), offer: Callable[[], list[str]] = list, unread: int = 0) -> None:
        super().__init__(hits)
        self._offer = offer
        self.unread = unread
        """How many results a search by meaning left out, because its `patience` ended before they were indexed."""

    @cached_property
    def near_spellings(self) -> list[str]:
        """If there is no hit, up to five like spellings that do have one. They are sought when first asked for."""
        return self._offer()

    def by_day(self) -> dict[datetime.date, int]:
        """How many hits went to air on each day that has any, in order. Those with no time of day are left out."""
        return dict(sorted(Counter(hit.aired.date() for hit in self if hit.aired).items()))


def search(
    query: str | Sequence[str],
    folder: str | PathLike[str],
    *,
    sounds_like: bool = False,
    about: bool = False,
    speaker: str | None = None,
    music: str | None = None,
    date: Day | None = None,
    since: Day | None = None,
    until: Day | None = None,
    limit: int | None = None,
    follow_links: bool = True,
    erase: bool = True,
    patience: float | None = None,
    model_dir: str | PathLike[str] | None = None,
    download: bool = True,
    threads: int | None = None,
    progress: Progress = unwatched,
) -> Moments:
    """Find a phrase, or any of a list, in a folder of results. Moments come in order of file name, then of time.

    `sounds_like` also finds a name where it was misspelt, and `about` finds passages by their meaning, in any
    language. Both put the best first. `about` first indexes the meaning of new results, for at most about `patience`
    seconds if that is given; `model_dir`, `download` and `threads` are for its model.

    `speaker` and `music` keep what a person says, and what is said while a piece plays. `date`, `since` and `until`
    are days, as dates or "2026-03-01". With the query "", the filters alone choose. By default there is no `limit`.

    Without `follow_links`, results that links lead to outside the folder are not read. Without `erase`, the words of
    changed or deleted results are no longer found, but stay in the index's files until a later search or command.
    """
    if limit is not None and limit < 0:
        raise OptionError(f"cannot list {limit} moments; give a limit of 1 or more, or none for all")
    if threads is not None and threads < 0:
        raise OptionError(f"cannot work on {threads} threads; give at least 1, or 0 for every core")
    phrases = (phrase.strip() for phrase in ([query] if isinstance(query, str) else query))
    asked = Query(
        phrases=tuple(dict.fromkeys(filter(None, phrases))),
        sounds_like=sounds_like,
        about=about,
        speaker=speaker,
        music=music,
        since=_day(date or since),
        until=_day(date or until),
    )
    archive, limit, unread = Path(folder), limit or None, 0
    with open_index(archive, progress, follow_links=follow_links, erase=erase) as index:
        scope = Scope(index, asked)
        if music and not asked.phrases and not speaker:
            return Moments(
                _moment_in(archive, file, start)(end=end, story=story, match=f"♪ {title}")
                for file, start, end, title, story in find_plays(scope, limit)
            )
        if about:
            from asrun.search.by_meaning import embedder, find_by_meaning
            from asrun.search.vectors import embed_missing

            embed = embedder(Path(model_dir) if model_dir else None, download, threads or None)
            unread = embed_missing(scope, embed, patience, progress)
            matches = find_by_meaning(scope, embed(asked.phrases), limit)
        elif sounds_like:
            from asrun.search.by_sound import find_by_sound

            matches = find_by_sound(scope, limit)
        else:
            matches = find_words(scope, limit)
    offer = list if matches or about or not asked.phrases else partial(_near_spellings, index, asked)
    return Moments((_moment(archive, match, 0 if about else _CONTEXT_WORDS) for match in matches), offer, unread)


def _near_spellings(closed: Index, query: Query) -> list[str]:
    from asrun.search.near_spellings import near_spellings

    with reopened(closed) as index:
        return near_spellings(index, query)


def _moment(archive: Path, match: Match, context: int) -> Moment:
    passage, first, stop = match.passage, match.first, match.stop
    words = passage.words
    if match.phrase:
        parts = words[max(first - context, 0) : first], words[first:stop], words[stop : stop + context]
    else:
        parts = [], [], words[: min(2 * context, stop)]
    before, found, after = map("".join, parts)
    return _moment_in(archive, passage.file, passage.times(first)[0])(
        end=passage.times(stop - 1)[1],
        speaker=passage.speaker,
        story=passage.story,
        before=before,
        match=found,
        after=after,
        phrase=match.phrase,
        score=match.score,
    )


def _moment_in(archive: Path, file: File, time: float) -> partial[Moment]:
    result = archive / os.fsdecode(file.path)
    recording = result.parent / os.fsdecode(file.recording) if file.recording else None
    return partial(Moment, result=result, recording=recording, time=time, aired=file.aired(time), folder=archive)


def _day(day: Day | None) -> datetime.date | None:
    if isinstance(day, datetime.datetime):
        return day.date()
    if not isinstance(day, str):
        return day
    try:
        return datetime.date.fromisoformat(day)
    except ValueError:
        raise OptionError(f"cannot read the day {day!r}; write it like 2026-03-01") from None
