"""Gather people who were recorded on several days, as 16 kHz FLAC with a manifest, for `packages`.

python -m recipes.speakers.sessions REPOS AIR_LIST --out SESSIONS

REPOS holds whole clones of Petku/IKR and littleflute/vle202104 to vle202106, as OWNER+NAME/repo. AIR_LIST is
benchmarks/air/recordings.json. These voices set the diarizer's few thresholds. No network is trained on them.
"""

import argparse
import html
import io
import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile

from asrun.audio.options import AudioOptions
from asrun.audio.recording import open_recording
from asrun.core.audio import SAMPLE_RATE
from asrun.core.time import Span
from asrun.segmentation.neural import NeuralSegmenter

Clip = tuple[Path, str, Span, dict[str, str]]
"""A repository, a file in it, the part to keep, and its row of the manifest."""


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=True).stdout


def files(repository: Path) -> list[str]:
    """Those that this copy holds; a partial one lists large files without their size."""
    rows = (line.split(maxsplit=4) for line in git(repository, "ls-tree", "-r", "-l", "HEAD").decode().splitlines())
    return [path for *_, size, path in rows if size.isdigit()]


def students(repos: Path, listed: list[dict]) -> Iterator[Clip]:
    """The people of the benchmark's packages, in four sessions each. A file opens with a beep."""
    repository, people = repos / "Petku+IKR/repo", {bite[0] for entry in listed for bite in entry.get("bites", ())}
    for name, path in sorted({Path(path).name: path for path in files(repository)}.items()):
        if name.endswith(".wav") and name[:4] in people:
            yield repository, path, Span(2, 40), {"speaker": name[:4], "session": name[5:7], "subset": "students"}


def presenters(repos: Path, listed: list[dict]) -> Iterator[Clip]:
    """The opening of each VOA report whose page has one presenter's sign-off, but for those in the benchmark."""
    taken = {entry.get("audio") for entry in listed}
    for repository in sorted(repos.glob("littleflute+vle2021*/repo")):
        paths = files(repository)
        for path in paths:
            match = re.fullmatch(r"(.*/)([a-z]+)(\d{8})(a\d)\.mp3", path)
            if match and path not in taken and (page := f"{match[1]}{match[2]}{match[4]}.html") in paths:
                text = html.unescape(git(repository, "show", f"HEAD:{page}").decode(errors="replace"))
                if len(names := set(re.findall(r"I[’']m ([A-Z]\w+ [A-Z]\w+)", text))) == 1:
                    row = {"speaker": names.pop(), "session": match[3], "subset": "presenters"}
                    yield repository, path, Span(10, 50), row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path)
    parser.add_argument("list", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()

    listed, segmenter = json.loads(args.list.read_bytes()), NeuralSegmenter(1)
    args.out.mkdir(parents=True, exist_ok=True)
    with (args.out / "sessions.jsonl").open("w", encoding="utf-8") as manifest:
        for repository, path, kept, row in (*students(args.repos, listed), *presenters(args.repos, listed)):
            with open_recording(io.BytesIO(git(repository, "show", f"HEAD:{path}")), AudioOptions()) as recording:
                audio = recording.feeds[0].read(kept.within(recording.feeds[0].span))
            speech = segmenter.segment(audio).speech.at_least(1.0).padded(0.1)
            samples = np.concatenate([audio.read(span.within(audio.span)).samples for span in speech])
            name = f"{Path(path).stem}.flac"
            soundfile.write(args.out / name, samples, SAMPLE_RATE)
            print(json.dumps({"audio": name, **row}), file=manifest)


if __name__ == "__main__":
    main()
