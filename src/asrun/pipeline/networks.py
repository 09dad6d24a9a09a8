"""The networks that have been loaded. They depend only on the machine, so every job in a process shares them."""

import logging
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from asrun.core.audio import AudioSource, Floats
from asrun.core.errors import ModelError
from asrun.core.extras import require_extra
from asrun.core.threads import thread_pool
from asrun.core.time import Timeline
from asrun.models.catalogue import LANGUAGE_IDENTIFIER, PARAKEET, SENTENCE_ENCODER, VOICE_DETECTOR, built_for
from asrun.models.device import check_cuda
from asrun.models.parakeet.encoder import Encoder, OnnxEncoder
from asrun.models.store import HubModel, ModelStore
from asrun.pipeline.workers import ThreadBudget
from asrun.recognition.options import RecognitionOptions
from asrun.recognition.parakeet.recogniser import ParakeetRecogniser
from asrun.segmentation.neural import NeuralSegmenter
from asrun.segmentation.segmenter import Segmenter
from asrun.segmentation.verifier import SpeechVerifier
from asrun.segmentation.voice import VoiceDetector
from asrun.speakers.embedder import Embedder, ParakeetEmbedder

if TYPE_CHECKING:
    from asrun.models.sentences.encoder import SentenceEncoder
    from asrun.recognition.whisper.model import Whisper

_log = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 8


class Networks:
    def __init__(self, store: ModelStore, budget: ThreadBudget, device: str) -> None:
        if device != "cpu":
            require_extra("cuda", "--device cuda", "torch", "transformers")
            check_cuda(device)
        self.store, self.budget, self.device = store, budget, device
        self.first_run = False
        """Whether Parakeet had to be downloaded."""
        self._whispers: dict[Path, Whisper] = {}

    def has(self, model: HubModel) -> bool:
        """Whether this device's build of it needs no download."""
        return self.store.has(built_for(self.device, model))

    def fetch(self, model: HubModel) -> Path:
        self.first_run |= model is PARAKEET and not self.has(model)
        return self.store.fetch(built_for(self.device, model))

    @cached_property
    def segmenter(self) -> Segmenter:
        return NeuralSegmenter(self.budget.total)

    def find_speech(self, audio: AudioSource) -> Timeline:
        return self.segmenter.segment(audio).speech

    @cached_property
    def encoder(self) -> Encoder:
        folder = self.fetch(PARAKEET)
        if self.device == "cpu":
            return OnnxEncoder(folder, self.budget.per_network)
        from asrun.models.parakeet.torch_encoder import TorchEncoder

        return TorchEncoder(folder, self.device)

    @cached_property
    def voice_detector(self) -> VoiceDetector | None:
        try:
            return VoiceDetector(self.store.fetch(VOICE_DETECTOR))
        except ModelError as error:
            _log.warning("Looking for missed speech only beside other speech, and not for overlap, since %s.", error)
            return None

    @cached_property
    def sentence_encoder(self) -> "SentenceEncoder | None":
        """The model of meaning, or None if it cannot be had."""
        from asrun.models.sentences.encoder import SentenceEncoder

        try:
            return SentenceEncoder(self.store.fetch(SENTENCE_ENCODER), self.budget.per_network)
        except ModelError as error:
            _log.warning("Finding stories by their words alone, since %s.", error)
            return None

    def embed_sentences(self, texts: Sequence[str]) -> Floats | None:
        """A unit vector for each text, or None without the model."""
        if (encoder := self.sentence_encoder) is None:
            return None
        with thread_pool(self.budget.workers) as pool:
            parts = [texts[first : first + _TEXTS_AT_ONCE] for first in range(0, len(texts) or 1, _TEXTS_AT_ONCE)]
            return np.concatenate(list(pool.map(encoder.embed, parts)))

    @cached_property
    def verifier(self) -> SpeechVerifier:
        return SpeechVerifier(self.encoder)

    @cached_property
    def embedder(self) -> Embedder:
        return ParakeetEmbedder(self.encoder)

    def load_encoder_early(self) -> None:
        """Start loading on a spare core, with no download: the recording may turn out to hold no speech."""
        if self.budget.total > 1 and self.has(PARAKEET) and isinstance(self.encoder, OnnxEncoder):
            self.encoder.load_in_background()

    @cached_property
    def parakeet(self) -> ParakeetRecogniser:
        return ParakeetRecogniser.load(self.fetch(PARAKEET), self.encoder)

    def has_identifier(self) -> bool:
        return self.store.has(LANGUAGE_IDENTIFIER)

    @cached_property
    def identifier(self) -> "Whisper":
        """The language identifier. It runs on the CPU, since it sees only a few seconds."""
        from asrun.recognition.whisper.model import Whisper

        return Whisper(self.store.fetch(LANGUAGE_IDENTIFIER), self.budget.workers, self.budget.total)

    def whisper(self, folder: Path) -> "Whisper":
        from asrun.recognition.whisper.model import Whisper

        if folder not in self._whispers:
            self._whispers[folder] = Whisper(folder, threads=self.budget.total, device=self.device)
        return self._whispers[folder]


def shared_networks(options: RecognitionOptions, threads: int | None) -> Networks:
    """The process's networks. Only those of the latest settings are kept, beyond any that are still in use."""
    root = ModelStore(options.model_dir).root.absolute()
    return _networks(root, options.download, ThreadBudget.of(threads), options.device)


@lru_cache(maxsize=1)
def _networks(root: Path, download: bool, budget: ThreadBudget, device: str) -> Networks:
    return Networks(ModelStore(root, download=download), budget, device)
