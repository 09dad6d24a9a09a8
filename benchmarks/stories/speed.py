"""Time the search for stories in a day of talk: python -m benchmarks.stories.speed"""

import time
from pathlib import Path

from asrun.stories.finder import find_stories
from benchmarks.stories.simulate import simulate
from examples.script import read_script


def main() -> None:
    lines = [line for path in sorted(Path(__file__).parent.glob("*/*.script.txt")) for line in read_script(path)]
    day = simulate(lines * round(24 * 3600 / simulate(lines).duration))
    began = time.perf_counter()
    stories = find_stories(day.segments, day.turns, day.music, day.duration)
    seconds = time.perf_counter() - began
    print(f"{day.duration / 3600:.1f} h, {len(day.segments)} sentences, {len(stories)} stories: {seconds:.1f} s")


if __name__ == "__main__":
    main()
