// The editor's backend in a workspace. Edits are sent in order as they are made, and sent again until they arrive.

import { ApiError, editorLink, get, pause, send } from "./api.js";
import { TabBackend } from "./tab_backend.js";

/** @typedef {{ edit: Edit, isUndo: boolean, seen: number }} Change */

const RETRY_SECONDS = 1;

/** Those with changes still to send. They go on after their editor is closed. @type {Set<SavingBackend>} */
const unfinished = new Set();

/**
 * It fires "refused", with the change and the error as `detail`, and "save" for the Download button.
 * @implements {Backend}
 */
export class SavingBackend extends TabBackend {
  /** The bar above the editor shows it, since to change this would redraw the whole transcript. */
  status = "";
  /** @type {Change[]} */
  outbox = [];
  isOffline = false;
  /** Whether `result` holds an edit that has been undone. */
  isOutdated = false;
  changeCount = 0;
  /** Resolves once the outbox is empty. */
  sent = Promise.resolve();

  /** Open a recording, once any edits that this tab made to it have arrived. @param {string} id */
  static async open(id) {
    await Promise.all([...unfinished].filter((other) => other.id === id).map((other) => other.sent));
    return new SavingBackend(id, await get(`recordings/${encodeURIComponent(id)}`));
  }

  /** @param {string} id @param {Opened} opened */
  constructor(id, opened) {
    super(opened);
    this.id = id;
    this.path = `recordings/${encodeURIComponent(id)}`;
    this.opened = opened;
  }

  /** Whether some edit is only laid over the result, so that the subtitles are not yet Python's own. */
  get hasOverlay() {
    return this.edits.some((edit) => !this.holds(edit));
  }

  /** @param {Edit} edit */
  holds(edit) {
    return Boolean(this.result.corrections?.some(({ id }) => id === idOf(edit)));
  }

  /** @param {Edit} edit */
  add(edit) {
    super.add(edit);
    this.queue(edit, false);
  }

  /** @param {Edit} edit */
  remove(edit) {
    super.remove(edit);
    this.isOutdated ||= this.holds(edit);
    this.queue(edit, true);
  }

  /** @param {number} time */
  linkTo(time) {
    return new URL(editorLink(this.id, time), location.href).href;
  }

  /**
   * Show the server's latest version, unless something changes here meanwhile. Returns whether it did.
   * @param {() => boolean} isBusy
   */
  async refresh(isBusy = () => false) {
    const count = this.changeCount;
    if (this.outbox.length || isBusy()) return false;
    const opened = await get(this.path);
    if (count !== this.changeCount || isBusy()) return false;
    Object.assign(this, { opened, result: opened.result, layouts: opened.layouts, isOutdated: false });
    // One that the result lacks was taken out by a restore.
    this.edits = this.edits.filter((edit) => this.holds(edit));
    this.dispatchEvent(new Event("change"));
    return true;
  }

  /** @param {Edit} edit @param {boolean} isUndo */
  queue(edit, isUndo) {
    this.changeCount++;
    if (this.outbox.push({ edit, isUndo, seen: this.opened.version }) === 1) this.sent = this.sendAll();
    this.dispatchEvent(new Event("progress"));
  }

  async sendAll() {
    unfinished.add(this);
    while (this.outbox.length) {
      const [change] = this.outbox;
      const error = await this.sendOne(change).catch((failure) => failure);
      this.isOffline = error instanceof ApiError && error.isTransient;
      if (!this.isOffline) this.outbox.shift();
      if (error instanceof Error && !this.isOffline) {
        super.remove(change.edit);
        this.isOutdated = true;
        this.dispatchEvent(new CustomEvent("refused", { detail: { change, error } }));
      }
      this.dispatchEvent(new Event("progress"));
      if (this.isOffline) await pause(RETRY_SECONDS);
    }
    unfinished.delete(this);
  }

  /** @param {Change} change */
  sendOne({ edit, isUndo, seen }) {
    if (isUndo) return send("DELETE", `${this.path}/edits/${encodeURIComponent(idOf(edit))}`);
    return send("POST", `${this.path}/edits`, { records: edit.records, seen });
  }
}

addEventListener("beforeunload", (event) => unfinished.size && event.preventDefault());
