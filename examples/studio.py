"""Voice a script with Piper, mix in its music, and write the MP3 with its exact truth. Needs piper-tts.

python -m examples.studio examples/bulletin.script.txt examples
"""

import argparse
import json
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import av
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from piper import PiperVoice
from scipy import signal

from asrun.core.audio import SAMPLE_RATE, to_samples
from examples import jingle
from examples.script import Direction, Speech, read_script

VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
LEVEL = 0.07
BED_GAIN = 10 ** (-10 / 20)
TELEPHONE = signal.butter(4, (300, 3400), "bandpass", fs=SAMPLE_RATE, output="sos")


@dataclass(frozen=True)
class Actor:
    voice: str
    pitch: float = 1.0
    """Playing a voice faster or slower makes another person of it."""
    telephone: bool = False

    def sentences(self, text: str) -> list[np.ndarray]:
        sounds = []
        for chunk in _load_voice(self.voice).synthesize(text):
            rate = round(chunk.sample_rate * self.pitch / 50) * 50
            sound = _trimmed(signal.resample_poly(chunk.audio_float_array, SAMPLE_RATE, rate))
            sounds.append(_at_level(signal.sosfilt(TELEPHONE, sound) if self.telephone else sound))
        return sounds


class Studio:
    """A mixing desk that logs what it plays.

    Pauses are drawn alike everywhere, so that none gives a story away.
    """

    def __init__(self) -> None:
        self._rng = random.Random(0)
        self._now = self._bed_start = self._bed_intro = 0.0
        self._cast: dict[str, Actor] = {}
        self._sounds: list[tuple[float, np.ndarray]] = []
        self._truth: dict[str, list[dict]] = {"turns": [], "music": [], "stories": []}

    def perform(self, line: Speech | Direction) -> None:
        match line:
            case Speech(speaker, text):
                self._say(speaker, text)
            case Direction("cast", (name, voice, *rest)):
                self._cast[name] = Actor(voice, float(rest[0]) if rest else 1.0, "telephone" in rest)
            case Direction("story"):
                self._truth["stories"].append({"start": round(self._now, 3)})
            case Direction("theme" | "sting" as title, (seconds,)):
                self._play(title, self._now, float(seconds), alone=float(seconds))
                self._now += float(seconds) + 0.2
            case Direction("bed", intro):
                self._bed_start, self._bed_intro = self._now, float(intro[0]) if intro else 0.0
                self._now += self._bed_intro
            case Direction("fade"):
                self._play("theme", self._bed_start, self._now - self._bed_start, alone=self._bed_intro)
            case _:
                raise ValueError(f"unknown direction: {line}")

    def save(self, folder: Path, name: str) -> None:
        mix = np.random.default_rng(0).normal(0, 1e-4, to_samples(self._now + 0.5))
        for start, sound in self._sounds:
            mix[to_samples(start) :][: len(sound)] += sound
        folder.mkdir(parents=True, exist_ok=True)
        _write_mp3(folder / f"{name}.mp3", mix)
        turns = self._truth["turns"]
        texts = {
            "truth.json": [json.dumps({"duration": round(len(mix) / SAMPLE_RATE, 3), **self._truth}, indent=1)],
            "reference.txt": [turn["text"] for turn in turns],
            "reference.rttm": [
                f"SPEAKER {name} 1 {t['start']:.3f} {t['end'] - t['start']:.3f} <NA> <NA> {t['speaker']} <NA> <NA>"
                for t in turns
            ],
        }
        for suffix, lines in texts.items():
            (folder / f"{name}.{suffix}").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")

    def _say(self, speaker: str, text: str) -> None:
        start = end = self._now
        for sound in self._cast[speaker].sentences(text):
            self._sounds.append((self._now, sound))
            end = self._now + len(sound) / SAMPLE_RATE
            self._now = end + self._rng.uniform(0.3, 0.7)
        self._truth["turns"].append({"start": round(start, 3), "end": round(end, 3), "speaker": speaker, "text": text})

    def _play(self, title: str, start: float, seconds: float, alone: float) -> None:
        """Music at the level of speech for `alone` seconds, and ducked from then on."""
        music = _at_level({"theme": jingle.theme, "sting": jingle.sting}[title](seconds))
        time = np.arange(len(music)) / SAMPLE_RATE
        fader = np.interp(time, [alone - 0.3, alone], [1, BED_GAIN]) * np.interp(time, [seconds - 0.3, seconds], [1, 0])
        self._sounds.append((start, music * fader))
        self._truth["music"].append({"start": round(start, 3), "end": round(start + seconds, 3), "title": title})


@cache
def _load_voice(name: str) -> PiperVoice:
    model, config = (hf_hub_download("rhasspy/piper-voices", VOICES[name] + end) for end in ("", ".json"))
    return PiperVoice.load(model, config)


def _at_level(sound: np.ndarray) -> np.ndarray:
    return sound * LEVEL / np.sqrt(np.mean(sound**2))


def _trimmed(sound: np.ndarray) -> np.ndarray:
    """Without the silence at its ends, so that a turn's edges are those of its speech."""
    loud = np.flatnonzero(np.abs(sound) > 0.015 * np.abs(sound).max())
    return sound[max(loud[0] - to_samples(0.03), 0) : loud[-1] + to_samples(0.05)]


def _write_mp3(path: Path, mix: np.ndarray) -> None:
    frame = av.AudioFrame.from_ndarray(mix.astype(np.float32)[None], format="fltp", layout="mono")
    frame.sample_rate, frame.pts = SAMPLE_RATE, 0
    with av.open(path, "w") as container:
        stream = container.add_stream("libmp3lame", rate=44_100, layout="mono", bit_rate=64_000)
        container.mux(stream.encode(frame) + stream.encode(None))


def record(script: Path, folder: Path) -> None:
    """NAME.script.txt gives NAME.mp3, NAME.truth.json, NAME.reference.txt and NAME.reference.rttm."""
    onnxruntime.set_seed(0)  # Piper draws its intonation at random.
    studio = Studio()
    for line in read_script(script):
        studio.perform(line)
    studio.save(folder, script.name.removesuffix(".script.txt"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scripts", type=Path, nargs="+")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for script in arguments.scripts:
        record(script, arguments.folder)


if __name__ == "__main__":
    main()
