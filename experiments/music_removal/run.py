"""Rerun the experiment of Demir, Doğan, Cemgil and Saraçlar: nine pairs of NMF dictionaries, at six levels of music.

    python -m experiments.music_removal.run RESULTS [--corpus ../shared/corpus/dev] [--speakers 4]

Each speaker's results are one JSON file in RESULTS, so an interrupted run resumes. `report` makes the tables.
"""

import argparse
import json
import random
import warnings
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from mir_eval.separation import bss_eval_sources

from asrun.audio.recording import load_audio
from asrun.core.audio import Audio
from asrun.core.time import Span, Timeline
from asrun.metrics.words import score_words
from asrun.pipeline.options import Options
from asrun.pipeline.stages import Stages
from asrun.separation.alignment import lock
from asrun.separation.cancel import estimate_from_track
from asrun.separation.masking import mask_music, train

LEVELS = (-5, 0, 5, 10, 15, 20)
SETS = ("Self", "All", "Others")
TEST_SECONDS = 22  # One window of the recogniser for each speaker.
JINGLE = Span(10, 14)
OWN_SECONDS, OTHERS_SECONDS, OTHER_JINGLES = 120, 360, 29
OWN_BASES, JINGLE_BASES, MANY_BASES = 200, 50, 500
ITERATIONS = 30


class Corpus:
    """Speakers with enough speech to train on, women and men in turn, and instrumental tracks to cut jingles from."""

    def __init__(self, folder: Path, speakers: int) -> None:
        self.folder, self.clips = folder, defaultdict(list)
        rows = self._rows("speech")
        random.Random(0).shuffle(rows)
        for row in rows:
            self.clips[row["speaker"]].append(row)
        ample = [name for name, own in self.clips.items() if sum(row["duration"] for row in own) > 2 * OWN_SECONDS]
        women, men = ([name for name in ample if self.clips[name][0]["sex"] == sex] for sex in "FM")
        self.tested = [name for pair in zip(women, men, strict=False) for name in pair][:speakers]
        self.others = [row for row in rows if row["speaker"] not in self.tested]
        self.tracks = [row for row in self._rows("music") if not row["vocals"]]
        random.Random(0).shuffle(self.tracks)

    def load(self, row: dict) -> Audio:
        return levelled(load_audio(self.folder / row["audio"]).samples)

    def _rows(self, name: str) -> list[dict]:
        return [json.loads(line) for line in (self.folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def levelled(samples: np.ndarray) -> Audio:
    return Audio(samples * np.float32(0.05 / np.sqrt(np.mean(samples**2))))


def take(rows: list[dict], seconds: float) -> list[dict]:
    """Each row in turn that still fits."""
    taken = []
    for row in rows:
        if row["duration"] <= seconds:
            taken.append(row)
            seconds -= row["duration"]
    return taken


@cache
def other_voices(corpus: Corpus, sex: str) -> tuple[list[Audio], np.ndarray]:
    clips = [corpus.load(row) for row in take([row for row in corpus.others if row["sex"] == sex], OTHERS_SECONDS)]
    return clips, train(clips, MANY_BASES, ITERATIONS)


@cache
def other_jingles(corpus: Corpus) -> tuple[list[Audio], np.ndarray]:
    tracks = [corpus.load(row) for row in corpus.tracks[len(corpus.tested) :]]
    clips = [levelled(track.read(part).samples) for part in (JINGLE, Span(30, 34), Span(20, 24)) for track in tracks]
    return clips[:OTHER_JINGLES], train(clips[:OTHER_JINGLES], MANY_BASES, ITERATIONS)


def dictionaries(own: list[Audio], own_bases: int, others: tuple[list[Audio], np.ndarray]) -> dict[str, np.ndarray]:
    clips, bases = others
    return {
        "Self": train(own, own_bases, ITERATIONS),
        "All": train(own + clips, MANY_BASES, ITERATIONS),
        "Others": bases,
    }


def estimates(mixture: Audio, loop: Audio, speech: dict, music: dict) -> Iterator[tuple[str, np.ndarray]]:
    """Each method's estimate of the music. A pair is named speech first, as in the paper."""
    for speech_set, music_set in product(SETS, SETS):
        yield f"{speech_set}-{music_set}", mask_music(mixture, music[music_set], speech[speech_set]).samples
    found = lock(mixture, loop, Span(0, 8), lead=0.0)
    yield "cancelling", estimate_from_track(mixture, loop, found).samples if found else np.zeros_like(loop.samples)


def ratios(speech: np.ndarray, music: np.ndarray, removed: np.ndarray) -> dict[str, float]:
    """BSS Eval's interference and artefact ratios of both outputs, in dB."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        outputs = np.stack([speech + music - removed, removed if removed.any() else speech + music])
        _, interference, artefacts, _ = bss_eval_sources(np.stack([speech, music]), outputs, compute_permutation=False)
    return dict(zip(("smr", "msr", "speech_sar", "music_sar"), map(float, [*interference, *artefacts]), strict=True))


def measure(corpus: Corpus, speaker: str, stages: Stages) -> Iterator[dict]:
    said = take([row for row in corpus.clips[speaker] if row["duration"] > 3], TEST_SECONDS)
    rest = take([row for row in corpus.clips[speaker] if row not in said], OWN_SECONDS)
    voice = np.concatenate([corpus.load(row).samples for row in said])
    jingle = levelled(corpus.load(corpus.tracks[corpus.tested.index(speaker)]).read(JINGLE).samples)
    loop = Audio(np.resize(jingle.samples, len(voice)))
    speech = dictionaries([corpus.load(row) for row in rest], OWN_BASES, other_voices(corpus, said[0]["sex"]))
    music = dictionaries([jingle], JINGLE_BASES, other_jingles(corpus))

    def errors(samples: np.ndarray) -> dict[str, float]:
        window = Audio(samples)
        hypothesis = "".join(
            word.word for word in stages.recogniser.recognise(window, Timeline([window.span]), None).words
        )
        rate = score_words([row["text"] for row in said], hypothesis, "en").words
        return {"errors": rate.errors, "words": rate.total}

    yield {"method": "clean", "level": None, **errors(voice)}
    for level in LEVELS:
        bed = loop.samples * np.float32(10 ** (-level / 20))
        mixture = Audio(voice + bed)
        for method, removed in [("none", np.zeros_like(bed)), *estimates(mixture, loop, speech, music)]:
            yield {"method": method, "level": level, **errors(mixture.samples - removed), **ratios(voice, bed, removed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("--corpus", type=Path, default=Path("../shared/corpus/dev"))
    parser.add_argument("--speakers", type=int, default=4, choices=range(1, 9))
    parser.add_argument("--only", type=int, help="run just this speaker, from 0, to share out the work")
    args = parser.parse_args()

    corpus, stages = Corpus(args.corpus, args.speakers), Stages(Options(threads=1))
    args.results.mkdir(parents=True, exist_ok=True)
    for speaker in corpus.tested if args.only is None else [corpus.tested[args.only]]:
        if not (path := args.results / f"{speaker}.json").exists():
            path.write_text(json.dumps(list(measure(corpus, speaker, stages))), encoding="utf-8")


if __name__ == "__main__":
    main()
