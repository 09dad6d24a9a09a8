"""The editor on another backend than the file's, as a server would give it."""

from asrun.formats.page.assemble import assemble
from asrun.formats.result import to_json
from tests.formats.page.driving import correct, press, sentences
from tests.formats.samples import BULLETIN

IN_MEMORY = """
const openBackend = () => Object.assign(new EventTarget(), {
  result: JSON.parse($("result").textContent), layouts: [], edits: [], mediaUrl: "news.wav",
  status: "Saved", isSafeToClose: true, saveLabel: "Download",
  add(edit) { this.edits.push(edit); },
  remove(edit) { this.edits = this.edits.filter((other) => other !== edit); },
  save(corrected) { this.saved = corrected(); },
});
"""


def test_the_editor_loads_and_saves_only_through_its_backend(page, folder):
    (folder / "news.html").write_bytes(assemble(to_json(BULLETIN), "news", result_url="none", backend=IN_MEMORY))
    page.goto((folder / "news.html").as_uri())
    page.wait_for_selector("#play:enabled")
    correct(page, "Good", "Good morning.")
    correct(page, "expect", "Undone.")
    press(page, "Control+z")
    page.click("text=Download")
    assert [record["text"] for record in page.evaluate("backend.saved.corrections")] == ["Good morning."]
    assert (page.evaluate("localStorage.length"), page.is_hidden("#show-subtitles")) == (0, True)

    # A newer result that holds the edit, and someone else's too.
    page.evaluate("""() => {
      backend.saved.segments[3].text = "Changed elsewhere.";
      backend.result = backend.saved;
      backend.dispatchEvent(new Event("change"));
    }""")
    assert (sentences(page)[::3], page.evaluate("store.records")) == (["Good morning.", "Changed elsewhere."], [])
