"""The flags of each stage. A group gives the keywords that the Python API takes; None leaves the default."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from asrun.cli.flag_groups import flag_group
from asrun.core.errors import OptionError
from asrun.speakers.options import MOST_SPEAKERS

Keywords = dict[str, Any]

Threads = Annotated[int | None, Option(metavar="N", help="Cores to use.  [default: all]")]
Device = Annotated[str | None, Option(metavar="cpu|cuda[:N]", help="Where the large networks run.  [default: cpu]")]
Replace = Annotated[Path | None, Option(metavar="FILE", help="Your own spellings, one to a line: Labour -> Labor.")]
ModelDir = Annotated[
    Path | None,
    Option("--model-dir", "--model_dir", metavar="DIR", help="Where models are stored.  [default: your cache folder]"),
]


def _audio(
    *,
    track: Annotated[int | None, Option(metavar="N", help="Audio track, from 1.  [default: the programme]")] = None,
    channel: Annotated[int | None, Option(metavar="N", help="Use only this channel, from 1.")] = None,
    start_time: Annotated[
        str | None, Option(metavar="TIME", help="When the recording began, such as 2026-03-01T18:00+01:00.")
    ] = None,
    name_pattern: Annotated[
        str | None, Option(metavar="PATTERN", help="Read the start time from the file's name, such as %Y%m%d-%H%M.")
    ] = None,
    time_zone: Annotated[
        str | None, Option(metavar="ZONE", help="Zone of a start time that names none.  [default: this computer's]")
    ] = None,
) -> Keywords:
    return locals()


def _recognition(
    *,
    language: Annotated[
        str | None, Option(metavar="CODE", help="A code or name: tr, en-GB, Korean.  [default: detected]")
    ] = None,
    model: Annotated[
        str | None,
        Option(metavar="NAME|DIR", help="parakeet, a Whisper size, or a model's folder.  [default: by language]"),
    ] = None,
    vocabulary: Annotated[Path | None, Option(metavar="FILE", help="Names and terms, one to a line.")] = None,
    replace: Replace = None,
    spots: Annotated[Path | None, Option(metavar="DIR", help="A folder of adverts and promos to count.")] = None,
    model_dir: ModelDir = None,
    device: Device = None,
) -> Keywords:
    return locals()


def _removal(
    *,
    music: Annotated[
        Path | None, Option(metavar="DIR", help="A folder of the station's themes, stings and beds.")
    ] = None,
    removal: Annotated[
        str | None, Option(metavar="auto|none|cancel|nmf", help="How to take music from under speech.  [default: auto]")
    ] = None,
    nmf_speech: Annotated[Path | None, Option(metavar="PATH", help="Clean speech for NMF to learn from.")] = None,
    nmf_music: Annotated[Path | None, Option(metavar="PATH", help="Music for NMF to learn from.")] = None,
) -> Keywords:
    return locals()


def _speakers(
    *,
    diarizer: Annotated[
        str | None, Option(metavar="neural|bic|none", help="How to tell speakers apart.  [default: neural]")
    ] = None,
    voices: Annotated[Path | None, Option(metavar="DIR", help="People enrolled with `asrun voices add`.")] = None,
    speakers: Annotated[
        str | None, Option(metavar="N|MIN-MAX", help="How many people speak.  [default: estimated]")
    ] = None,
    min_speakers: Annotated[int | None, Option("--min-speakers", "--min_speakers", hidden=True)] = None,
    max_speakers: Annotated[int | None, Option("--max-speakers", "--max_speakers", hidden=True)] = None,
) -> Keywords:
    if min_speakers is not None or max_speakers is not None:
        if speakers is not None:
            raise OptionError("--speakers already gives the count; leave out --min_speakers and --max_speakers")
        speakers = (
            f"{1 if min_speakers is None else min_speakers}-{MOST_SPEAKERS if max_speakers is None else max_speakers}"
        )
    return {"diarizer": diarizer, "voices": voices, "speakers": speakers}


with_audio_flags = flag_group("audio", _audio)
with_recognition_flags = flag_group("recognition", _recognition)
with_removal_flags = flag_group("removal", _removal)
with_speaker_flags = flag_group("speakers", _speakers)


@with_audio_flags
@with_recognition_flags
@with_removal_flags
@with_speaker_flags
def _all_stages(
    *, recognition: Keywords, removal: Keywords, speakers: Keywords, audio: Keywords, threads: Threads = None
) -> Keywords:
    return audio | recognition | removal | speakers | {"threads": threads}


with_pipeline_flags = flag_group("keywords", _all_stages)
