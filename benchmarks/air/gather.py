"""Cutting each recording of recordings.json, and its reference, from the public repositories. Needs ffmpeg."""

import csv
import html
import io
import json
import re
import subprocess
import tempfile
from pathlib import Path

from benchmarks.air.repositories import Repository, open_repository

ENTRIES = json.loads(Path(__file__).with_name("recordings.json").read_bytes())
RATE = 16_000
BYTES_A_SECOND = 2 * RATE
RAW = ["-f", "s16le", "-ac", "1", "-ar", str(RATE)]

Recording = tuple[bytes, dict]
"""Its samples in the RAW format, and its reference."""


def decoded(repo: Repository, path: str) -> bytes:
    with tempfile.NamedTemporaryFile() as file:
        file.write(repo.read(path))
        file.flush()
        command = ["ffmpeg", "-nostdin", "-v", "error", "-i", file.name, *RAW, "-"]
        return subprocess.run(command, capture_output=True, check=True).stdout


def newscast(repo: Repository, entry: dict) -> Recording:
    """A radio newscast, whose turns and stories are model-labelled. Each turn runs to the next."""
    starts = entry["turns"]
    ends = [start for start, _ in starts[1:]] + [entry["end"]]
    turns = [{"start": start, "end": end, "speaker": name} for (start, name), end in zip(starts, ends, strict=True)]
    return decoded(repo, entry["audio"]), {
        "turns": turns,
        "anchor": starts[0][1],
        "names": sorted({name for _, name in starts}),
        "story_starts": entry["stories"],
        "asides": [[0, entry["stories"][0] + 3], *entry.get("asides", [])],
    }


def script(repo: Repository, entry: dict) -> Recording:
    """A report, with the paragraphs of its published page: up to the sign-off, and without the unspoken headings."""
    page, said = repo.text(entry["page"]), []
    for paragraph in re.findall(r"<p>(.*?)</p>", page[page.index('class="wsw"') :], re.DOTALL):
        text = " ".join(html.unescape(re.sub(r"<[^>]+>", "", paragraph)).split())
        if re.search(r"[.?!][”\"’]?$", text):
            said.append(text)
        if re.match(r"(And )?I[’']m [A-Z]", text):
            break
    return decoded(repo, entry["audio"]), {"text": "\n".join(said)}


def live(repo: Repository, entry: dict) -> Recording:
    """A town hall, with a transcript by people that was timed by a forced aligner that leaves no gaps."""
    timed = list(csv.reader(io.StringIO(repo.text(entry["times"]))))
    spoken = list(csv.DictReader(io.StringIO(repo.text(entry["speakers"]))))
    opening = [_letters(row[3]) for row in timed[:3]]
    first = next(i for i in range(len(spoken)) if [_letters(row["text"]) for row in spoken[i : i + 3]] == opening)
    turns = [
        {"start": float(row[1]), "end": float(row[2]), "speaker": said["speaker"]}
        for row, said in zip(timed, spoken[first:], strict=False)
    ]
    text = "\n".join(row[3] for row in timed)
    return decoded(repo, entry["audio"]), {"turns": turns, "text": text, "anchor": entry["anchor"]}


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def talk(repo: Repository, entry: dict) -> Recording:
    """A clip of VoxConverse, with the turns of its RTTM file."""
    rows = map(str.split, repo.text(entry["rttm"]).splitlines())
    turns = [{"start": float(r[3]), "end": float(r[3]) + float(r[4]), "speaker": r[7]} for r in rows]
    return decoded(repo, entry["audio"]), {"turns": turns}


def call(repo: Repository, entry: dict) -> Recording:
    """The first sentences of one executive, which were published as separate clips."""
    clips = repo.paths(re.escape(entry["folder"]) + r"/Audio/.*\.mp3")
    clips.sort(key=lambda path: [int(number) for number in re.findall(r"_(\d+)", Path(path).name)])
    lines = repo.text(f"{entry['folder']}/Text.txt").splitlines()[: entry["sentences"]]
    sound = b"".join(decoded(repo, path) for path in clips[: len(lines)])
    return sound, {"text": "\n".join(line if line.endswith(("?", ".")) else f"{line}." for line in lines)}


def music(repo: Repository, entry: dict) -> Recording:
    """Clips of music alone, sung or not, with a second of silence between them."""
    clips = sorted(repo.paths(entry["clips"]))[entry["first"] :: entry["step"]]
    return bytes(BYTES_A_SECOND).join(decoded(repo, path) for path in clips), {"only_music": True}


def package(repo: Repository, entry: dict) -> Recording:
    """Sound bites cut tightly together, as in a TV report. People return from other recording sessions."""
    sound, turns = b"", []
    for speaker, path, start, end in entry["bites"]:
        first = len(sound) / BYTES_A_SECOND
        sound += decoded(repo, path)[2 * round(start * RATE) : 2 * round(end * RATE)]
        turns.append({"start": first, "end": len(sound) / BYTES_A_SECOND, "speaker": speaker})
    return sound, {"turns": turns}


KINDS = {
    "news": newscast,
    "script": script,
    "live": live,
    "talk": talk,
    "call": call,
    "music": music,
    "package": package,
}
"""A recording's name starts with its kind."""


def gather(repos: Path, out: Path, *, clone: bool) -> None:
    """Write each recording's NAME.flac and NAME.truth.json, and NAME.script.txt if it has a reference text."""
    repositories = {entry["repo"]: open_repository(entry["repo"], repos, clone=clone) for entry in ENTRIES}
    out.mkdir(parents=True, exist_ok=True)
    for entry in ENTRIES:
        name = entry["name"]
        sound, truth = KINDS[name.split("-")[0]](repositories[entry["repo"]], entry)
        subprocess.run(["ffmpeg", "-v", "error", "-y", *RAW, "-i", "-", out / f"{name}.flac"], input=sound, check=True)
        truth = {"duration": len(sound) / BYTES_A_SECOND, **truth}
        (out / f"{name}.truth.json").write_text(json.dumps(truth, indent=1), encoding="utf-8")
        if "text" in truth:
            (out / f"{name}.script.txt").write_text(truth["text"] + "\n", encoding="utf-8")
