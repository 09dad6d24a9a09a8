// The dialogs for a recording's history, and for an edit that met someone else's.

import { get, query, send } from "./api.js";
import { ask, dialog, toast } from "./dialogs.js";
import { box, button, text } from "./dom.js";
import { list } from "./parts.js";
import { moment } from "./wording.js";

/** @typedef {import("./saving_backend.js").SavingBackend} SavingBackend */

/** @param {Correction} record */
function described({ kind, start, text: words, speaker, was, name, of, title }) {
  if (kind === "name") return `Renamed ${was} to ${name}`;
  if (kind === "speaker") return `Gave the words at ${clock(start)} to ${speaker}`;
  if (kind === "title")
    return title ? `Called the ${of} at ${clock(start)} “${title}”` : `Cleared the title at ${clock(start)}`;
  if (!words) return `${kind === "cue" ? "Hid the subtitle" : "Deleted the sentence"} at ${clock(start)}`;
  return `${kind === "cue" ? "Subtitle" : "Wrote"} at ${clock(start)}: “${words}”`;
}

/** @param {Version} version */
function summary({ kind, record, count, restores }) {
  if (kind === "opened") return "As it was first opened";
  if (kind === "outside") return "Changed by another program";
  if (kind === "restore") return `Restored version ${restores}`;
  return `${kind === "undo" ? "Undid this: " : ""}${described(record)}${count > 1 ? `, and ${count - 1} more` : ""}`;
}

/** @param {SavingBackend} backend @param {EditorControls} editor */
export async function showHistory(backend, editor) {
  editor.commitTyping();
  await backend.sent;
  /** @type {{ version: number, versions: Version[], has_more: boolean }} */
  let page = await get(`${backend.path}/history`);
  const [latest, trouble] = [page.version, element("p", { className: "trouble", role: "alert" })];

  /** @param {number} number */
  async function restore(number) {
    try {
      await send("POST", `${backend.path}/history/${number}/restore${query({ seen: latest })}`);
      await backend.refresh();
      made.close();
      toast(`Restored version ${number}. The later ones are still in the history.`);
    } catch (error) {
      trouble.textContent = /** @type {Error} */ (error).message;
    }
  }

  /** @param {Version} version */
  const row = (version) =>
    box(
      "version",
      box(
        "about",
        text("", summary(version)),
        text("faint", listed(`Version ${version.number}`, moment(version.at), version.who)),
      ),
      version.number === latest
        ? text("tag", "Current")
        : button("Restore", () => restore(version.number), { ariaLabel: `Restore version ${version.number}` }),
    );
  const rows = list("versions", page.versions.map(row));
  const older = button("Show older versions", async () => {
    page = await get(`${backend.path}/history`, { before: page.versions.at(-1).number });
    rows.append(...list("", page.versions.map(row)).children);
    older.hidden = !page.has_more;
  });
  older.hidden = !page.has_more;
  const made = dialog("History", trouble, rows, older);
  made.className = "wide";
}

/**
 * Show what stands beside an edit that the server refused, and send it again if the user still wants it.
 * @param {SavingBackend} backend @param {EditorControls} editor
 * @param {import("./saving_backend.js").Change} change @param {import("./api.js").ApiError} error
 */
export async function resolveRefusal(backend, editor, { edit, isUndo }, error) {
  await backend.sent;
  if (!(await backend.refresh().catch(() => false))) backend.dispatchEvent(new Event("change"));
  if (isUndo) return toast(`That could not be undone. ${error.message} History can still restore an earlier version.`);
  const [record, isConflict] = [edit.records[0], error.status === 409];
  /** @param {string} label @param {string} words */
  const quoted = (label, words) => box("quoted", text("faint", label), element("blockquote", { dir: "auto" }, words));
  const isText = isConflict && record.kind === "text";
  const content = [
    element("p", {}, error.message),
    isText && quoted("It now says", editor.textIn(record) || "Nothing"),
    isText ? quoted("You wrote", record.text || "Nothing") : quoted("Your edit", described(record)),
  ];
  const [title, yes, no] = isConflict
    ? ["Two edits in one place", "Use mine", "Keep theirs"]
    : ["Not saved", "Try again", "Give it up"];
  if (!(await ask(title, content, yes, no))) return;
  backend.add(edit);
  backend.dispatchEvent(new Event("change"));
}
