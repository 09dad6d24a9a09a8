"""Times as files spell them."""

from datetime import datetime, timedelta

from asrun.core.media import Media


def milliseconds(seconds: float) -> int:
    """Whole milliseconds. All formats round by this, so an export from a saved result equals one made at once."""
    return round(float(seconds) * 1000)


def rounded(seconds: float) -> float:
    return milliseconds(seconds) / 1000


def timestamp(time: int, decimal_mark: str = ".") -> str:
    """Milliseconds as HH:MM:SS.mmm."""
    seconds, rest = divmod(time, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{rest:03}"


def clock(seconds: float) -> str:
    """HH:MM:SS, rounded down as a player shows it."""
    return timestamp(milliseconds(seconds))[:-4]


def time_of_day(media: Media, seconds: float) -> datetime | None:
    """When a moment of the recording went to air, if that is known."""
    return datetime.fromisoformat(media.start_time) + timedelta(seconds=seconds) if media.start_time else None
