"""`asrun search`."""

import json
import math
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from asrun.cli.console import progress_bars, say
from asrun.cli.stage_flags import ModelDir, Threads
from asrun.core.errors import OptionError
from asrun.formats.clock import clock
from asrun.formats.words import one_line

if TYPE_CHECKING:
    from asrun.search.moments import Moment, Moments

_LONGEST_BAR = 50


def _day(flag: str, meaning: str) -> Any:
    return typer.Option(flag, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=meaning)


def settings_of_search(flags: dict[str, Any]) -> tuple[str, ...]:
    """The settings that a search takes: those of its model, if it needs one."""
    return ("model_dir", "threads") if flags.get("about") else ()


def search(
    query: Annotated[
        list[str], typer.Argument(metavar="QUERY", help='A phrase, in quotes. With "" the filters alone choose.')
    ],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Results, at any depth.")],
    sounds_like: Annotated[bool, typer.Option("--sounds-like", help="Find a name however it was spelt.")] = False,
    about: Annotated[bool, typer.Option("--about", help="Rank passages by meaning, in any language.")] = False,
    any_phrase: Annotated[
        bool, typer.Option("--any", help="Find any of several phrases: each in quotes, or parted by commas.")
    ] = False,
    speaker: Annotated[str | None, typer.Option(metavar="NAME", help="Only what this person says.")] = None,
    music: Annotated[str | None, typer.Option(metavar="TITLE", help="Only while this music plays.")] = None,
    day: Annotated[datetime | None, _day("--date", "Only what went to air on this day.")] = None,
    since: Annotated[datetime | None, _day("--since", "Only this day and later.")] = None,
    until: Annotated[datetime | None, _day("--until", "Only this day and earlier.")] = None,
    limit: Annotated[int, typer.Option(min=0, metavar="N", help="The most moments to list; 0 lists all.")] = 20,
    by_day: Annotated[bool, typer.Option("--by-day", help="Chart the count of all moments on each day.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print each moment, or day, as a line of JSON.")] = False,
    threads: Threads = None,
    model_dir: ModelDir = None,
) -> None:
    """Find a phrase, a name or a subject in a folder of results, with a link that plays each moment."""
    from asrun.search.moments import search as find
    from asrun.search.query import phrases_in

    if len(query) > 1 and not any_phrase:
        raise OptionError("there are several queries; put one phrase in quotes, or add --any to find any of them")
    limit = 0 if by_day else limit
    with progress_bars() as bars:
        hits = find(
            phrases_in(query[0]) if any_phrase and len(query) == 1 else query,
            folder,
            sounds_like=sounds_like,
            about=about,
            speaker=speaker,
            music=music,
            date=day,
            since=since,
            until=until,
            limit=limit + 1 if limit else None,  # One more shows whether the list is cut.
            model_dir=model_dir,
            threads=threads,
            progress=bars,
        )
    if not hits:
        near = ", ".join(f'"{spelling}"' for spelling in hits.near_spellings)
        say(f"Nothing was found. The results do have {near}" if near else "Nothing was found")
    elif by_day:
        _chart(hits, as_json)
    else:
        for hit in hits[: limit or None]:
            typer.echo(_as_json(hit) if as_json else _as_text(hit))
        if limit and len(hits) > limit:
            order = "best" if sounds_like or about else "first"
            shown = f"This is the {order}" if limit == 1 else f"These are the {order} {limit}"
            say(f"{shown}; --limit 0 lists all")


def _chart(hits: "Moments", as_json: bool) -> None:
    counts = hits.by_day()
    most = max(counts.values(), default=0)
    for day, count in counts.items():
        if as_json:
            typer.echo(json.dumps({"day": day.isoformat(), "count": count}))
        else:
            typer.echo(f"{day}  {count:>{len(str(most))}}  {'#' * math.ceil(count * min(_LONGEST_BAR / most, 1))}")
    if undated := len(hits) - sum(counts.values()):
        say(f"Left out {undated} in results with no start time; --start-time or --name-pattern gives them one")


def _as_text(hit: "Moment") -> str:
    aired = hit.aired and f"{hit.aired:%Y-%m-%d %H:%M:%S}"
    score = hit.score and f"({hit.score:.2f})"
    heading = "  ".join(one_line(part) for part in (str(hit.result), clock(hit.time), aired, hit.story, score) if part)
    speaker = f"{one_line(hit.speaker)}: " if hit.speaker else ""
    match = " " * hit.match.startswith(" ") + typer.style(one_line(hit.match), bold=True) if hit.match else ""
    return f"{heading}\n  {speaker}{(hit.before + match + hit.after).strip()}\n  {hit.link}\n"


def _as_json(hit: "Moment") -> str:
    return json.dumps(
        {
            "file": str(hit.result),
            "recording": hit.recording and str(hit.recording),
            "time": hit.time,
            "end": hit.end,
            "aired": hit.aired and hit.aired.isoformat(timespec="seconds"),
            "speaker": hit.speaker,
            "story": hit.story,
            "match": hit.match.strip(),
            "context": hit.context,
            "phrase": hit.phrase,
            "score": hit.score,
            "link": hit.link,
        }
    )
