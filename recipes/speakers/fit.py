"""Fit the five weights that say whether two groups of segments are one person, and print them.

python -m recipes.speakers.fit PACKAGES/fit/*.flac BULLETINS/bulletin-*.mp3

Each recording has its turns in NAME.truth.json. Its segments are merged as the diarizer would merge them, but never
wrongly, and every pair of groups on the way is an example for a logistic regression.
"""

import argparse
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import asrun
from asrun.audio.recording import load_audio
from asrun.core.audio import Audio, Floats
from asrun.core.time import Span, Timeline, seconds_by
from asrun.recognition.edges import timed_words
from asrun.recognition.windows import cut_windows
from asrun.speakers.calibration import HEAD_CALIBRATION, SameSpeakerWeights
from asrun.speakers.clustering import Scorer, Segments
from asrun.speakers.embedder import Embedder
from asrun.speakers.neural import NeuralDiarizer
from asrun.speakers.options import SpeakerOptions

_MOST_SECONDS = 10.0
"""An example counts by the root of its smaller group's seconds, up to this."""


@dataclass(frozen=True)
class _Excerpts:
    """The diarizer's `Excerpts`, without overlap detection, on which its clustering does not depend."""

    audio: Audio
    embedder: Embedder

    def embeddings(self, spans: Sequence[Span]) -> Iterator[Floats]:
        return (self.embedder.embed(self.audio.read(span)) for span in spans)

    def overlaps(self, spans: Sequence[Span]) -> Timeline:
        return Timeline()


def labelled_segments(path: Path, transcriber: asrun.Transcriber) -> tuple[Segments, list[str]]:
    """A recording's segments as the diarizer clusters them, and who speaks in each."""
    networks, audio, calibration = transcriber.networks, load_audio(path), transcriber.networks.parakeet.calibration
    diarizer, sound = NeuralDiarizer(networks.embedder, SpeakerOptions()), networks.segmenter.segment(audio)
    frames, words = [], []
    for window in cut_windows(sound.speech, sound, calibration.window_seconds, audio.span, calibration.lookahead):
        frames.append((window, diarizer.embed(part := audio.read(window))))
        words.append((window, networks.parakeet.recognise(part, sound.speech).words))
    said = timed_words(words, sound, audio.span)
    if not (found := diarizer.cluster(frames, sound.speech, said, _Excerpts(audio, networks.embedder))):
        raise SystemExit(f"{path} holds no speech; leave it out")
    clustered = found.groups >= 0
    spans = compress(found.spans, clustered)
    turns = json.loads(path.with_suffix(".truth.json").read_bytes())["turns"]
    talk = [seconds_by((t["speaker"], Span(t["start"], t["end"]).within(span)) for t in turns) for span in spans]
    return found.segments[clustered], [max(own, key=own.get) for own in talk]


def examples(segments: Segments, speakers: list[str]) -> tuple[Floats, Floats, Floats]:
    """The terms of each pair of groups, whether it is one person, and a weight by which each recording counts alike."""
    scorer, sums, people, steps = Scorer(segments, HEAD_CALIBRATION), segments.statistics(), np.array(speakers), []
    seconds = segments.seconds.copy()
    while len(sums) > 1:
        first, second = np.triu_indices(len(sums), 1)
        terms, same = (
            np.array([scorer.terms(row, sums) for row in sums])[first, second],
            people[first] == people[second],
        )
        steps.append((terms, same, np.sqrt(np.minimum(np.minimum(seconds[first], seconds[second]), _MOST_SECONDS))))
        if not same.any():
            break
        best = np.where(same, terms @ np.array(HEAD_CALIBRATION.same_speaker), -np.inf).argmax()
        for values in (sums, seconds):
            values[first[best]] += values[second[best]]
        sums, seconds, people = (np.delete(values, second[best], axis=0) for values in (sums, seconds, people))
    terms, same, weights = map(np.concatenate, zip(*steps, strict=True))
    return terms, same, weights / len(steps) / len(segments)


def without_returns(segments: Segments, speakers: list[str]) -> tuple[Segments, list[str]]:
    """The recording as if each guest spoke only once, as most do in a news report."""
    presenter = max(sorted(set(speakers)), key=speakers.count)
    kept = [index for index, name in enumerate(speakers) if name == presenter or speakers.index(name) == index]
    return segments[np.array(kept)], [speakers[index] for index in kept]


def fitted(recordings: Iterable[tuple[Segments, list[str]]]) -> SameSpeakerWeights:
    both = (examples(*version) for one in recordings for version in (one, without_returns(*one)))
    terms, same, weights = map(np.concatenate, zip(*both, strict=True))
    model = LogisticRegression(C=5e4, fit_intercept=False, solver="newton-cholesky")
    return SameSpeakerWeights(*model.fit(terms, same, weights / weights.sum()).coef_[0].round(2).tolist())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    transcriber = asrun.Transcriber()
    print(fitted(labelled_segments(path, transcriber) for path in parser.parse_args().recordings))
