"""The stages that a set of options asks for. Each is built when first needed, and is read-only afterwards."""

from functools import cached_property
from pathlib import Path

from asrun.core.progress import Progress, unwatched
from asrun.models.catalogue import PARAKEET
from asrun.models.parakeet.encoder import Encoder
from asrun.models.store import ModelStore
from asrun.pipeline.options import Options
from asrun.pipeline.workers import ThreadBudget
from asrun.recognition.parakeet.recogniser import ParakeetRecogniser
from asrun.recognition.recogniser import Recogniser
from asrun.recognition.vocabulary import Vocabulary
from asrun.segmentation.neural import NeuralSegmenter
from asrun.segmentation.segmenter import Segmenter
from asrun.separation.remover import MusicRemover
from asrun.speakers.diarizer import Diarizer


class Stages:
    def __init__(self, options: Options, progress: Progress = unwatched) -> None:
        self.options = options
        self.budget = ThreadBudget.of(options.threads)
        self.store = ModelStore(options.recognition.model_dir)
        self._progress = progress

    @cached_property
    def segmenter(self) -> Segmenter:
        return NeuralSegmenter(self.budget.total)

    @cached_property
    def remover(self) -> MusicRemover:
        segmenter = self.segmenter
        return MusicRemover(
            self.options.separation, self.budget.total, lambda audio: segmenter.segment(audio).speech, self._progress
        )

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self._parakeet, self.budget.per_network)

    @cached_property
    def recogniser(self) -> Recogniser:
        return ParakeetRecogniser(self._parakeet, self.encoder, Vocabulary())

    @cached_property
    def diarizer(self) -> Diarizer | None:
        options = self.options.diarization
        if options.diarizer == "neural":
            from asrun.speakers.neural import NeuralDiarizer

            return NeuralDiarizer(self.encoder, options)
        if options.diarizer == "bic":
            from asrun.speakers.bic.diarizer import BicDiarizer

            return BicDiarizer(options)
        return None

    @cached_property
    def _parakeet(self) -> Path:
        return self.store.fetch(PARAKEET)
