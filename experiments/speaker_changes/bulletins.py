"""The yardstick's bulletins as features for each method, and the tally of missed and false changes."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from asrun.audio.recording import load_audio
from asrun.core.time import Span, Timeline
from asrun.core.transcript import Turn
from asrun.metrics.speakers import score_changes
from asrun.models.parakeet.layout import FRAME_SECONDS
from asrun.pipeline.stages import Stages
from asrun.recognition.windows import cut_windows
from asrun.speakers.bic.blocks import FeatureBlock, blocks_of, features
from asrun.speakers.embedder import VOICE
from asrun.speakers.neural import NeuralDiarizer
from asrun.speakers.options import SpeakerOptions

TOLERANCE = 0.5


@dataclass(frozen=True)
class TrueChange:
    before: Turn
    after: Turn
    noisy: bool
    sexes: str

    @property
    def moment(self) -> float:
        return (self.before.end + self.after.start) / 2


@dataclass(frozen=True, eq=False)
class Bulletin:
    block: FeatureBlock
    truth: list[TrueChange]
    default_changes: list[int]
    """Where the default diarizer changes speaker, as frames of the block."""
    embeddings: np.ndarray
    """The default diarizer's voice vector at each frame of the block."""


Detections = dict[Bulletin, list[int]]


def load_bulletin(path: Path, stages: Stages, sexes: dict[str, str]) -> Bulletin:
    audio = load_audio(path)
    found = stages.segmenter.segment(audio)
    clips = [audio.read(window) for window in cut_windows(found.speech, found, 20, audio.span)]
    (block,) = blocks_of([(clip.span, features(clip)) for clip in clips], found.speech)
    diarizer = NeuralDiarizer(stages.networks.embedder, SpeakerOptions())
    windows = [(clip.span, diarizer.embed(clip)) for clip in clips]
    turns = diarizer.diarize(windows, found.speech, ())
    moments = [(a.end + b.start) / 2 for a, b in pairwise(turns) if a.speaker != b.speaker]
    times = np.concatenate([span.start + FRAME_SECONDS * np.arange(len(frames)) for span, frames in windows])
    order = np.argsort(times)
    nearest = order[np.maximum(np.searchsorted(times[order], block.times, "right") - 1, 0)]
    return Bulletin(
        block,
        _true_changes(json.loads(path.with_suffix(".truth.json").read_bytes()), sexes),
        np.unique(np.searchsorted(block.times, moments)).tolist(),
        np.concatenate([frames[:, VOICE] for _, frames in windows])[nearest],
    )


def _true_changes(truth: dict, sexes: dict[str, str]) -> list[TrueChange]:
    turns = [Turn(turn["start"], turn["end"], turn["speaker"]) for turn in truth["turns"]]
    music = Timeline(Span(span["start"], span["end"]) for span in truth["music"])
    # The truth does not list street noise. It lies under the reporter of the first story and of the fourth.
    openings = [[turn.start for turn in turns].index(story["start"]) for story in truth["stories"][::3]]
    noise = music | Timeline(turns[opening + place] for opening in openings for place in (1, 2, 4))
    return [
        TrueChange(
            before,
            after,
            noisy=noise.within(Span(before.end, after.start).padded(1)).duration > 0.5,
            sexes="↔".join(sorted((sexes[before.speaker], sexes[after.speaker]), reverse=True)),
        )
        for before, after in pairwise(turns)
        if before.speaker != after.speaker
    ]


def rates(detections: Detections, among: Callable[[TrueChange], bool] = lambda _: True) -> tuple[float, float]:
    """MDR and FAR, in percent. Each detection is charged to the nearest true change, so that both can be split."""
    true = hits = reported = 0
    for bulletin, changes in detections.items():
        moments = np.array([bulletin.block.moment(change) for change in changes])
        nearest = np.abs(moments[:, None] - [change.moment for change in bulletin.truth]).argmin(axis=1)
        for index, change in enumerate(bulletin.truth):
            if among(change):
                own = moments[nearest == index]
                missed = score_changes([change.before, change.after], _as_turns(own), tolerance=TOLERANCE).missed
                true, hits, reported = true + 1, hits + 1 - missed.errors, reported + len(own)
    return 100 * (true - hits) / true, 100 * (reported - hits) / max(reported, 1)


def _as_turns(moments: Iterable[float]) -> Sequence[Turn]:
    return [Turn(start, end, str(start)) for start, end in pairwise([-1.0, *moments, np.inf])]
