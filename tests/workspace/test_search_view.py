"""Searching the workspace by sound, by meaning and for several phrases, in Chromium."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import asrun
from asrun.search import by_meaning
from tests.search.archives import stored_bytes, write
from tests.search.test_by_meaning import WordCounts
from tests.workspace.test_pages import browser as browser
from tests.workspace.test_pages import page as page


@pytest.fixture
def root(root):
    shutil.copy(root / "Radio/news.json", root / "Radio/repeat.json")
    return root


def test_each_way_of_matching(anna, page, monkeypatch):
    monkeypatch.setattr(by_meaning, "embedder", lambda *settings: WordCounts())
    monkeypatch.setattr("asrun.server.routes.search._INDEXING_SECONDS", 0)

    def ask(way, phrase):
        page.goto(f"{anna.url}/#/search")
        page.get_by_text("Find any moment").wait_for()
        page.locator("#phrase").fill(phrase)
        page.get_by_label("How to match").select_option(label=way)

    marks = page.locator(".hit mark")
    page.goto(f"{anna.url}/#/search?q=feries")
    page.get_by_role("link", name="ferries").click()
    expect(marks).to_have_text(["ferries"] * 2)
    ask("Sounds like", "Zoorick")
    expect(marks).to_have_text(["Zürich"] * 2)
    ask("Any of: a, b, c", "café, bridge")
    expect(marks).to_have_text(["bridge", "café"] * 2)
    ask("About", "the bridge will close for repairs")
    page.get_by_text("Every recording has now been read").wait_for()
    expect(marks).to_have_count(1)
    assert Axe().run(page).violations_count == 0
    page.get_by_role("button", name="Update the hits").click()
    expect(marks).to_contain_text(["harbour bridge"] * 2)


def test_nothing_is_read_or_offered_from_outside_the_workspace(root, start, tmp_path):
    (tmp_path / "private").mkdir()
    write(tmp_path / "private", "secret", "The informant spoke.")
    (root / "link").symlink_to(tmp_path / "private")
    with start() as anna:
        assert anna.get("search", q="informant")["count"] == 0
        assert b"informant" not in stored_bytes(root)
        assert asrun.search("informant", root)  # The command follows links, and shares the index.
        assert anna.get("search", q="informent")["near_spellings"] == []
        assert anna.get("search", q="feries")["near_spellings"] == ["ferries"]


def test_an_empty_workspace_has_no_hits(root, start):
    shutil.rmtree(root / "Radio")
    with start() as anna:
        assert anna.get("search", q="harbour")["count"] == 0


def test_without_the_model_it_names_the_remedy(start, tmp_path):
    with start(asrun.Transcriber(model_dir=tmp_path / "none")) as anna:
        assert "asrun models fetch minilm" in anna.refusal("GET", "search?q=jobs&by=meaning")[1]
