"""`asrun separate`."""

from pathlib import Path
from typing import Annotated

import typer

from asrun.cli.console import progress_bars, say
from asrun.cli.format_flags import STANDARD_OUTPUT, Overwrite
from asrun.cli.stage_flags import Keywords, Threads, with_removal_flags
from asrun.core.errors import OptionError
from asrun.formats.clock import clock

_MOST_LISTED = 20


@with_removal_flags
def separate(
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="An audio or video file.")],
    output_dir: Annotated[Path, typer.Option("-o", "--output-dir", metavar="DIR", help="Where to write.")] = Path(),
    *,
    overwrite: Overwrite = False,
    removal: Keywords,
    track: Annotated[int | None, typer.Option(metavar="N", help="Audio track, from 1.")] = None,
    threads: Threads = None,
) -> None:
    """Write the speech and the music as two files that sum to the input. Needs no download."""
    from asrun.pipeline import separate as pipeline

    if output_dir == STANDARD_OUTPUT:
        raise OptionError("separate writes two files, so it cannot print them; give a folder with -o")
    with progress_bars() as progress:
        result = pipeline.separate(
            source, output_dir, overwrite=overwrite, progress=progress, track=track, threads=threads, **removal
        )
    say(f"Wrote {result.speech_file} and {result.music_file}")
    if left := result.left_in:
        say(f"Could not remove {sum(part.duration for part in left):.1f} s of music from under the speech:")
        longest = sorted(left, key=lambda part: -part.duration)[:_MOST_LISTED]
        for part in sorted(longest, key=lambda part: part.start):
            say(f"  {clock(part.start)} to {clock(part.end)}  {part.title or 'unknown music'}")
        if len(left) > len(longest):
            say(f"  and {len(left) - len(longest):,} shorter stretches")
        if any(part.title is None for part in left):
            say("To remove unknown music, put its file in a folder and give that with --music.")
