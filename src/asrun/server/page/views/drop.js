// The two views of a server that keeps nothing: dropping files, and one result in the editor.

import { dropZone, uploadList } from "../adding.js";
import { link, request } from "../api.js";
import { box, text } from "../dom.js";
import { askDownload } from "../downloads.js";
import { showEditor } from "../editor.js";
import { heading, section } from "../parts.js";
import { uploads } from "../uploads.js";

// One recording alone opens by itself.
addEventListener("uploaded", () => {
  if (uploads.length === 1 && uploads[0].backend) location.hash = link("recording", { key: uploads[0].key });
});

/** @type {View} */
export const dropView = {
  path: "",
  redraws: "always",
  draw: async () => [
    element("img", { className: "logo", src: "static/logo.svg", alt: "" }),
    heading("asrun", "Who said what and when, which music played, and where each story starts."),
    dropZone("The server keeps nothing, so download what you need before you close this tab."),
    uploads.length && section("In this tab", uploadList()),
  ],
};

/** @type {View} */
export const tabRecordingView = {
  path: "recording",
  async open(place, parameters, signal) {
    const { backend, file } = uploads.find(({ key }) => String(key) === parameters.get("key")) ?? {};
    if (!backend) return location.replace(link(""));
    const back = element("a", { className: "button quiet", href: link("") }, "‹ All recordings");
    const notes = backend.result.notes ?? [];
    place.append(
      element(
        "nav",
        { className: "bar", ariaLabel: "Recording" },
        back,
        box("line", text("faint", "Download before you close this tab")),
      ),
      element("p", { className: "warning" }, notes.join(" ")),
    );
    const editor = await showEditor(place, backend, file.name.replace(/(?<=.)\.[^.]*$/, ""), signal);
    editor.playFile(file);
    /** @param {string} format */
    const fetchFormat = (format) => {
      const corrections = backend.edits.flatMap(({ records }) => records);
      return request("POST", `page/downloads/${format}`, { name: file.name, result: backend.result, corrections });
    };
    backend.addEventListener("save", () => askDownload(fetchFormat), { signal });
  },
};
