"""Times as files spell them."""


def milliseconds(seconds: float) -> int:
    """Rounded as the result file rounds, so that an export from it equals one made at once."""
    return round(round(seconds, 3) * 1000)


def timestamp(time: int, decimal_mark: str = ".") -> str:
    """Milliseconds as HH:MM:SS.mmm."""
    seconds, rest = divmod(time, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{decimal_mark}{rest:03}"


def clock(seconds: float) -> str:
    """HH:MM:SS, rounded down as a player shows it."""
    return timestamp(milliseconds(seconds))[:-4]
