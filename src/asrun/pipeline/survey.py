"""Pass 1: find the speech and the music in one programme, and plan the music's removal."""

from dataclasses import dataclass, replace

from asrun.core.audio import AudioSource
from asrun.core.progress import Progress
from asrun.core.time import Span, Timeline
from asrun.pipeline.stages import Stages
from asrun.segmentation.segmenter import Segmentation
from asrun.separation.remover import Plan

_SHORTEST_SPEECH = 0.2


@dataclass(frozen=True)
class Survey:
    span: Span
    segmentation: Segmentation
    plan: Plan

    def without(self, unspoken: Timeline) -> "Survey":
        speech = (
            (self.segmentation.speech - unspoken).at_least(_SHORTEST_SPEECH) if unspoken else self.segmentation.speech
        )
        return replace(self, segmentation=replace(self.segmentation, speech=speech))


def survey(audio: AudioSource, stages: Stages, progress: Progress) -> Survey:
    remover = stages.remover
    found = stages.segmenter.segment(audio, progress)
    return Survey(audio.span, found, remover.survey(audio, found.speech, found.music, progress))
