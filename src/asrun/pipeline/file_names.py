"""Telling a recording from the other files in a folder by its name."""

from pathlib import Path

from asrun.formats.options import SUFFIXES

_RECORDINGS = frozenset(
    "3gp aac ac3 aif aifc aiff amr ape asf au avi bwf caf dts dv eac3 flac flv gxf m2ts m4a m4b m4v mka mkv mov mp2 "  # noqa: SIM905
    "mp3 mp4 mpa mpeg mpg mpga mts mxf oga ogg ogv opus ra rf64 rm ts vob w64 wav webm wma wmv wv".split()
)
_NEVER_RECORDINGS = frozenset(
    "bmp crdownload cue db doc docx download filepart gif gz ini jpeg jpg log m3u m3u8 md md5 nfo part partial pdf "  # noqa: SIM905
    "png sha256 sqlite tar tif tiff tmp webp xls xlsx xml xmp zip".split()
) | {suffix.rpartition(".")[2].lower() for suffix in SUFFIXES.values()}


def is_recording_by_name(path: Path) -> bool | None:
    """What its name says, so that a damaged MP3 is reported and not passed over. None if the content must tell."""
    extension = path.suffix[1:].lower()
    if extension in _RECORDINGS:
        return True
    return False if extension in _NEVER_RECORDINGS else None
