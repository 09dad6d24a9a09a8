"""What a result records of the file that it was made from."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Media:
    path: str | None = None
    """The recording, relative to the result's folder, with forward slashes. None for a pipe or an array."""
    fingerprint: str | None = None
    """Tells this recording from others, wherever it moves."""
    has_video: bool = False
    frame_rate: str | None = None
    """Exact, as a fraction: "25/1", "30000/1001"."""
    start_timecode: str | None = None
    """HH:MM:SS:FF."""
    drop_frame: bool = False
    start_time: str | None = None
    """When the recording began: ISO 8601 with its UTC offset."""
