// The backend of a page on disk: the result is in the page, edits wait in the browser's storage, and Save downloads.

/** @implements {Backend} */
class FileBackend extends EventTarget {
  saveLabel = "Save";

  constructor() {
    super();
    /** @type {ResultFile} */
    this.result = JSON.parse($("result").textContent);
    /** @type {Layout[]} */
    this.layouts = JSON.parse($("layouts").textContent);
    const path = this.result.media?.path?.split("/").map(encodeURIComponent).join("/");
    this.mediaUrl = path ? new URL(`./${path}`, new URL(settings.result, location.href)).href : undefined;
    this.savedIds = new Set(this.result.corrections?.map(({ id }) => id));
    this.written = Date.parse(document.lastModified);
    this.storage = new EditStorage(this.result);
    this.storage.attempt(() => this.storage.convertEarlierEdits(this.result));
    /** @type {Edit[]} Those of every page of this recording, saved ones too. */
    this.stored = [];
    /** @type {Edit[]} */
    this.edits = [];
    this.load();
    this.markSaved();
    addEventListener("storage", (event) => {
      if (event.key !== this.storage.key) return;
      this.load();
      this.dispatchEvent(new Event("change"));
    });
  }

  get status() {
    return this.edits.length ? `${counted(this.edits.length, "edit")} in this browser` : "";
  }

  get isSafeToClose() {
    return this.storage.works;
  }

  /** @param {Edit} edit */
  isSaved(edit) {
    return edit.records.every(({ id }) => this.savedIds.has(id));
  }

  /** An edit that reached a result stays out of every newer page, even if the result drops it. An older page still needs it. */
  markSaved() {
    const arrived = this.stored.filter((edit) => !edit.savedAt && this.isSaved(edit));
    for (const edit of arrived) edit.savedAt = this.written;
    if (arrived.length) this.storage.write(this.stored);
  }

  load() {
    const shown = new Set(this.edits.map(idOf));
    this.stored = this.storage.read() ?? this.stored;
    this.edits = this.stored.filter(
      (edit) => !this.isSaved(edit) && (shown.has(idOf(edit)) || !(edit.savedAt <= this.written)),
    );
  }

  /** @param {Edit} edit */
  add(edit) {
    // Another tab's edit may be stored before its event arrives here.
    this.load();
    this.stored = [...this.stored, edit];
    this.edits = [...this.edits, edit];
    this.storage.write(this.stored);
  }

  /** @param {Edit} edit */
  remove(edit) {
    this.stored = (this.storage.read() ?? this.stored).filter((other) => idOf(other) !== idOf(edit));
    this.storage.write(this.stored);
    this.load();
  }

  /** @param {() => object} corrected */
  save(corrected) {
    const file = new Blob([laidOut(corrected()), "\n"], { type: "application/json" });
    const path = typedPath(settings.result);
    downloadAs(file, path.split("/").at(-1));
    const command = `asrun export ${shellQuoted(path)}`;
    $("replace-path").textContent = path;
    $("export-command").textContent = command;
    $("copy-command").textContent = "Copy the command";
    $("copy-command").onclick = async () => {
      $("copy-command").textContent = await copy(command, "Copied", "Select it to copy it");
    };
    $("saved-dialog").showModal();
  }
}

/** @returns {Backend} */
const openBackend = () => new FileBackend();

/**
 * A location as the user would type it: whole when the page was opened from disk.
 * @param {string} reference
 */
function typedPath(reference) {
  const url = new URL(reference, location.href);
  if (url.protocol !== "file:") return decodeURIComponent(reference);
  const path = decodeURIComponent(url.pathname).replace(/(?<=[^:])\/$/, "");
  return url.host ? `//${url.host}${path}` : path.replace(/^\/(?=[a-z]:)/i, "");
}

/**
 * JSON with each word or span on one line, as asrun writes it.
 * @param {any} value @param {string} [newline] @returns {string}
 */
function laidOut(value, newline = "\n") {
  const inner = `${newline}  `;
  if (Array.isArray(value) && value.length) {
    return `[${inner}${value.map((item) => laidOut(item, inner)).join(`,${inner}`)}${newline}]`;
  }
  if (value?.constructor !== Object) return JSON.stringify(value);
  const entries = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}: ${laidOut(item, inner)}`);
  const isFlat = "start" in value && !("words" in value);
  return isFlat ? `{${entries.join(", ")}}` : `{${inner}${entries.join(`,${inner}`)}${newline}}`;
}
