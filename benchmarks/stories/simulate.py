"""A script as a faultless transcript with plausible times, so that stories can be tuned without any audio."""

import random
import re
from collections.abc import Iterable

from asrun.core.transcript import Music, Story, Transcript, Turn, Utterance, Word
from examples.script import Direction, Speech

LETTERS_A_SECOND = 16


def simulate(lines: Iterable[Speech | Direction]) -> Transcript:
    """Its stories are the true ones, of which only the starts mean anything."""
    rng, now, bed = random.Random(0), 0.0, 0.0
    segments, turns, music, stories = [], [], [], []
    for line in lines:
        match line:
            case Speech(speaker, text):
                start = now
                for sentence in filter(None, re.split(r"(?<=[.?!])\s+|(?<=[。？！])", text)):
                    end = now + len(sentence.encode()) / LETTERS_A_SECOND
                    segments.append(Utterance(now, end, (Word(now, end, f" {sentence}"),), speaker))
                    now = end + rng.uniform(0.3, 0.7)
                turns.append(Turn(start, end, speaker))
            case Direction("story"):
                stories.append(Story(now, now, ""))
            case Direction("theme" | "sting", (seconds,)):
                music.append(Music(now, now + float(seconds)))
                now += float(seconds) + 0.2
            case Direction("bed", (seconds,)):
                bed, now = now, now + float(seconds)
            case Direction("fade"):
                music.append(Music(bed, now))
    return Transcript(
        duration=now, segments=tuple(segments), turns=tuple(turns), music=tuple(music), stories=tuple(stories)
    )
