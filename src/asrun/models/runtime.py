"""ONNX Runtime sessions, all opened one way."""

from contextlib import suppress
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import onnxruntime
from numpy.typing import NDArray

from asrun.core.audio import Floats
from asrun.core.errors import ModelError


def open_session(path: Path, threads: int = 1, *, pooled: bool = False) -> onnxruntime.InferenceSession:
    """A CPU session that may be run from several threads at once. If `pooled`, it keeps its working memory."""
    onnxruntime.disable_telemetry_events()  # On Windows, which has a channel of its own.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Windows differ in length, so a plan for each length, or a pool that is never given back, makes a long job grow.
    options.enable_mem_pattern, options.enable_cpu_mem_arena = False, pooled
    # A spinning pool would take cores from the stages that run beside this one.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise ModelError(f"cannot load {path}: it is missing or damaged; remove it and fetch it again") from error


class LazySession:
    """A graph that is loaded when it first runs, so that a job pays only for the graphs that it uses."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        self._path, self._threads = path, threads
        self._session: onnxruntime.InferenceSession | None = None
        self._loading = Lock()

    def load(self) -> onnxruntime.InferenceSession:
        with self._loading:
            self._session = self._session or open_session(self._path, self._threads)
        return self._session

    def run(self, **inputs: NDArray[Any]) -> list[Floats]:
        outputs: list[Floats] = self.load().run(None, inputs)
        return outputs

    def load_in_background(self) -> None:
        def load() -> None:
            with suppress(ModelError):  # The first run raises it again, where it can be handled.
                self.load()

        if self._session is None:
            Thread(target=load).start()
