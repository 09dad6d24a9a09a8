// The result as it looks with the backend's edits applied. They are replayed after an undo, or a change from elsewhere.

class Store extends EventTarget {
  /** @param {Backend} backend */
  constructor(backend) {
    super();
    this.backend = backend;
    /** @type {Edit[]} */
    this.undone = [];
    /** @type {Map<string, number>} */
    this.hues = new Map();
    this.replay();
    backend.addEventListener("change", () => this.replay());
  }

  replay() {
    const { result, edits } = this.backend;
    if (result !== this.file) {
      /** @type {ResultFile} */
      this.file = result;
      this.original = withSentences(result);
      for (const speaker of talkTimes(this.original).keys()) this.hue(speaker);
    }
    const known = new Set(result.corrections?.map(({ id }) => id));
    this.editCount = edits.length;
    this.show(
      withRecords(
        this.original,
        edits.flatMap(({ records }) => records).filter(({ id }) => !known.has(id)),
      ),
    );
  }

  /**
   * Make one edit, which is one step of Undo.
   * @param {Correction[]} records
   */
  apply(records) {
    if (!records.length) return;
    this.undone = [];
    this.add({ records });
  }

  /** @param {Edit} edit */
  add(edit) {
    this.backend.add(edit);
    this.editCount++;
    if (this.backend.edits.length !== this.editCount) return this.replay();
    const { result, records } = withRecords(this.result, edit.records);
    this.show({ result, records: [...this.records, ...records] });
  }

  undo() {
    const edit = this.backend.edits.at(-1);
    if (!edit) return;
    this.undone.push(edit);
    this.backend.remove(edit);
    this.replay();
  }

  redo() {
    if (this.undone.length) this.add(this.undone.pop());
  }

  save() {
    this.backend.save(() => savedDocument(this.result, this.records));
  }

  /**
   * `records` are those that the backend's result lacks.
   * @param {{ result: Result, records: Correction[] }} options
   */
  show({ result, records }) {
    this.records = records;
    for (const { was, name } of this.records) {
      if (name && !this.hues.has(name)) this.hues.set(name, this.hue(was));
    }
    this.result = result;
    this.segments = result.segments ?? [];
    this.talk = talkTimes(result);
    for (const speaker of this.talk.keys()) this.hue(speaker);
    /** Every word in reading order, with the place of its sentence and its place there. */
    this.words = this.segments.flatMap((segment, index) =>
      segment.words.map((word, place) => ({ word, index, place })),
    );
    this.unsure = unsureTurns(result);
    const wordless = [...(result.untranscribed ?? []), ...(result.unrecognised ?? [])];
    this.wordless = wordless.flatMap((span) => stillWordless(span, this.segments)).sort(byStart);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Steps of the golden angle keep any number of speakers apart.
   * @param {string} speaker
   */
  hue(speaker) {
    if (!this.hues.has(speaker)) this.hues.set(speaker, Math.round(262 + 137.5 * this.hues.size) % 360);
    return this.hues.get(speaker);
  }

  /** @param {string} speaker @param {string} [lightness] */
  colour(speaker, lightness = "var(--voice-lightness)") {
    return `oklch(${lightness} 0.13 ${this.hue(speaker)})`;
  }
}
