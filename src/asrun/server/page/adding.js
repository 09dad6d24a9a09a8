// The place to drop files, and the rows of uploads and jobs.

import { link, server } from "./api.js";
import { field } from "./dialogs.js";
import { box, button, icon, text } from "./dom.js";
import { ICONS, list } from "./parts.js";
import { add, cancel, choices, forget, isActive, retry, uploads } from "./uploads.js";
import { sentence, size } from "./wording.js";

const MOST_LISTED = 100;
const STATES = { waiting: "Waiting", running: "Starting", done: "Ready", failed: "Failed", cancelled: "Cancelled" };

/** @param {string} label @param {boolean} isFolder */
function chooser(label, isFolder) {
  const input = element("input", {
    type: "file",
    id: isFolder ? "folder" : "files",
    multiple: true,
    hidden: true,
    webkitdirectory: isFolder,
  });
  input.onchange = () => {
    add([...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
    input.value = "";
  };
  return box(
    "chooser",
    button(label, () => input.click(), { className: isFolder ? "" : "primary" }),
    input,
  );
}

/** @param {string} promise What becomes of the files. */
export function dropZone(promise) {
  const { languages, most_megabytes, workspace } = server.about;
  const options = languages.map(({ code, name, stored }) =>
    element("option", { value: code, disabled: !stored }, stored ? name : `${name} (its model is not on this server)`),
  );
  const language = element("select", { id: "language" }, new Option("Detect automatically", ""), ...options);
  const folder = element("input", { value: choices.folder, placeholder: "The top folder", dir: "auto" });
  language.value = choices.language;
  language.onchange = () => Object.assign(choices, { language: language.value });
  folder.oninput = () => Object.assign(choices, { folder: folder.value.trim() });
  return box(
    "drop-zone",
    icon(ICONS.upload),
    element("h2", {}, "Drop recordings or folders here"),
    element("p", { className: "faint" }, `Audio or video, up to ${size(most_megabytes * 1e6)} each. ${promise}`),
    box("choices", chooser("Choose files", false), chooser("Choose a folder", true)),
    box("settings", field("Language", language), workspace && field("Put them in", folder)),
  );
}

/**
 * @param {string} key @param {{ name: string, state: JobState, step?: Step, message?: string, who?: string }} job
 * @param {...Content} actions
 */
export function jobRow(key, { name, state, step, message, who }, ...actions) {
  const current = state === "running" ? step : undefined;
  const share = current?.total ? current.done / current.total : undefined;
  const doing = current
    ? `${current.task}${share === undefined ? "" : `: ${Math.floor(100 * share)}%`}`
    : STATES[state];
  const bar = state === "running" && element("progress", { ariaLabel: name, ...(share >= 0 && { value: share }) });
  const row = box(
    `job ${state}`,
    element("span", { className: "dot" }),
    box(
      "about",
      text("name", name),
      text("faint", listed(doing, who && `added by ${who}`)),
      message && text("message", sentence(message)),
      bar,
    ),
    box("choices", ...actions),
  );
  row.dataset.key = key;
  return row;
}

/** A button that says to a screen reader which row it is in. @param {string} label @param {string} name @param {() => unknown} action */
export const rowButton = (label, name, action) => button(label, action, { ariaLabel: `${label}: ${name}` });

/** @param {string} name @param {string} href */
export const openButton = (name, href) =>
  element("a", { className: "button", href, ariaLabel: `Open: ${name}` }, "Open");

export function uploadList() {
  const shown = [
    ...uploads.filter(({ backend }) => backend),
    ...uploads.filter(({ backend }) => !backend).slice(0, MOST_LISTED),
  ];
  const rows = shown.map((upload) => {
    const { key, path: name, backend } = upload;
    const hasStopped = !isActive(upload) && !backend;
    return jobRow(
      `upload ${key}`,
      { ...upload, name },
      backend && openButton(name, link("recording", { key })),
      isActive(upload) && rowButton("Cancel", name, () => cancel(upload)),
      hasStopped && rowButton("Try again", name, () => retry(upload)),
      hasStopped && rowButton("Remove", name, () => forget(upload)),
    );
  });
  const more = uploads.length - shown.length;
  return list("card", [...rows, ...(more ? [box("job faint", `And ${counted(more, "more file")}`)] : [])]);
}
