"""`asrun music`."""

from pathlib import Path
from typing import Annotated

import typer

from asrun.cli.config import required
from asrun.cli.console import complain, progress_bars, say
from asrun.cli.stage_flags import Keywords, Threads, with_audio_flags
from asrun.formats.clock import clock


@with_audio_flags
def learn(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", help="Episodes of one programme or station, or folders of them.")
    ],
    into: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The library to add to; it is made if need be.  [default: the setting music]"),
    ] = None,
    spots: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The library in which to save recurring spots.  [default: only list them]"),
    ] = None,
    *,
    audio: Keywords,
    threads: Threads = None,
) -> None:
    """Find the music and spots that recur, and save them as files that you can rename. Needs no download."""
    into = required(into, "--into", "music")
    from asrun.pipeline.learn_music import learn_music

    with progress_bars() as progress:
        learnt = learn_music(inputs, into, spots=spots, progress=progress, threads=threads, **audio)
    for track in learnt.tracks:
        say(f"Saved {track.path}: {track.span.duration:.1f} s, from {track.source} at {clock(track.span.start)}")
    if learnt.tracks:
        say(f"Rename the files to give them titles, then transcribe with --music {into}")
    elif learnt.episodes_read:
        say("Found no new music that plays more than once; more episodes may help.")
    for spot in learnt.spots:
        found = f"Saved {spot.path}" if spot.path else "A spot recurs"
        say(f"{found}: {spot.span.duration:.1f} s, from {spot.source} at {clock(spot.span.start)}")
    if learnt.spots and spots:
        say(f"Rename the spots, delete any that is a repeated news item, then transcribe with --spots {spots}")
    elif learnt.spots:
        say("To save the spots, run this again with --spots DIR.")
    for error in learnt.errors:
        complain(error)
    if learnt.errors:
        raise typer.Exit(1)
