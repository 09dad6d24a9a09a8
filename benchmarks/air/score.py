"""Score RESULTS/NAME.json against TRUTH/NAME.truth.json, and print a line of JSON for each kind, then one for all.

    python -m benchmarks.air.score TRUTH RESULTS [--each]

Figures are in percent; docs/benchmarks/README.md says what they mean. Those for the newscasts' speakers, names and
stories rest on model-labelled references.
"""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

import jiwer
import numpy as np
from scipy.optimize import linear_sum_assignment
from whisper_normalizer.english import EnglishTextNormalizer

Ratio = tuple[str, float, float]
"""A figure's name, numerator and denominator. Both are summed over the recordings."""

whisper_normaliser = EnglishTextNormalizer()
SMALL_WORDS = set("And But The He She They It We You In To Of For With That Which As So This From At".split())  # noqa: SIM905
ABBREVIATION = re.compile(r"(\w\.){2,}|[A-Z]\.|(Mr|Mrs|Ms|Dr|St|Jr|Sr|vs?|etc|Inc|Co|Corp)\.|.*\.\.\.")


def normalise(text: str) -> str:
    """The text after Whisper's normaliser, which alone knows neither the curly apostrophe nor that U.S. is US."""
    undotted = re.sub(r"\b(?:[A-Za-z]\.){2,}", lambda letters: letters[0].replace(".", ""), text)
    return whisper_normaliser(undotted.replace("’", "'"))


def printed(text: str) -> str:
    """Words with their case, digits and sentence ends. Commas, quotes and hyphens are a matter of taste."""
    text = re.sub(r"[-–—/]", " ", text.replace("%", " percent").replace("’", "'"))
    words = re.sub(r"[,;:“”\"‘()]", "", text).split()
    return " ".join(w.replace(".", "") if ABBREVIATION.fullmatch(w) else re.sub(r"[?!]$", ".", w) for w in words)


def score_text(said: str, written: str) -> Iterator[Ratio]:
    for name, form in (("wer", normalise), ("printed_wer", printed)):
        edits, count = jiwer.process_words(form(said), form(written)), len(form(said).split())
        yield name, edits.substitutions + edits.deletions + edits.insertions, count
        if name == "wer":
            runs = [c.ref_end_idx - c.ref_start_idx for c in edits.alignments[0] if c.type == "delete"]
            yield "lost_words", sum(run for run in runs if run >= 6), count


def score_sentences(written: str) -> Iterator[Ratio]:
    """Full stops before a small letter, and capitals on a small word with no stop before it. Needs no reference."""
    words = written.split()
    faults = sum(
        (after[0].islower() and before[-1] in ".?!" and not ABBREVIATION.fullmatch(before))
        or (after in SMALL_WORDS and (before[-1].isalnum() or before[-1] == ","))
        for before, after in pairwise(words)
    )
    yield "broken_sentences", faults, sum(word[-1] in ".?!" for word in words)


def talking(turns: list[dict], names: list[str], duration: float) -> np.ndarray:
    """Who is talking, as ones and zeros of shape (speakers, 10 ms frames)."""
    frames = np.zeros((len(names), int(duration * 100) + 1), np.float32)
    for turn in turns:
        frames[names.index(turn["speaker"]), int(turn["start"] * 100) : int(turn["end"] * 100)] = 1
    return frames


def whole_turns(turns: list[dict]) -> list[dict]:
    """The turns in order, with those in a row by one speaker joined."""
    joined: list[dict] = []
    for turn in sorted(turns, key=lambda turn: turn["start"]):
        if joined and joined[-1]["speaker"] == turn["speaker"]:
            joined[-1]["end"] = max(joined[-1]["end"], turn["end"])
        else:
            joined.append(dict(turn))
    return joined


def surname_matches(true: str, found: str) -> bool:
    return SequenceMatcher(None, true.split()[-1].lower(), found.split()[-1].lower()).ratio() >= 0.6


def score_speakers(truth: dict, result: dict) -> Iterator[Ratio]:
    people, labels = (sorted({turn["speaker"] for turn in side["turns"]}) for side in (truth, result))
    true, found = (
        talking(truth["turns"], people, truth["duration"]),
        talking(result["turns"], labels, truth["duration"]),
    )
    label_of = dict(zip(*linear_sum_assignment(true @ found.T, maximize=True), strict=True))
    right = sum(true[person] * found[label] for person, label in label_of.items()) > 0
    both = true.any(axis=0) & found.any(axis=0)
    yield "confusion", (both & ~right).sum(), both.sum()
    yield "false_overlap", (both & (found.sum(axis=0) > true.sum(axis=0))).sum(), both.sum()
    yield "speaker_count_error", abs(len(people) - len(labels)), len(people)
    for turn in whole_turns(truth["turns"]):
        if turn["end"] - turn["start"] >= 1.5:
            shares = found[:, int(turn["start"] * 100) : int(turn["end"] * 100)].sum(axis=1)
            yield "turns_wrong", not shares.any() or label_of.get(people.index(turn["speaker"])) != shares.argmax(), 1

    described = {speaker["name"]: speaker for speaker in result.get("speakers", [])}
    matched = {people[person]: described.get(labels[label], {}) for person, label in label_of.items()}
    if described and "anchor" in truth:
        yield "anchor_right", bool(matched.get(truth["anchor"], {}).get("anchor")), 1
    for name in truth.get("names", []) if described else []:
        offered = matched.get(name, {}).get("introduced_as")
        yield "names_found", bool(offered) and surname_matches(name, offered), 1
        if offered:
            yield "names_wrong", not surname_matches(name, offered), 1


def score_stories(truth: dict, stories: list[dict]) -> Iterator[Ratio]:
    """F1 of the stories' starts, after the first. An unmatched start in an ident or a sign-off is not false."""
    true, starts = truth["story_starts"][1:], [story["start"] for story in stories]
    right = {next((s for s in starts if -3 <= s - start <= 1.5), None) for start in true} - {None}
    false = [s for s in starts if s not in right and not any(first <= s <= last for first, last in truth["asides"])]
    yield "story_f1", 2 * len(right), len(true) + len(right) + len(false)


def score(truth: dict, result: dict) -> Iterator[Ratio]:
    """Every figure for which both the reference and the result have the data."""
    written = " ".join(segment["text"] for segment in result.get("segments", []))
    if truth.get("only_music"):
        if "segments" in result:
            yield "words_in_100_s_of_music", len(written.split()), truth["duration"]
        for key, name in (("speech", "music_taken_for_speech"), ("music", "music_found")):
            if key in result:
                yield name, sum(span["end"] - span["start"] for span in result[key]), truth["duration"]
        return
    if "segments" in result:
        yield from score_sentences(written)
        if "text" in truth:
            yield from score_text(truth["text"], written)
    if "turns" in truth and "turns" in result:
        yield from score_speakers(truth, result)
    if "story_starts" in truth and "stories" in result:
        yield from score_stories(truth, result["stories"])


def figures(truth: Path, results: Path, *, each: bool = False) -> dict[str, dict[str, float]]:
    """The figures of each kind that has results, or with `each` of each recording, and lastly of "all"."""
    groups: dict = defaultdict(lambda: defaultdict(lambda: np.zeros(2)))
    missing = {}
    for path in sorted(truth.glob("*.truth.json")):
        name = path.name.removesuffix(".truth.json")
        kind, result = name if each else name.split("-")[0], results / f"{name}.json"
        if not result.exists():
            missing[kind] = result
            continue
        for metric, *ratio in score(json.loads(path.read_bytes()), json.loads(result.read_bytes())):
            groups[kind][metric] += ratio
            groups["all"][metric] += ratio
    for kind in missing.keys() & groups.keys():
        sys.exit(f"{missing[kind]} is missing: a kind is scored whole or not at all")
    return {
        name: {metric: round(100 * part / whole, 2) for metric, (part, whole) in group.items() if whole}
        for name, group in sorted(groups.items(), key=lambda item: item[0] == "all")
    }


def print_json(truth: Path, results: Path, *, each: bool = False) -> None:
    for group, row in figures(truth, results, each=each).items():
        print(json.dumps({"group": group, **row}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("truth", type=Path, metavar="TRUTH")
    parser.add_argument("results", type=Path, metavar="RESULTS")
    parser.add_argument("--each", action="store_true", help="a line for each recording")
    args = parser.parse_args()
    print_json(args.truth, args.results, each=args.each)


if __name__ == "__main__":
    main()
