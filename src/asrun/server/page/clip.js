// The dialog that cuts a clip.

import { query, request } from "./api.js";
import { dialog, field } from "./dialogs.js";
import { box } from "./dom.js";
import { downloader } from "./downloads.js";

const MOST_QUOTED = 400;

/** @param {number} seconds */
const timeInput = (seconds) => element("input", { value: exactClock(seconds), title: "Such as 1:05.5" });

/** @param {import("./saving_backend.js").SavingBackend} backend @param {EditorControls} editor */
export function askClip(backend, editor) {
  editor.commitTyping();
  const chosen = editor.selection();
  const [from, to, quote] = [timeInput(chosen.start), timeInput(chosen.end), element("blockquote", { dir: "auto" })];
  const soundOnly = element("input", { type: "checkbox" });
  const { status, start } = downloader();
  const span = () => ({ start: parseClock(from.value), end: parseClock(to.value) });
  const form = element(
    "form",
    {},
    element("p", { className: "faint" }, "Select words in the transcript first, or set the times here."),
    quote,
    box("settings", field("From", from), field("To", to)),
    backend.result.media?.has_video && element("label", { className: "check" }, soundOnly, "Sound only"),
    box("choices", element("button", { className: "primary", autofocus: true }, "Download with subtitles")),
  );
  const showWords = () => {
    for (const input of [from, to])
      input.setCustomValidity(parseClock(input.value) >= 0 ? "" : "Give a time such as 1:05.5");
    const said = editor.textIn(span());
    const shown =
      said.length > MOST_QUOTED ? `${said.slice(0, MOST_QUOTED / 2)} … ${said.slice(-MOST_QUOTED / 2)}` : said;
    quote.textContent = shown || "No word is said here.";
  };
  form.oninput = showWords;
  form.onsubmit = (event) => {
    event.preventDefault();
    start(async () => {
      await backend.sent;
      return request("GET", `api/${backend.path}/clip${query({ ...span(), sound_only: soundOnly.checked })}`);
    });
  };
  showWords();
  dialog("Clip", form, status);
}
