"""What `--device cuda` writes, against the default: python -m benchmarks.half_precision RECORDING [--on-cpu]

With --on-cpu, the same half-precision weights and batches run on the processor. That checks the results, and is slow.
"""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import jiwer

import asrun
from asrun.metrics.speakers import score_diarization
from asrun.models.parakeet import torch_encoder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--on-cpu", action="store_true")
    args = parser.parse_args()
    with ExitStack() as patches:
        if args.on_cpu:
            encoder = torch_encoder.TorchEncoder
            patches.enter_context(patch("torch.cuda.is_available", return_value=True))
            patches.enter_context(patch.object(torch_encoder, "TorchEncoder", lambda folder, _: encoder(folder, "cpu")))
        transcriber = asrun.Transcriber(device="cuda")
        transcriber.load()
    began = time.perf_counter()
    half = transcriber.transcribe(args.recording)
    speed, default = half.duration / (time.perf_counter() - began), asrun.transcribe(args.recording)
    said, heard = (" ".join(word.letters for word in result.words) for result in (default, half))
    print(
        f"{speed:.1f}× real time. Of {len(default.words)} words, {100 * jiwer.wer(said, heard):.1f}% differ; "
        f"of the speakers' time, {score_diarization(default.turns, half.turns, collar=0.25).rate.percent:.1f}%"
    )


if __name__ == "__main__":
    main()
