"""Time `--diarizer bic` alone, on one core, over bulletins played end to end until they fill so many hours. Linux only.

python -m experiments.speaker_changes.speed PROGRAMMES... [--hours N]
"""

import argparse
import json
import resource
import time
from itertools import cycle
from pathlib import Path

from threadpoolctl import threadpool_limits

from asrun.audio.recording import load_audio
from asrun.core.time import Span, Timeline
from asrun.dsp.mfcc import FRAME_SECONDS
from asrun.speakers.bic.diarizer import BicDiarizer
from asrun.speakers.options import SpeakerOptions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programmes", type=Path, nargs="+")
    parser.add_argument("--hours", type=float, default=1)
    arguments = parser.parse_args()
    threadpool_limits(1)
    diarizer, embedded, duration, seconds = BicDiarizer(SpeakerOptions()), [], 0.0, 0.0
    for path in (path for folder in arguments.programmes for path in sorted(folder.glob("bulletin-*.mp3"))):
        audio, turns = load_audio(path), json.loads(path.with_suffix(".truth.json").read_bytes())["turns"]
        began = time.process_time()
        embedded += [diarizer.embed(audio.read(Span(turn["start"], turn["end"]))) for turn in turns]
        duration, seconds = (
            duration + sum(turn["end"] - turn["start"] for turn in turns),
            seconds + time.process_time() - began,
        )
    windows, now = [], 0.0
    for frames in cycle(embedded):
        if now >= 3600 * arguments.hours:
            break
        windows.append((Span(now, now + len(frames) * FRAME_SECONDS), frames))
        now = windows[-1][0].end + 0.3
    began = time.process_time()
    turns = diarizer.diarize(windows, Timeline(span for span, _ in windows), ())
    speed = 1 / (seconds / duration + (time.process_time() - began) / now)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    print(f"{speed:.0f}× real time, {megabytes} MB, {len({turn.speaker for turn in turns})} speakers")


if __name__ == "__main__":
    main()
