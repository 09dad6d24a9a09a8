"""The networks that have been loaded. They depend on no option but the threads, so any set of stages can share them."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.core.audio import AudioSource
from asrun.core.time import Timeline
from asrun.models.catalogue import PARAKEET
from asrun.models.parakeet.encoder import Encoder
from asrun.models.store import ModelStore
from asrun.pipeline.workers import ThreadBudget
from asrun.recognition.parakeet.recogniser import ParakeetRecogniser
from asrun.segmentation.neural import NeuralSegmenter
from asrun.segmentation.segmenter import Segmenter

if TYPE_CHECKING:
    from asrun.recognition.whisper.model import Whisper


class Networks:
    def __init__(self, store: ModelStore, budget: ThreadBudget) -> None:
        self.store, self.budget = store, budget
        self._whispers: dict[Path, Whisper] = {}

    @cached_property
    def segmenter(self) -> Segmenter:
        return NeuralSegmenter(self.budget.total)

    def find_speech(self, audio: AudioSource) -> Timeline:
        return self.segmenter.segment(audio).speech

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.store.fetch(PARAKEET), self.budget.per_network)

    @cached_property
    def parakeet(self) -> ParakeetRecogniser:
        return ParakeetRecogniser.load(self.store.fetch(PARAKEET), self.encoder)

    def whisper(self, folder: Path) -> "Whisper":
        from asrun.recognition.whisper.model import Whisper

        if folder not in self._whispers:
            self._whispers[folder] = Whisper(folder, self.budget.workers, self.budget.total // self.budget.workers)
        return self._whispers[folder]
