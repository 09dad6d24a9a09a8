"""Errors, speed and size of a trained folder, on clips alone and on one recording made of them all.

python -m experiments.cnn_recogniser.measure out/an4
"""

import argparse
import time
from pathlib import Path

import numpy as np

from asrun import Transcriber
from asrun.audio.recording import load_audio
from asrun.core.audio import SAMPLE_RATE, to_samples
from asrun.core.time import Timeline
from asrun.recognition.trained.recogniser import TrainedRecogniser
from asrun.training.evaluation import count_errors
from asrun.training.manifest import ManifestEntry, read_manifest

PAUSE = 0.5


def report(name: str, references: list, hypotheses: list, speed: float) -> None:
    errors = count_errors(references, [[word.word.strip() for word in words] for words in hypotheses])
    words = f"WER {errors.words.percent:.1f} ({errors.words.errors} of {errors.words.total})"
    print(f"{name}: {words}, sentence errors {errors.sentences.percent:.1f}, {speed:.0f}× real time on one core")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--manifest", type=Path, default=Path("../shared/corpus/an4/test.jsonl"))
    arguments = parser.parse_args()
    print(f"Size: {sum(file.stat().st_size for file in arguments.model.iterdir()) / 1e6:.1f} MB")
    rows = read_manifest(arguments.manifest)
    if len(entries := [row for row in rows if isinstance(row, ManifestEntry)]) < len(rows):
        raise SystemExit(f"{arguments.manifest} lists clips that cannot be used; `asrun train` names them")
    references, clips = [entry.words for entry in entries], [load_audio(entry.audio) for entry in entries]
    seconds = sum(clip.span.duration for clip in clips)

    recogniser, began = TrainedRecogniser(arguments.model), time.process_time()
    hypotheses = [recogniser.recognise(clip, Timeline([clip.span]), None).words for clip in clips]
    report("The recogniser, clip by clip", references, hypotheses, seconds / (time.process_time() - began))

    transcriber, began = Transcriber(model=arguments.model, diarizer="none", threads=1), time.process_time()
    hypotheses = [transcriber.transcribe(entry.audio).words for entry in entries]
    report("The pipeline, file by file", references, hypotheses, seconds / (time.process_time() - began))

    parts = [np.pad(clip.samples, (0, to_samples(PAUSE))) for clip in clips]
    ends, began = np.cumsum([len(part) for part in parts]) / SAMPLE_RATE, time.process_time()
    words = transcriber.with_options(sample_rate=SAMPLE_RATE).transcribe(np.concatenate(parts)).words
    speed, owners = (
        ends[-1] / (time.process_time() - began),
        np.searchsorted(ends - PAUSE / 2, [w.middle for w in words]),
    )
    hypotheses = [[words[index] for index in np.flatnonzero(owners == clip)] for clip in range(len(clips))]
    report("The pipeline, all clips as one recording", references, hypotheses, speed)


if __name__ == "__main__":
    main()
