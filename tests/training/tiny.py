"""A language of three notes, which a network learns in a few seconds."""

import json

import numpy as np
import soundfile

from asrun.core.audio import SAMPLE_RATE
from asrun.training.options import TrainingOptions
from asrun.training.trainer import train

HERTZ = {"do": 400, "re": 1100, "mi": 2800}
WORD_SECONDS, GAP_SECONDS = 0.24, 0.08


def say(text, seed=0):
    """Word n, from 0, starts at GAP_SECONDS + n * (WORD_SECONDS + GAP_SECONDS)."""
    random = np.random.default_rng(seed)
    times, gap = np.arange(round(WORD_SECONDS * SAMPLE_RATE)) / SAMPLE_RATE, np.zeros(round(GAP_SECONDS * SAMPLE_RATE))
    parts = [gap]
    for word in text.split():
        note = np.sin(2 * np.pi * HERTZ[word] * random.uniform(0.97, 1.03) * times) * np.hanning(len(times)) ** 0.5
        parts += [0.3 * note, gap]
    samples = np.concatenate(parts)
    return (samples + random.normal(0, 1e-3, len(samples))).astype(np.float32)


def write_clips(folder, count=6):
    """Returns the manifest."""
    folder.mkdir(parents=True, exist_ok=True)
    random, lines = np.random.default_rng(0), []
    for number in range(count):
        text = " ".join(random.permutation(list(HERTZ)))
        soundfile.write(folder / f"{number}.wav", say(text, number), SAMPLE_RATE)
        lines.append(json.dumps({"audio": f"{number}.wav", "text": text}) + "\n")
    (folder / "clips.jsonl").write_text("".join(lines), encoding="utf-8")
    return folder / "clips.jsonl"


def train_tiny_model(folder, **options):
    """Returns the recogniser's folder."""
    train(
        write_clips(folder / "clips"), folder / "model", TrainingOptions(**{"iterations": 50, "threads": 1} | options)
    )
    return folder / "model"
