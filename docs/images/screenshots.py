"""Make the manual's screenshots: python -m docs.images.screenshots

It needs Chromium, the models and the `test` extra. The workspace shows the made-up scripts of benchmarks/stories.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import asrun
from asrun.audio.writer import write_audio
from asrun.core.media import Media
from asrun.core.time import Span
from asrun.core.transcript import Speaker
from asrun.formats.options import ExportOptions
from asrun.stories.finder import find_stories
from asrun.workspace.workspace import Workspace
from benchmarks.stories.simulate import simulate
from examples.script import read_script
from tests.server.serving import serving

HERE, EXAMPLE = Path(__file__).parent, Path("examples/bulletin.mp3")
FOLDERS = {"bulletin": "Harbour FM", "newsreader": "Lantern Radio", "podcast": "Podcasts"}
PRESENTERS = {"ANCHOR": "Anna Reyes", "READER": "Sam Whitfield", "FIRST": "Priya Nair", "SECOND": "Tom Okafor"}


def save(page: Page, name: str) -> None:
    page.wait_for_timeout(1500)
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(HERE / f"{name}.png", optimize=True)


def editor(page: Page, folder: Path) -> None:
    result = asrun.transcribe(EXAMPLE, vocabulary=["Lantern Island", "Pebble Town"], language="en-GB")
    result.rename_speaker("SPEAKER_00", "Anna Reyes").save(folder, style="bbc")
    page.goto(f"{(folder / 'bulletin.html').as_uri()}#t=17")
    save(page, "editor")
    for key in "vn":  # Joining two cues makes a line too long, which the view then marks.
        page.keyboard.press(key)
    save(page, "subtitles")


def report(page: Page, folder: Path) -> None:
    folder.mkdir()
    (terms := folder / "terms.txt").write_text("Pebble Town, harbour bridge", encoding="utf-8")
    command = [Path(sys.executable).with_name("asrun")]
    watch = ["watch", "lantern=-", "-o", folder, "--alerts", terms]
    subprocess.run([*command, *watch], input=EXAMPLE.read_bytes(), check=True)
    subprocess.run([*command, "report", folder], check=True)
    page.goto(next(folder.glob("reports/*.html")).as_uri())
    save(page, "report")


def workspace(page: Page, folder: Path) -> None:
    for number, script in enumerate(sorted(Path("benchmarks/stories").glob("*/*.txt"), key=lambda path: path.name)):
        name, made = script.name.removesuffix(".script.txt"), simulate(read_script(script))
        recording = folder / FOLDERS[name.split("-")[0]] / f"{name}.flac"
        with write_audio(recording, 8000, 1) as write:
            write(np.zeros(int(8000 * made.duration), np.float32))
        labels = dict.fromkeys(turn.speaker for turn in made.turns)
        start = f"2026-03-12T07:{number % 4 * 15 + number // 4 * 4:02}:00+00:00"
        made = replace(
            made,
            speech=tuple(Span(turn.start, turn.end) for turn in made.turns),
            stories=tuple(find_stories(made.segments, made.turns, made.music, made.duration)),
            speakers=tuple(Speaker(label, 1.0, named=False) for label in labels),
            media=Media(path=recording.name, start_time=start),
        )
        for label in labels.keys() & PRESENTERS.keys():
            made = made.rename_speaker(label, PRESENTERS[label])
        recording.with_suffix(".json").write_text(asrun.to_json(replace(made, corrections=())), encoding="utf-8")
    with Workspace(folder, ExportOptions()) as served:
        served.catalogue.scan()
        with serving(asrun.Transcriber(), served) as url:
            page.goto(url)
            save(page, "workspace")
            page.goto(f"{url}/#/days")
            save(page, "workspace-day")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for view, name in ((editor, "out"), (report, "monitoring"), (workspace, "Newsroom")):
            view(browser.new_page(viewport={"width": 1200, "height": 760}), Path(scratch, name))
