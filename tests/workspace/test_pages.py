"""The server's page, with and without a workspace, in Chromium."""

import json
import shutil
import zipfile
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import asrun
from asrun.formats.result import read_result
from asrun.workspace.folder import id_of
from tests.batch.archives import until
from tests.formats.page.conftest import browser as browser
from tests.formats.page.conftest import watched_page
from tests.server.serving import KEY, Scripted, serving
from tests.workspace.driving import begin_typing, correct, downloaded, drop, editor_of, killable_server, press

NEWS = f"#/recording?id={id_of('Radio/news.json')}"
expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser):
    yield from watched_page(browser, "http://127.0.0.1:")


@pytest.fixture
def other_page(browser):
    yield from watched_page(browser, "http://127.0.0.1:")


def sign_in(page, key, name=""):
    page.get_by_label("Key", exact=True).fill(key)
    page.get_by_label("Your name").fill(name)
    press(page, "Sign in")


def test_a_whole_job_outlives_a_closed_tab_and_a_server_that_is_killed_twice(page, capture, tmp_path):
    root, hold = tmp_path / "archive", tmp_path / "hold"
    hold.touch()
    with killable_server(root, hold) as url:
        page.goto(f"{url}/#/add")
        sign_in(page, f"“{KEY}”")
        page.get_by_text("That key is wrong").wait_for()
        sign_in(page, KEY, "Anna")
        page.set_input_files("#files", capture)
        page.get_by_text("Recognising").wait_for()
        page.goto("about:blank")
    hold.unlink()

    port = url.rpartition(":")[2]
    with killable_server(root, hold, port):
        page.goto(url)
        page.locator(".recording", has_text="harbour bridge").click()
        editor = editor_of(page)
        expect(editor.locator("video")).to_be_visible()
        editor.locator(".words span").get_by_text("coast", exact=True).click()
        until(lambda: 12.3 < editor.locator("video").evaluate("(video) => video.currentTime") < 17, 60)
        correct(editor, "harbour", "The bridge is open.")
        expect(page.locator("#saving")).to_have_text("Saved")
    correct(editor, "Rain", "Snow is due.")
    expect(page.locator("#saving")).to_contain_text("Not saved yet")

    with killable_server(root, hold, port):
        expect(page.locator("#saving")).to_have_text("Saved")
        editor.locator("#save").click()
        name, path = downloaded(page, "For most players (SRT)")
        lines = path.read_text(encoding="utf-8").splitlines()
        assert (name, lines[2::4]) == ("capture.srt", ["The bridge is open.", "Snow is due."])
        until(lambda: (root / "capture.srt").read_bytes() == path.read_bytes(), 60)


def test_two_people_never_overwrite_each_other_silently(root, anna, page, other_page):
    for one, name in ((page, "Anna"), (other_page, "Ben")):
        one.goto(anna.url)
        press(one, "Add your name")
        one.keyboard.type(f"{name}\n")
        one.locator(".recording").click()
    hers, his = editor_of(page), editor_of(other_page)
    correct(hers, "expect", "It will take a month.")
    his.get_by_text("month").wait_for()

    begin_typing(his, "Good", "Good night.")
    correct(hers, "Good", "Good morning.")
    with other_page.expect_response(lambda response: "changes" in response.url and response.json()["others"]):
        pass
    other_page.keyboard.press("Enter")
    expect(other_page.get_by_role("dialog")).to_contain_text(
        "Anna changed this in the meantime.It now saysGood morning."
    )
    press(other_page, "Use mine")
    hers.get_by_text("night").wait_for()

    press(page, "History")
    expect(page.locator(".version")).to_contain_text(["Ben", "Good morning", "month", "first opened"])
    press(page, "Restore version 2")
    for editor in (hers, his):
        editor.get_by_text("evening.").wait_for()
    hers.locator("#undo").click()
    page.get_by_text("That could not be undone").wait_for()
    assert anna.sentences()[::2] == ["Good evening.", "It will take a month."]


def test_searching_clipping_undoing_and_deleting(root, anna, page):
    page.goto(f"{anna.url}/#/search")
    page.locator("#phrase:focus").wait_for()
    page.keyboard.type("ferries\n")
    page.locator(".hit").focus()
    page.keyboard.press("Enter")
    editor = editor_of(page)
    expect(editor.locator(".current")).to_have_text("ferries")
    editor.locator("#link").click()
    assert page.url == f"{anna.url}/{NEWS}&t=17"

    first, last = (editor.locator(".words span").get_by_text(word, exact=True) for word in ("North", "expect"))
    first.hover(position={"x": 2, "y": 8})
    page.mouse.down()
    last.hover()
    page.mouse.up()
    press(page, "Clip")
    expect(page.locator("dialog blockquote")).to_have_text("North Quay. We expect")
    start = (field := page.get_by_label("From")).input_value()
    for typed, is_valid in (("soon", False), ("18s", True), (start, True)):
        field.fill(typed)
        assert field.evaluate("input => input.checkValidity()") == is_valid
    with zipfile.ZipFile(downloaded(page, "Download with subtitles")[1]) as clip:
        assert clip.namelist() == ["news.000018-000021.m4a", "news.000018-000021.srt"]

    correct(editor, "Good", "Good morning.")
    until(lambda: read_result(root / "Radio" / "news.json").corrections)
    editor.locator("#undo").click()
    until(lambda: page.wait_for_timeout(50) or not read_result(root / "Radio" / "news.json").corrections)

    page.goto(anna.url)
    page.locator(".recording").click()
    press(page, "Delete")
    page.get_by_text("Nothing here yet").wait_for()
    press(page, "Undo")
    page.locator(".recording").wait_for()


def test_a_dropped_folder_keeps_its_tree(root, anna, page, tones, tmp_path):
    (folder := tmp_path / "March" / "1").mkdir(parents=True)
    for path in (folder / "a.flac", folder.parent / "b.flac", folder / ".DS_Store", folder / "notes.txt"):
        shutil.copy(tones, path)
    page.goto(f"{anna.url}/#/?folder=Radio")
    page.locator(".crumbs").wait_for()
    devtools, data = (
        page.context.new_cdp_session(page),
        {"items": [], "files": [str(folder.parent)], "dragOperationsMask": 1},
    )
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": data})
    expect(page.locator(".job.done .name")).to_have_text(["Radio/March/b.flac", "Radio/March/1/a.flac"])
    expect(page.locator(".job.failed .message")).to_have_text(["notes.txt is not audio or video."])


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_every_view_passes_axe_and_fits(root, start, page, width, scheme):
    def check(view):
        found = Axe().run(page, options={"iframes": False, "resultTypes": ["violations"]}).response["violations"]
        assert not [(view, rule["id"], node["html"]) for rule in found for node in rule["nodes"]]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view

    page.set_viewport_size({"width": width, "height": 760})
    page.emulate_media(color_scheme=scheme)
    (root / ".asrun" / "stations").mkdir(parents=True)
    state = {"name": "<b>One", "state": "listening", "latest": "<img src=x>", "updated": 0}
    (root / ".asrun" / "stations" / "one.json").write_text(json.dumps(state), encoding="utf-8")
    with start(api_key=KEY) as anna:
        page.goto(anna.url)
        page.get_by_role("dialog").wait_for()
        check("signing in")
        sign_in(page, KEY)
        page.locator(".recording").wait_for()
        drop(page, noise_mp3=b"not sound")
        page.get_by_text("is not audio or video").wait_for()
        for view in ("add", "?folder=Radio", "days", "stories", "search?q=the", "stations"):
            page.goto(f"{anna.url}/#/{view}")
            page.locator(f'main[data-at="#/{view}"]').wait_for()
            check(view)
        assert page.locator(".station blockquote").inner_text() == "<img src=x>"
        page.goto(f"{anna.url}/{NEWS}")
        editor_of(page).locator("#save").click()
        for following in ("Clip", "History", "Delete"):
            page.get_by_role("dialog").wait_for()
            check(f"the dialog before {following}")
            page.keyboard.press("Escape")
            press(page, following)
        page.get_by_role("link", name="Bin").click()
        page.get_by_text("Empty the bin").wait_for()
        check("bin")


def test_without_a_workspace_results_stay_in_the_tab_and_downloads_are_corrected(page, stand_ins, tones):
    sound, warnings = tones.read_bytes(), []
    page.set_viewport_size({"width": 740, "height": 360})
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    with serving(asrun.Transcriber()) as url:
        page.goto(url)
        assert page.locator("option[value=ko]:disabled").text_content() == "Korean (its model is not on this server)"
        assert not Axe().run(page).response["violations"]
        drop(page, **{'Zoë\'s "news"_flac': sound})
        editor = editor_of(page)
        assert editor.locator("#transcript").bounding_box()["height"] > 120
        correct(editor, "harbour", "The bridge is open.")

        drop(editor, b_flac=sound, c_flac=sound, notes_txt=b"not sound")
        page.go_back()
        expect(page.locator(".job.done .name")).to_have_text(['Zoë\'s "news".flac', "b.flac", "c.flac"])
        page.get_by_text("is not audio or video").wait_for()
        page.evaluate("location.reload()")
        until(lambda: page.wait_for_timeout(20) or warnings == ["beforeunload"], 30)

        page.get_by_role("link", name="Open: Zoë").click()
        editor_of(page).locator("#save").click()
        assert "The bridge is open." in downloaded(page, "For most players (SRT)")[1].read_text(encoding="utf-8")
        editor.locator("#save").click()
        assert read_result(downloaded(page, "The whole result (JSON)")[1]).media.path == 'Zoë\'s "news".flac'


def test_without_a_workspace_progress_shows_and_cancel_stops_the_work(page):
    held = Scripted(held=True)
    held.networks = SimpleNamespace(has=lambda model: True)
    with serving(held) as url:
        page.goto(url)
        page.select_option("#language", "fr")
        drop(page, **{"<b>a_wav": b"\1\2\3"})
        page.get_by_text("Recognising: 25%").wait_for()
        press(page, "Cancel: <b>a.wav")
        until(lambda: held.jobs[0].ended)
        assert (held.jobs[0].content, held.jobs[0].changes) == (b"\1\2\3", {"language": "fr"})


def test_another_sites_page_cannot_send_a_recording(page):
    scripted = Scripted()
    send = """(url) => {
        const body = new FormData();
        body.append("model", "asrun");
        body.append("file", new File(["sound"], "a.wav"));
        return fetch(url, { method: "POST", mode: "no-cors", body }).then(() => {}, () => {});
    }"""
    with serving(scripted) as url, serving(Scripted()) as other_site:
        page.goto(f"{other_site}/health")
        page.evaluate(send, f"{url}/v1/audio/transcriptions")
        assert not scripted.jobs
        page.goto(f"{url}/health")
        page.evaluate(send, f"{url}/v1/audio/transcriptions")
        assert len(scripted.jobs) == 1
