"""Pass 1: find the speech and the music in one programme, and plan the music's removal."""

from dataclasses import dataclass

from asrun.core.audio import AudioSource
from asrun.core.progress import Progress
from asrun.core.time import Span
from asrun.pipeline.stages import Stages
from asrun.segmentation.segmenter import Segmentation
from asrun.separation.remover import Plan


@dataclass(frozen=True)
class Survey:
    span: Span
    segmentation: Segmentation
    plan: Plan


def survey(audio: AudioSource, stages: Stages, progress: Progress) -> Survey:
    remover = stages.remover
    found = stages.segmenter.segment(audio, progress)
    return Survey(audio.span, found, remover.survey(audio, found.speech, found.music, progress))
