"""Writing WAV or FLAC block by block."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import av
import numpy as np

from asrun.core.audio import Floats
from asrun.core.errors import OptionError
from asrun.core.files import atomically

_FORMS = {".wav": ("wav", "pcm_s24le", {"rf64": "auto"}), ".flac": ("flac", "flac", {})}
_MOST_FLAC_CHANNELS = 8


@contextmanager
def write_audio(path: Path, rate: int, channels: int) -> Iterator[Callable[[Floats], None]]:
    """Yield a function that takes shape (channels, n), or (n,) for mono, and writes 24 bits, clipped at full scale.

    The file appears once the block ends well. A WAV past 4 GB becomes RF64.
    """
    form, codec, options = _FORMS.get(path.suffix.lower(), (None, "", {}))
    if form is None or (form == "flac" and channels > _MOST_FLAC_CHANNELS):
        raise OptionError(f"cannot write {path}; name it .wav, or .flac for up to {_MOST_FLAC_CHANNELS} channels")
    layout = f"{channels}c" if channels <= _MOST_FLAC_CHANNELS else f"{channels} channels"
    with (
        atomically(path) as scratch,
        scratch.open("wb") as file,
        av.open(file, "w", form, container_options=options) as container,
    ):
        stream = cast(av.AudioStream, container.add_stream(codec, rate, layout=layout, format="s32"))
        container.start_encoding()

        def write(samples: Floats) -> None:
            if samples.size:
                packed = np.ascontiguousarray(samples.T, np.float32).reshape(1, -1)
                frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
                frame.rate = rate
                container.mux(stream.encode(frame))

        yield write
        container.mux(stream.encode(None))
