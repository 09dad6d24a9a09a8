// Downloading files, and the dialog that offers each format.

import { server } from "./api.js";
import { dialog } from "./dialogs.js";
import { box, button } from "./dom.js";
import { list, section } from "./parts.js";

/** Save a response under the name that it gives, and return its notes. @param {Response} response */
async function saveFile(response) {
  const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
  downloadAs(await response.blob(), name);
  return `Downloaded ${name}. ${decodeURIComponent(response.headers.get("x-asrun-notes") ?? "")}`;
}

/** A line that says how a download is going, and the function that starts one. */
export function downloader() {
  const status = element("p", { className: "outcome", role: "status", dir: "auto" });
  /** @param {() => Promise<Response>} fetchFile */
  async function start(fetchFile) {
    Object.assign(status, { className: "outcome", textContent: "Preparing the file…" });
    try {
      status.textContent = await saveFile(await fetchFile());
    } catch (error) {
      Object.assign(status, { className: "outcome trouble", textContent: /** @type {Error} */ (error).message });
    }
  }
  return { status, start };
}

/** @param {(format: string) => Promise<Response>} fetchFormat */
export function askDownload(fetchFormat) {
  const { status, start } = downloader();
  status.textContent = "Every file holds all the corrections.";
  const groups = Object.entries(server.about.downloads).map(([title, formats]) =>
    section(
      title,
      list(
        "formats",
        Object.entries(formats).map(([format, label]) => button(label, () => start(() => fetchFormat(format)))),
      ),
    ),
  );
  dialog("Download", box("downloads", ...groups), status).className = "wide";
}
