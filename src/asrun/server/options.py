"""The server's address, key and limits."""

from dataclasses import dataclass, field

from asrun.core.errors import OptionError
from asrun.core.network import is_loopback

SHORTEST_KEY = 16


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    host: str = "127.0.0.1"
    port: int = 8000
    """0 picks a free port."""
    api_key: str | None = field(default=None, repr=False)
    workers: int = 1
    """Recordings transcribed at once. They share the threads, and one copy of the models."""
    queue: int = 16
    """Requests that may be uploading or waiting, besides those being transcribed."""
    max_upload_mb: int = 4000
    max_hours: float = 24.0
    """A small file can hold days of sound, which would fill the disk once decoded."""

    def __post_init__(self) -> None:
        if not 0 <= self.port <= 65535:
            raise OptionError(f"there is no port {self.port}; give one from 1 to 65535, or 0 for any that is free")
        for flag, value in (
            ("workers", self.workers),
            ("max-upload-mb", self.max_upload_mb),
            ("max-hours", self.max_hours),
        ):
            if not value > 0:
                raise OptionError(f"--{flag} {value} would allow no transcription; give more than 0")
        if self.queue < 0:
            raise OptionError(f"a queue cannot hold {self.queue} requests; give 0 or more")
        if self.api_key is not None and not all("!" <= character <= "~" for character in self.api_key or " "):
            raise OptionError("this API key cannot be sent in a header; give ASCII letters, digits and punctuation")
        if not is_loopback(self.host) and len(self.api_key or "") < SHORTEST_KEY:
            raise OptionError(
                f"other machines could reach {self.host or 'every address'}; "
                f"set ASRUN_API_KEY to a secret of at least {SHORTEST_KEY} characters, or leave out --host"
            )
