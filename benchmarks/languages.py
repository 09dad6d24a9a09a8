"""Routing by language, against each recogniser alone, on one-minute programmes spliced from clips.

    python -m benchmarks.languages [--manifest ../shared/corpus/languages/speech.jsonl] [--languages de zh]

Errors are of words, or of characters for Chinese, Japanese and Korean, after Whisper's normalisers.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import jiwer
import numpy as np
from whisper_normalizer.basic import BasicTextNormalizer
from whisper_normalizer.english import EnglishTextNormalizer

import asrun
from asrun.audio.recording import load_audio
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span
from asrun.recognition.written_language import LANGUAGES
from benchmarks.yardstick import add_arguments

NORMALISERS = defaultdict(BasicTextNormalizer, en=EnglishTextNormalizer())


def levelled(path: Path) -> np.ndarray:
    samples = load_audio(path).samples
    return samples * 0.05 / samples.std()


def splice(rows: list[dict], seconds: float) -> tuple[np.ndarray, list[tuple[Span, dict]]]:
    parts, turns, now = [], [], 0.0
    for row in rows:
        if now >= seconds:
            break
        parts += [levelled(row["path"]), np.zeros(SAMPLE_RATE // 4, np.float32)]
        turns.append((Span(now, now + len(parts[-2]) / SAMPLE_RATE), row))
        now = turns[-1][0].end + 0.25
    return np.concatenate(parts), turns


def error_rate(turns: list[tuple[Span, dict]], result: asrun.Transcript, language: str) -> float:
    normalise = NORMALISERS[language]
    said, heard = normalise(" ".join(row["text"] for _, row in turns)), normalise(result.text)
    if language in ("zh", "ja", "ko"):
        return 100 * jiwer.cer(said.replace(" ", ""), heard.replace(" ", ""))
    return 100 * jiwer.wer(said, heard)


def turns_right(turns: list[tuple[Span, dict]], result: asrun.Transcript) -> int:
    right = 0
    for span, row in turns:
        seconds = defaultdict(float)
        for segment in result.segments:
            seconds[segment.language] += segment.overlap(span)
        right += max(seconds, key=seconds.get) == row["language"] and seconds[row["language"]] > 0
    return right


def main() -> None:
    parser = add_arguments(argparse.ArgumentParser(description=__doc__))
    parser.add_argument("--manifest", type=Path)
    parser.add_argument("--languages", nargs="+")
    parser.add_argument("--no-whisper-alone", action="store_true", help="skip the slowest comparison")
    args = parser.parse_args()
    manifest = args.manifest or args.shared / "corpus/languages/speech.jsonl"
    clips = defaultdict(list)
    for row in map(json.loads, manifest.read_text(encoding="utf-8").splitlines()):
        clips[row["language"]].append(row | {"path": manifest.parent / row["audio"]})
    intro = levelled(args.shared / "corpus/dev/music/librosa_let_s_go_fishin.opus")[: 40 * SAMPLE_RATE]
    default = asrun.Transcriber(sample_rate=SAMPLE_RATE)

    for language in args.languages or [*clips, "alternating"]:
        if language == "alternating":
            samples, turns = splice(
                [row for pair in zip(clips["en"], clips["zh"][::6], strict=False) for row in pair], 600
            )
            print(
                f"English and Mandarin: {turns_right(turns, default.transcribe(samples))} of {len(turns)} turns right"
            )
            continue
        samples, turns = splice(clips[language], 60)
        results = {
            "default": default.transcribe(samples),
            "after a song": default.transcribe(np.hstack([intro, samples])),
        }
        for model in ["parakeet"] * (language in LANGUAGES) + ["turbo"] * (not args.no_whisper_alone):
            results[model] = default.with_options(model=model, language=language, diarizer="none").transcribe(samples)
        figures = (f"{name} {error_rate(turns, r, language):.1f}% ({r.language})" for name, r in results.items())
        print(f"{language}: {', '.join(figures)}", flush=True)


if __name__ == "__main__":
    main()
