// One recording of the workspace, in the editor.

import { get, link, pause, request, send } from "../api.js";
import { askClip } from "../clip.js";
import { attempt, toast } from "../dialogs.js";
import { box, button, text } from "../dom.js";
import { askDownload } from "../downloads.js";
import { showEditor } from "../editor.js";
import { resolveRefusal, showHistory } from "../history.js";
import { SavingBackend } from "../saving_backend.js";
import { sentence } from "../wording.js";

const POLL_SECONDS = 2;

/** The list from which the editor was opened. */
let cameFrom = link("");
addEventListener("hashchange", ({ oldURL }) => {
  const { hash } = new URL(oldURL);
  if (!hash.startsWith(`${link("recording")}?`)) cameFrom = hash || link("");
});

/**
 * Play the best form of the recording that is ready, until the best of all is.
 * @param {SavingBackend} backend @param {EditorControls} editor @param {HTMLElement} notice @param {AbortSignal} signal
 */
async function play(backend, editor, notice, signal) {
  let playing = null;
  editor.advise("");
  while (!signal.aborted) {
    const answer = await get(`${backend.path}/playback`).catch((error) =>
      error.isTransient ? null : { fault: error.message },
    );
    if (signal.aborted) return;
    const { ready, making, done, fault } = answer ?? {};
    if (ready && ready !== playing) editor.playUrl(`api/${backend.path}/media/${ready}`);
    playing = ready ?? playing;
    notice.textContent = making
      ? `Preparing the ${making === "video" ? "picture" : making}: ${Math.floor(100 * done)}%`
      : "";
    if (fault) editor.advise(`${ready ? "The picture cannot be shown" : "This cannot be played"}. ${sentence(fault)}`);
    if (answer && !making) return;
    await pause(0.5);
  }
}

/**
 * Show other people's edits, though never while something is being typed: that edit must meet theirs on the server.
 * @param {SavingBackend} backend @param {EditorControls} editor @param {HTMLElement} notes @param {AbortSignal} signal
 */
async function follow(backend, editor, notes, signal) {
  const isBusy = () => signal.aborted || editor.isBusy();
  while (!signal.aborted) {
    try {
      /** @type {{ others: string[], notes: string[] }} */
      const changes = await get(`${backend.path}/changes`, { seen: backend.opened.version });
      const noted = changes.notes.map(sentence).join(" ");
      if (notes.textContent !== noted) notes.textContent = noted;
      const isWanted = changes.others.length || backend.isOutdated || (editor.showsSubtitles() && backend.hasOverlay);
      const names = changes.others.filter(Boolean);
      if (isWanted && (await backend.refresh(isBusy)) && names.length)
        toast(`Edited just now by ${names.join(" and ")}.`);
    } catch (error) {
      const failure = /** @type {import("../api.js").ApiError} */ (error);
      if (!failure.isTransient) notes.textContent = failure.message;
    }
    await pause(POLL_SECONDS);
  }
}

/** @param {SavingBackend} backend @param {EditorControls} editor */
async function remove(backend, editor) {
  editor.commitTyping();
  await backend.sent;
  const { item } = await send("DELETE", backend.path);
  location.hash = cameFrom;
  const restore = () => send("POST", `bin/${item}/restore`).then(() => toast("Restored."));
  toast(`“${backend.opened.name}” is in the bin.`, button("Undo", attempt(restore)));
}

/** @type {View} */
export const recordingView = {
  path: "recording",
  async open(place, parameters, signal) {
    const [saving, notice] = [element("span", { id: "saving", role: "status" }, "Opening…"), text("faint")];
    const [actions, notes] = [box("choices"), element("p", { className: "warning", role: "status" })];
    const back = element("a", { className: "button quiet", href: cameFrom }, "‹ Back");
    place.append(
      element("nav", { className: "bar", ariaLabel: "Recording" }, back, box("line", saving, notice), actions),
      notes,
    );
    const backend = await SavingBackend.open(parameters.get("id") ?? "");
    if (signal.aborted) return;
    const editor = await showEditor(place, backend, backend.opened.name, signal);
    if (parameters.has("t")) editor.seek(Number(parameters.get("t")) || 0);

    const showSaving = () => {
      const waiting = backend.isOffline ? "Not saved yet. Trying again…" : "Saving…";
      saving.textContent = backend.outbox.length ? waiting : "Saved";
      saving.className = backend.isOffline ? "trouble" : "";
    };
    showSaving();
    backend.addEventListener("progress", () => {
      showSaving();
      if (backend.isOutdated && !signal.aborted) backend.refresh(editor.isBusy).catch(() => {}); // `follow` tries again.
    });
    backend.addEventListener("refused", (event) => {
      const { change, error } = /** @type {CustomEvent} */ (event).detail;
      resolveRefusal(backend, editor, change, error);
    });
    backend.addEventListener("save", () =>
      askDownload((format) => backend.sent.then(() => request("GET", `api/${backend.path}/downloads/${format}`))),
    );
    actions.append(
      button("Clip", () => askClip(backend, editor), { className: "quiet" }),
      button(
        "History",
        attempt(() => showHistory(backend, editor)),
        { className: "quiet" },
      ),
      button(
        "Delete",
        attempt(() => remove(backend, editor)),
        { className: "quiet" },
      ),
    );
    play(backend, editor, notice, signal);
    follow(backend, editor, notes, signal);
  },
};
