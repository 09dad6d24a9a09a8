"""A loaded Whisper model: its encoder, its decoder and its language identification."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from ctranslate2 import StorageView, get_supported_compute_types
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from asrun.core.audio import Floats
from asrun.core.errors import ModelError
from asrun.models.batching import Batcher
from asrun.models.device import kind_and_index, load_cublas_12
from asrun.models.whisper.layout import encoder_graph
from asrun.models.whisper.staged_encoder import StagedEncoder

LONGEST_SECONDS = 30
FRAMES_A_SECOND = 100
_BATCH_DELAY = 0.02
"""Seconds in which the window that was encoded last can still join the batch."""


class Search(NamedTuple):
    """How a window is decoded. The options are CTranslate2's."""

    prompt: tuple[int, ...]
    suppress_tokens: tuple[int, ...]
    max_length: int
    beam_size: int = 1
    repetition_penalty: float = 1.0
    no_repeat_ngram_size: int = 0


class Whisper:
    """Safe to call from several threads. Their calls take turns, and those that decode alike run as one batch."""

    def __init__(self, folder: Path, workers: int = 1, threads: int = 1, device: str = "cpu") -> None:
        """`workers` calls may run at once, and they share `threads`."""
        # Without this file faster-whisper would go to the network for one.
        if not (folder / "tokenizer.json").is_file():
            raise ModelError(f"{folder} has no tokenizer.json; copy it there from the model that was converted")
        graph = encoder_graph(folder)
        self._encoder = StagedEncoder(graph, threads - workers + 1) if graph else None
        self._queue = ThreadPoolExecutor(workers, "asrun")
        # The decoder reads all its weights for each token, so several windows take little longer than one.
        self._decoder = Batcher(self._decode_all, self._queue, _BATCH_DELAY)
        kind, index = kind_and_index(device)
        try:
            precision = "int8"
            if kind == "cuda":
                load_cublas_12()
                precision = "float16" if "float16" in get_supported_compute_types(kind, index) else "auto"
            self.model = WhisperModel(
                str(folder), kind, index, precision, cpu_threads=threads // workers, num_workers=workers
            )
            if kind == "cuda":
                self.encode(np.zeros(1, np.float32), 1)  # CUDA's libraries are loaded only when first used.
        except (RuntimeError, ValueError, OSError) as error:
            if kind == "cpu":
                problem = f"{folder} is not a Whisper model for CTranslate2 ({error}); convert it again"
            else:
                remedy = "pip install nvidia-cublas-cu12, or " if "is not found" in str(error) else ""
                problem = f"CTranslate2 cannot run {folder} on the GPU ({error}); {remedy}leave out --device"
            raise ModelError(problem) from error
        self.languages = frozenset(
            code for code in self.model.supported_languages if self.model.hf_tokenizer.token_to_id(f"<|{code}|>")
        )

    def encode(self, samples: Floats, seconds: float = LONGEST_SECONDS) -> Floats:
        """The encoder's output for `samples`, raised to a usual level, and cut or padded to `seconds`."""
        extractor = self.model.feature_extractor
        frames = round(seconds * FRAMES_A_SECOND)
        samples = samples[: frames * extractor.hop_length]
        levelled = samples * (0.5 / max(float(abs(samples).max(initial=0)), 1e-6))
        padded = np.pad(levelled, (0, frames * extractor.hop_length - len(samples)))
        features = extractor(padded)[None, :, :frames]
        if self._encoder is None:
            return np.array(self._queue.submit(self.model.model.encode, _stored(features), to_cpu=True).result())
        sound = len(samples) / extractor.sampling_rate
        return self._queue.submit(self._encoder.encode, features, sound, seconds - sound).result()

    def decode(self, encoded: Floats, search: Search) -> Any:
        """CTranslate2's result for one window, with its score and its probability of no speech."""
        return self._decoder((encoded, search))

    def aligned(self, encoded: Floats, tokenizer: Tokenizer, tokens: list[int], seconds: float) -> list[dict[str, Any]]:
        """The words that `tokens` spell, each with its start, end and probability."""
        frames = max(round(seconds * FRAMES_A_SECOND), 2)
        found: list[list[dict[str, Any]]] = self._queue.submit(
            self.model.find_alignment, tokenizer, [tokens], _stored(encoded), frames
        ).result()
        return found[0]

    def languages_in(self, encoded: Floats) -> dict[str, float]:
        """The probability of each language."""
        if not self.model.model.is_multilingual:
            return {"en": 1.0}
        (found,) = self._queue.submit(self.model.model.detect_language, _stored(encoded)).result()
        return {token.strip("<|>"): probability for token, probability in found}

    def identify(self, samples: Floats) -> dict[str, float]:
        """The same from a few seconds of speech. Unlike words, languages need no padding to 30 s, and are quick."""
        seconds = len(samples) / self.model.feature_extractor.sampling_rate
        return self.languages_in(self.encode(samples, min(max(seconds + 1, 5), LONGEST_SECONDS)))

    def _decode_all(self, windows: Sequence[tuple[Floats, Search]]) -> list[Any]:
        alike, results = defaultdict(list), dict[int, Any]()
        for index, (_, search) in enumerate(windows):
            alike[search].append(index)
        for search, indices in alike.items():
            options, encoded = search._asdict(), _stored(np.concatenate([windows[index][0] for index in indices]))
            prompts = [options.pop("prompt")] * len(indices)
            found = self.model.model.generate(
                encoded, prompts, return_scores=True, return_no_speech_prob=True, **options
            )
            results.update(zip(indices, found, strict=True))
        return [results[index] for index in range(len(windows))]


def _stored(array: Floats) -> Any:
    return StorageView.from_array(np.ascontiguousarray(array))
