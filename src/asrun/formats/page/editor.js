// The editor of one sentence, or of a new one. It is anchored in time, so it stays open while the rest of the page changes.

class SentenceEditor {
  /**
   * `sentence` has no words if it is new. `closed` is called when the editor goes.
   * @param {Store} store @param {Player} player @param {Sentence} sentence @param {() => unknown} closed
   */
  constructor(store, player, sentence, closed) {
    this.store = store;
    this.player = player;
    this.sentence = sentence;
    this.closed = closed;
    this.isNew = !sentence.words.length;
    /** @type {Sentence[]} */
    this.own = [];
    this.box = element("textarea", {
      value: textOf(sentence.words),
      rows: 1,
      dir: "auto",
      lang: sentence.language ?? store.result.language ?? "",
      ariaLabel: "The sentence's text",
      placeholder: this.isNew ? "Type what is said here" : "",
    });
    this.box.oninput = () => fitHeight(this.box);
    /** @type {Timing} */
    this.timing = new Timing(store, player, { neighbours: () => this.neighbours() });
    this.timing.open(sentence);
    this.choice = element("select", { className: "who", ariaLabel: "Speaker", hidden: !store.talk.size });
    this.who = this.isNew ? this.choice : element("span", { className: "who" });
    this.conflict = element("p", { className: "conflict", role: "alert", hidden: true });
    const buttons = element(
      "div",
      { className: "field" },
      element("button", { className: "primary", onclick: () => this.commit() }, this.isNew ? "Add" : "Keep"),
      element("button", { onclick: () => this.close() }, "Cancel"),
      element(
        "button",
        {
          onclick: () => {
            this.timing.play();
            this.box.focus();
          },
        },
        "Play again",
      ),
      element("span", { className: "hint" }, "Enter keeps · Esc cancels · Shift+Enter splits"),
    );
    this.node = element("div", { className: "editor" }, this.who, this.box, this.conflict, this.timing.node, buttons);
    this.node.onkeydown = (event) => {
      const pressesButton = event.key === "Enter" && targetOf(event).matches("button, select");
      if (event.isComposing || event.shiftKey || pressesButton || !["Enter", "Escape"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Escape") this.close();
      else if (event.ctrlKey || event.metaKey) this.timing.play();
      else this.commit();
    };
  }

  /** Catch up with the store, and return the sentences whose rows the editor stands in for. */
  refresh() {
    const { store, sentence } = this;
    this.own = sentencesAt(store.segments, sentence);
    this.timing.setRoom(roomAround(store.result, sentence, this.own));
    const now = this.own.map((one) => textOf(one.words)).join(" ");
    this.conflict.hidden = now === textOf(sentence.words);
    this.conflict.textContent = now ? `This has been changed elsewhere to: ${now}` : "This has been deleted elsewhere.";
    const speaker = this.isNew ? this.choice.value || sentence.speaker : (this.own[0] ?? sentence).speaker;
    if (this.isNew)
      this.who.replaceChildren(
        ...[...store.talk.keys()].map((name) => new Option(name, name, false, name === speaker)),
      );
    else this.who.textContent = speaker ?? "";
    if (speaker) this.node.style.setProperty("--voice", store.colour(speaker));
    return this.own;
  }

  /**
   * Take the keyboard, with the word at `place` selected.
   * @param {number} [place]
   */
  focus(place) {
    const { words } = this.sentence;
    fitHeight(this.box);
    this.box.focus({ preventScroll: true });
    this.node.scrollIntoView({ block: "nearest" });
    const end = textOf(words.slice(0, place + 1)).length;
    if (words[place]) this.box.setSelectionRange(end - words[place].word.trim().length, end);
  }

  neighbours() {
    const others = this.store.segments.filter((one) => sameChannel(one, this.sentence) && !this.own.includes(one));
    return others
      .filter((one) => overlap(one, this.timing.view) > 0)
      .map((one) => ({ ...one, label: textOf(one.words) }));
  }

  close() {
    const hadFocus = this.node.contains(document.activeElement);
    this.node.remove();
    this.closed();
    if (hadFocus) focusView();
  }

  commit() {
    this.timing.readFields();
    const records = this.records();
    this.close();
    this.store.apply(records);
  }

  records() {
    const {
      sentence,
      own,
      timing: { span },
    } = this;
    const isMoved = !hasTimesOf(span, sentence);
    if (!isMoved && this.box.value.trim() === textOf(sentence.words)) return [];
    if (!own.length) {
      const speaker = (this.isNew && this.choice.value) || sentence.speaker;
      return additionRecords(linesOf(this.box.value), span, { ...sentence, speaker });
    }
    const whole =
      own.length === 1 ? own[0] : { ...own[0], end: own.at(-1).end, words: own.flatMap((one) => one.words) };
    return correctionRecords(this.store.result, whole, this.box.value, isMoved ? span : undefined);
  }
}

/**
 * A new sentence without words, in the first gap that ends after `time`, or that lies in `wanted`. Undefined if there
 * is none.
 * @param {Store} store @param {number} time @param {number} channel @param {Span} [wanted]
 * @returns {Sentence | undefined}
 */
function blankSentence(store, time, channel, wanted) {
  const sentences = store.segments.filter((one) => sameChannel(one, { channel })).sort(byStart);
  let start = 0;
  /** @type {Sentence | undefined} */
  let previous;
  /** @type {Sentence} */
  const ending = { start: store.result.duration, end: Infinity, words: [] };
  for (const next of [...sentences, ending]) {
    const gap = { start, end: next.start };
    if (gap.end > time && lengthOf(gap) >= SHORTEST_GAP) {
      const speech = wanted ?? store.wordless.find((one) => one.end > time && overlap(one, gap) >= SHORTEST_GAP);
      // In a long gap, start from where the user is.
      const from = lengthOf(gap) > 8 ? clamp(time, gap.start, gap.end - 4) : gap.start;
      const span = speech ?? { start: from, end: lengthOf(gap) > 8 ? from + 4 : gap.end };
      if (overlap(span, gap) < SHORTEST_SENTENCE) return undefined;
      const talking = longest(store.result.turns ?? [], (turn) => overlap(turn, span));
      const [first, last] = [Math.max(span.start, gap.start), Math.min(span.end, gap.end)].map(toMilliseconds);
      return { start: first, end: last, channel, speaker: (talking ?? previous ?? next).speaker, words: [] };
    }
    [start, previous] = [Math.max(start, next.end), next];
  }
  return undefined;
}
