"""The subtitle view: Python's cues, their faults, and edits that reach the exported files."""

import random
import re
from dataclasses import replace

import numpy as np
import pytest

from asrun.audio.waveform import waveform
from asrun.core.audio import SAMPLE_RATE, Audio
from asrun.core.corrections import Correction
from asrun.core.media import Media
from asrun.formats.context import ExportContext
from asrun.formats.options import ExportOptions
from asrun.formats.result import read_result
from asrun.formats.subtitles.review import FAULTS, review
from asrun.formats.writing import write_formats
from tests.formats.page.driving import correct, press, published, sentences
from tests.formats.samples import MARKUP, sentence, spoken

HURRIED = "Unquestionably the negotiations continued throughout yesterday."
NEWS = spoken(
    sentence("Good evening and welcome.", 2, "Anna"),
    sentence(HURRIED, 8, "Anna", pace=0.25),
    sentence("We expect the work to take three weeks.", 9.6, "Bo"),
    sentence("The harbour bridge will close for repairs on Monday morning.", 20, "Anna"),
    sentence("Good night to you.", 30, "Anna"),
    media=Media(path="news.wav", fingerprint="a" * 64),
)
VIDEO = replace(NEWS, shots=(19.2, 26.0), media=replace(NEWS.media, frame_rate="30000/1001"))


def shown(page):
    """The list's cues, as start, end and text."""
    cues = page.evaluate("subtitles.cues.filter(({text}) => text).map(({start, end, text}) => [start, end, text])")
    assert page.locator(".cue p:not(:has(s))").all_text_contents() == [text for *_, text in cues]
    return [tuple(cue) for cue in cues]


def in_srt(folder):
    def seconds(stamp):
        hours, minutes, rest = stamp.replace(",", ".").split(":")
        return round(3600 * int(hours) + 60 * int(minutes) + float(rest), 3)

    blocks = re.findall(r"(\S+) --> (\S+)\n(.*?)\n\n", (folder / "news.srt").read_text(encoding="utf-8"), re.S)
    return [(seconds(start), seconds(end), text) for start, end, text in blocks]


def assert_exported_as_shown(page, folder):
    expected = shown(page)
    result = published(page, folder)
    press(page, "v")
    assert in_srt(folder) == shown(page) == expected
    return result


def drag(page, edge, seconds):
    handle = page.locator(f"#cue-timing .handle.{edge}").bounding_box()
    x, y = handle["x"] + 13, handle["y"] + 40
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + seconds / page.evaluate("subtitles.timing.secondsAPixel"), y, steps=2)
    page.mouse.up()


def test_a_hurried_cue_is_found_and_shortened_and_the_transcript_stays(page, show, folder):
    show(NEWS)
    press(page, "v")
    assert (shown(page), page.inner_text("#fault")) == (in_srt(folder), "1 with faults")
    press(page, "f")
    assert page.inner_text("#caption").split() == HURRIED.split()
    assert page.inner_text(".cue[aria-selected=true] .tags") == "Too fast"
    press(page, "Enter", "Control+a")
    page.keyboard.type("Talks went on")
    press(page, "Shift+Enter")
    page.keyboard.type("yesterday.")
    assert (page.inner_text("#cue-faults"), page.inner_text("#cue-said")) == ("Keeps every rule", HURRIED)
    press(page, "Enter")
    assert (page.inner_text("#fault"), shown(page)[1][2]) == ("No faults", "Talks went on\nyesterday.")
    assert assert_exported_as_shown(page, folder).segments == NEWS.segments


def test_a_cue_is_split_at_the_caret_and_joined_again(page, show, folder):
    show(NEWS, "#t=21", style="netflix")
    press(page, "v", "Enter")
    page.fill("#cue-text", "The bridge will close on Monday.")
    page.evaluate("subtitles.box.setSelectionRange(22, 22)")
    press(page, "Alt+Enter")
    first, second = shown(page)[3:5]
    assert (first[2], second[2], second[0] - first[1]) == ("The bridge will close", "on Monday.", pytest.approx(0.08))
    assert 22 <= second[0] <= 22.8
    assert_exported_as_shown(page, folder)
    press(page, "n")
    assert shown(page)[3] == (first[0], second[1], "The bridge will close\non Monday.")
    assert_exported_as_shown(page, folder)


def test_edges_snap_to_shot_changes_and_frames(page, show, folder):
    show(VIDEO, "#t=21", style="netflix")
    press(page, "v")
    assert page.locator("#cue-timing .shot").count() == 2
    start, end, _ = shown(page)[3]
    drag(page, "start", 19.25 - start)
    drag(page, "end", 25.87 - end)
    frames = [round(time * 30000 / 1001, 1) for time in shown(page)[3][:2]]
    assert (frames, page.inner_text("#cue-faults")) == ([575, 777], "Keeps every rule")
    press(page, "ArrowLeft")
    assert round(shown(page)[3][1] * 30000 / 1001, 1) == 776
    assert "shot change" in page.inner_text("#cue-faults")
    assert_exported_as_shown(page, folder)


def test_an_edge_pushes_its_neighbour_in_one_step_of_undo(page, show, folder):
    show(NEWS, "#t=8.5")
    press(page, "v")
    before = shown(page)
    page.fill("#cue-timing [aria-label='End time']", "10.7")
    press(page, "Enter")
    assert [cue[:2] for cue in shown(page)[1:3]] == [(8, 10.7), (10.7, before[2][1])]
    page.click("#undo")
    assert shown(page) == before
    page.click("#redo")
    assert_exported_as_shown(page, folder)


def test_an_emptied_cue_is_not_shown_and_can_be_restored(page, show, folder):
    show(NEWS, "#t=30.5")
    press(page, "v", "Enter", "Control+a", "Delete", "Enter")
    assert_exported_as_shown(page, folder)
    assert ("night" in str(in_srt(folder)), page.inner_text(".cue:last-child .tags")) == (False, "Not shown")
    page.click("#cue-restore")
    assert_exported_as_shown(page, folder)
    assert in_srt(folder)[-1][2] == "Good night to you."


def test_corrected_words_wait_for_python_to_lay_them_out(page, show, folder):
    show(NEWS, "#t=25")
    press(page, "a")
    page.keyboard.type("Thank you.\n")
    correct(page, "harbour", "The Harbor bridge will close for repairs on Monday morning.")
    correct(page, "welcome.", "")
    texts = sentences(page)
    press(page, "v")
    assert page.locator(".cue.draft p").all_text_contents() == texts[2:4]
    assert page.locator(".cue").count() == 5
    published(page, folder)
    press(page, "v")
    assert (page.locator(".draft").count(), shown(page)) == (0, in_srt(folder))


def test_typing_in_a_cue_outlives_another_tabs_edit_and_a_reload(page, show):
    show(NEWS)
    press(page, "v", "Enter")
    page.fill("#cue-text", MARKUP)
    other = page.context.new_page()
    other.goto(page.url)
    correct(other, "night", "Sleep well.")
    page.wait_for_selector(".cue.draft")
    assert page.input_value("#cue-text") == MARKUP
    page.reload()
    press(page, "v")
    assert (shown(page)[0][2], page.locator(".cue b, #caption *").count()) == (MARKUP, 0)


def test_each_exported_layout_and_each_programme_can_be_chosen(page, folder):
    both = spoken(sentence(HURRIED, 1, "A", channel=1), sentence("Bonsoir à tous.", 1, "B", channel=2))
    write_formats(both, folder, "news", ExportOptions(formats=("json", "srt", "html")))
    options = ExportOptions(formats=("vtt",), style="bbc")
    write_formats(read_result(folder / "news.json"), folder, "news", options, folder / "news.json")
    page.goto((folder / "news.html").as_uri())
    press(page, "v")
    assert page.locator("#layout option").all_text_contents() == ["general: SRT", "bbc: VTT"]
    page.select_option("#layout", label="bbc: VTT")
    page.select_option("#channel", label="Channel 2")
    assert re.fullmatch(r"15/3[67]", page.inner_text("#line-lengths"))
    page.fill("#cue-text", "Bonsoir.")
    published(page, folder)
    assert "Bonsoir.\n" in (folder / "news.channel2.srt").read_text(encoding="utf-8")
    assert "negotiations" in (folder / "news.channel1.srt").read_text(encoding="utf-8")


@pytest.mark.parametrize(("style", "rate"), [("general", None), ("bbc", "25/1"), ("netflix", "24000/1001")])
def test_the_page_finds_the_faults_that_python_does(page, show, style, rate):
    chance, records, start = random.Random(style), [], 1.0
    pieces = ["a", "word", "négociation", "e\u0301te\u0301", "東京のニュース", "뉴스", "שָׁלוֹם", "😀", "ﾆｭｰｽ"]
    for number in range(300):
        own = chance.choice([pieces[:3], chance.sample(pieces, 2)])
        lines = (" ".join(chance.choices(own, k=chance.randint(1, 7))) for _ in range(chance.choice([1, 2, 2, 3])))
        end = round(start + chance.choice([0.5, 0.7, 0.834, 2, 3, 4, 7, 7.3]), 3)
        times = {"start": start, "end": end, "new_start": start, "new_end": end}
        records.append(Correction(id=str(number), kind="cue", text="\n".join(lines), **times))
        start = round(end + chance.choice([0, 0.083, 0.2, 0.3, 0.5, 1.5, 2]), 3)
    shots = sorted(record.end + chance.choice([0, 0.083, 0.3, -0.5, 0.48]) for record in chance.sample(records, 90))
    result = spoken(sentence("End.", start + 9), corrections=tuple(records), media=Media(frame_rate=rate))
    result = replace(result, shots=tuple(round(shot, 3) for shot in shots))
    expected = review(ExportContext(result, "news", ExportOptions(style=style)))["cues"]
    show(result, style=style)
    press(page, "v")
    found = page.evaluate("subtitles.faults.map((faults) => faults.map(({name}) => name))")
    assert found == [list(cue["faults"]) for cue in expected]
    assert {name for names in found for name in names} >= FAULTS.keys() - {"shot"}
    speeds = [float(speed) for speed in page.locator(".speed").all_text_contents()]
    assert speeds == pytest.approx([cue["speed"] for cue in expected], abs=0.11)


def test_the_waveform_is_drawn_from_disk_late_in_three_hours(page, show):
    seconds = np.arange(60 * SAMPLE_RATE) / SAMPLE_RATE
    minute = waveform(Audio((0.5 * np.sin(2000 * seconds) * (seconds // 1 == 41)).astype(np.float32)))
    said = spoken(*(sentence(f"Sentence {n} of the long evening programme.", 5 * n) for n in range(2160)))
    show(replace(said, waveforms={"1": minute * 180}), "#t=2:45:41")
    press(page, "v")
    height = """(time) => {
      const { canvas, view } = subtitles.timing;
      const x = canvas.width * (time - view.start) / (view.end - view.start);
      const { data } = canvas.getContext("2d").getImageData(x, 0, 2, canvas.height);
      return data.filter((alpha, i) => i % 8 === 7 && alpha + data[i - 4] > 0).length / canvas.height;
    }"""
    heights = [page.evaluate(height, 9941 + offset) for offset in (-0.06, 0.05, 0.95, 1.06)]
    assert heights == pytest.approx([0, 1, 1, 0], abs=0.05)
    assert page.inner_text("#caption").startswith("Sentence 1988")
    assert 0 < page.locator(".cue[aria-selected=true]").bounding_box()["y"] < 720
