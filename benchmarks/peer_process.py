"""Run one peer on the CPU, and write its results in the shape that the scorers read. Needs ffmpeg.

`run_peer` in peers.py starts this in the peers' own environment, so it imports nothing of asrun. The last line that it
prints has the speed in times real time, without loading the model, and the peak memory.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

RATE = 16_000
Peer = Callable[[np.ndarray], dict]


def whisper_small() -> Peer:
    """faster-whisper at its fastest: int8, batched, greedy, and told the language; with word times."""
    from ctranslate2.converters import TransformersConverter
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    folder = Path(tempfile.gettempdir()) / "ct2-whisper-small"
    if not folder.exists():
        extras = ["tokenizer.json", "preprocessor_config.json"]
        TransformersConverter("openai/whisper-small", copy_files=extras).convert(str(folder), quantization="int8")
    model = BatchedInferencePipeline(WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=os.cpu_count()))

    def run(audio: np.ndarray) -> dict:
        segments, _ = model.transcribe(audio, language="en", beam_size=1, word_timestamps=True)
        return {
            "segments": [
                {"text": s.text, "words": [{"start": w.start, "end": w.end} for w in s.words]} for s in segments
            ]
        }

    return run


def senko() -> Peer:
    """senko's CPU default: Silero speech detection, CAM++ voices, clustering."""
    import soundfile
    from senko import Diarizer

    diarizer = Diarizer(device="cpu", warmup=True, quiet=True)

    def run(audio: np.ndarray) -> dict:
        with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
            soundfile.write(wav.name, audio, RATE, "PCM_16")
            result = diarizer.diarize(wav.name)
        return {"turns": result["merged_segments"] if result else []}

    return run


PEERS = {"whisper-small": whisper_small, "senko": senko}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("out", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    args = parser.parse_args()

    args.out.mkdir(parents=True, exist_ok=True)
    peer = PEERS[args.peer]()
    heard, began = 0.0, time.perf_counter()
    for path in args.files:
        command = ["ffmpeg", "-v", "error", "-i", str(path), "-ac", "1", "-ar", str(RATE), "-f", "f32le", "-"]
        audio = np.frombuffer(subprocess.run(command, capture_output=True, check=True).stdout, "<f4").copy()
        (args.out / f"{path.stem}.json").write_text(json.dumps(peer(audio), default=float), encoding="utf-8")
        heard += len(audio) / RATE
    speed, megabytes = heard / (time.perf_counter() - began), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(json.dumps({"peer": args.peer, "times_real_time": round(speed, 2), "peak_mb": megabytes}))


if __name__ == "__main__":
    main()
