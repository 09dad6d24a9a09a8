"""Edits on their way through a reload, a new transcription, Save and `asrun export`."""

import json
import os
import random
import zlib
from dataclasses import replace

import pytest

from asrun.core.media import Media
from asrun.core.transcript import Music, Transcript
from asrun.formats.result import read_result, to_document
from tests.formats.page.driving import correct, download, press, published, run_export, sentences, word
from tests.formats.samples import BULLETIN, sentence, spoken

TEXTS = [segment.text for segment in BULLETIN.segments]
KNOWN = replace(BULLETIN, media=Media(path="news.wav", fingerprint="a" * 64))


def rename(page, old, new):
    page.click(f"#contents >> text={old}")
    page.keyboard.type(f"{new}\n")


def set_times(page, start, end):
    page.fill("[aria-label='Start time']", start)
    press(page, "Tab")
    page.fill("[aria-label='End time']", end)
    press(page, "Enter")


@pytest.mark.parametrize("digits", [32, 64])
def test_unsaved_edits_outlive_a_new_transcription(page, show, folder, digits):
    show(replace(BULLETIN, media=Media(path="news.wav", fingerprint="a" * digits)), "#t=31")
    press(page, "m")
    page.keyboard.type("Waltz\n")
    correct(page, "expect", "We expect the works to take four weeks.")
    rename(page, "SPEAKER_01", "Bo")
    again = spoken(
        sentence("Good evening.", 12.04, "SPEAKER_01"),
        sentence("We expect their work to take three weeks said the mayor.", 20.46, "SPEAKER_02"),
        music=(Music(29, 33),),
    )
    show(replace(again, duration=KNOWN.duration, media=KNOWN.media))
    expected = ["Good evening.", "We expect the works to take four weeks.", "said the mayor."]
    assert sentences(page) == expected
    result = published(page, folder)
    assert [(one.speaker, one.text) for one in result.segments] == [
        ("SPEAKER_01", expected[0]),
        *(("Bo", text) for text in expected[1:]),
    ]
    assert result.music[0].title == "Waltz"


def test_an_edit_that_no_longer_fits_is_shown_and_kept(page, show, folder):
    show(KNOWN, "#t=31")
    press(page, "m")
    page.keyboard.type("Waltz\n")
    show(replace(KNOWN, music=KNOWN.music[:1]))
    assert "“Waltz” at 0:29" in page.inner_text("#unapplied-notice")
    result = published(page, folder)
    assert (result.music, [record.title for record in result.corrections]) == (KNOWN.music[:1], ["Waltz"])


def test_an_edit_after_save_outlives_the_export(page, show, folder):
    show(KNOWN)
    correct(page, "expect", "We expect the work to take a month, if all goes well for us.")
    download(page, folder / "news.json")
    correct(page, "expect", "We expect it to take a month.")
    run_export(page)
    page.reload()
    assert (sentences(page), "1 edit " in page.inner_text("#facts")) == (
        [*TEXTS[:2], "We expect it to take a month.", TEXTS[3]],
        True,
    )


def test_a_sentence_added_after_save_takes_no_words_from_its_corrected_neighbour(page, show, folder):
    show(KNOWN)
    correct(page, "expect", "We expect the work to take three or four long wet months.")
    download(page, folder / "news.json")
    press(page, "a")
    page.keyboard.type("Thank you.\n")
    expected = sentences(page)
    run_export(page)
    page.reload()
    assert [one.text for one in published(page, folder).segments] == expected


def test_saved_edits_are_never_replayed(page, show, folder):
    show(KNOWN)
    correct(page, "Good", "Good morning.")
    published(page, folder)
    correct(page, "Good", "Good evening.")
    assert len(published(page, folder).corrections) <= 2
    assert (sentences(page), "edit" in page.inner_text("#facts")) == (TEXTS, False)
    correct(page, "Good", "Good night.")
    published(page, folder)
    show(KNOWN)
    assert sentences(page) == TEXTS


def test_an_older_page_still_shows_what_a_newer_one_has_saved(page, show, folder):
    show(KNOWN)
    older = folder / "older.html"
    older.write_bytes((folder / "news.html").read_bytes())
    os.utime(older, (1e9, 1e9))
    correct(page, "Good", "Good morning.")
    published(page, folder)
    page.goto(older.as_uri())
    assert sentences(page)[0] == "Good morning."


@pytest.mark.parametrize("other", [{"media": Media(fingerprint="b" * 64)}, {"duration": 36}])
def test_wordless_recordings_of_one_name_keep_their_edits_apart(page, show, other):
    silent = Transcript(duration=35, segments=(), music=(Music(0, 30),))
    silent = replace(silent, media=Media(fingerprint="a" * 64 if "media" in other else None))
    show(silent)
    press(page, "m")
    page.keyboard.type("Waltz\n")
    show(replace(silent, **other))
    assert "Waltz" not in page.inner_text("#transcript")
    show(silent)
    assert "Waltz" in page.inner_text("#transcript")


def test_edits_that_version_0_2_left_in_the_browser_are_converted_once(page, show, folder):
    document = to_document(KNOWN)
    identity = [[[one["start"], one["speaker"], one["text"]] for one in document["segments"]], document["turns"]]
    written = json.dumps(identity, ensure_ascii=False, separators=(",", ":")).replace(".0,", ",")
    edits = [
        {"kind": "correct", "index": 0, "text": "Good\nmorning."},
        {"kind": "reassign", "first": 1, "stop": 3, "speaker": "SPEAKER_01"},
        {"kind": "rename", "speaker": "SPEAKER_01", "name": "Bo"},
        {"kind": "correct", "index": 4, "text": ""},
        {"kind": "retitle", "list": "music", "index": 1, "title": "Waltz"},
    ]
    show(KNOWN)
    key = f"asrun:1:news:{zlib.crc32(written.encode()):08x}"
    page.evaluate("([key, edits]) => localStorage.setItem(key, edits)", [key, json.dumps(edits)])
    page.reload()
    page.reload()
    assert "5 edits" in page.inner_text("#facts")
    result = published(page, folder)
    expected = [("Anna Reyes", "Good"), ("Bo", "morning."), ("Bo", TEXTS[1]), ("Bo", TEXTS[2])]
    assert ([(one.speaker, one.text) for one in result.segments], result.music[1].title) == (expected, "Waltz")


def test_added_and_moved_sentences_reach_the_subtitles_at_their_times(page, show, folder):
    show(KNOWN, "#t=21")
    press(page, "a")
    page.keyboard.type("Thank you.")
    set_times(page, "25", "27.5")
    word(page, "Good").dblclick()
    set_times(page, "10", "11")
    result = published(page, folder)
    assert [(one.start, one.end) for one in result.segments[::3]] == [(10, 11), (25, 27.5)]
    assert "00:00:25,000 -->" in (folder / "news.srt").read_text(encoding="utf-8")


class Typist:
    """Makes random edits in the page, and keeps its own list of what each sentence should say and who says it."""

    def __init__(self, page, transcript, seed):
        self.page, self.random, self.count = page, random.Random(seed), 0
        self.expected = [(one.speaker, one.text) for one in transcript.segments]

    def fresh(self, most):
        first, self.count = self.count, self.count + self.random.randint(1, most)
        return [f"{self.random.choice(['né', 'Zü', 'x<', '&'])}{n}q" for n in range(first, self.count)]

    def pick(self):
        index = self.random.randrange(len(self.expected))
        self.page.evaluate("(index) => (player.pause(), transcript.goTo(transcript.firstWordOf(index)))", index)
        return index, *self.expected[index]

    def retype(self):
        index, speaker, text = self.pick()
        words = text.split()
        for _ in range(self.random.randint(1, 3)):
            at = self.random.choice([0, len(words), self.random.randint(0, len(words))])
            typed = self.random.choice([[], ["\n"], self.fresh(6), ["\n", *self.fresh(6)], [*self.fresh(3), "\n"]])
            words[at : at + self.random.choice([0, 0, 1, 3])] = typed
        press(self.page, "Enter")
        self.page.fill("textarea", " ".join(words))
        press(self.page, "Enter")
        lines = [line.strip() for line in " ".join(words).split("\n")]
        self.expected[index : index + 1] = [(speaker, line) for line in lines if line]

    def delete(self):
        del self.expected[self.pick()[0]]
        press(self.page, "Enter", "Control+a", "Delete", "Enter")

    def add(self):
        self.pick()
        press(self.page, "a")
        if self.page.locator(".editor").count():
            text, speaker = " ".join(self.fresh(8)), self.page.input_value(".editor select")
            self.page.fill("textarea", text)
            press(self.page, "Enter")
            self.expected.insert(sentences(self.page).index(text), (speaker, text))

    def move(self):
        self.pick()
        keys = ["ArrowUp", "ArrowDown", "Shift+ArrowUp", "Shift+ArrowDown"]
        press(self.page, "Enter", "Tab", self.random.choice(keys), "Tab", "Tab", self.random.choice(keys), "Enter")

    def reassign(self):
        index, _, text = self.pick()
        self.expected[index] = (name := self.random.choice(["Ann", "Bo", "Cy"]), text)
        press(self.page, "s")
        self.page.fill("#other-name", name)
        press(self.page, "Enter")

    def rename(self):
        old, new = self.pick()[1], self.random.choice(["Ann", "Bo", "Cy", "Di"])
        press(self.page, "s")
        self.page.keyboard.type(f"{new}\n")
        self.expected = [(new if speaker == old else speaker, text) for speaker, text in self.expected]

    def shown(self):
        return list(zip(self.page.locator(".who").all_text_contents(), sentences(self.page), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_no_typed_character_is_lost_and_no_deleted_one_returns(page, show, folder, seed):
    starts = [1, 5, 12, 15.6, 19.4, 27, 31, 40, 43.6, 50, 58, 62]
    text = "This is the {0} sentence, the very {0} one."
    said = spoken(*(sentence(text.format(n), start, ["Ann", "Bo"][n // 3 % 2]) for n, start in enumerate(starts)))
    show(replace(said, media=KNOWN.media, speakers=()))
    typist = Typist(page, said, seed)
    actions = [typist.retype] * 5 + [typist.delete, typist.add, typist.move, typist.reassign, typist.rename]

    def edit(times):
        for _ in range(times):
            typist.random.choice(actions)()
            assert typist.shown() == typist.expected

    for _ in range(3):
        edit(5)
        download(page, folder / "news.json")
        at_save = list(typist.expected)
        edit(3)
        run_export(page)
        result = read_result(folder / "news.json")
        assert [(one.speaker, one.text) for one in result.segments] == at_save
        assert all(one.duration > 0 for one in result.segments)
        subtitles = (folder / "news.srt").read_text(encoding="utf-8")
        assert all((f"{n}q" in subtitles) for n in range(typist.count) if f"{n}q" in str(at_save))
        page.reload()
        assert typist.shown() == typist.expected
