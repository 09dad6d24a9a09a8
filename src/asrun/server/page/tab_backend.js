// The editor's backend on a server that keeps nothing: the result and its edits are in this tab alone.

/** @implements {Backend} */
export class TabBackend extends EventTarget {
  saveLabel = "Download";
  status = "Only in this tab";
  /** The page itself warns before it is closed. */
  isSafeToClose = true;
  /** @type {string} */
  mediaUrl = undefined;
  /** @type {Edit[]} */
  edits = [];

  /** @param {{ result: ResultFile, layouts: Layout[] }} opened */
  constructor({ result, layouts }) {
    super();
    this.result = result;
    this.layouts = layouts;
  }

  /** @param {Edit} edit */
  add(edit) {
    this.edits = [...this.edits, edit];
  }

  /** @param {Edit} edit */
  remove(edit) {
    this.edits = this.edits.filter((other) => other !== edit);
  }

  save() {
    this.dispatchEvent(new Event("save"));
  }
}
