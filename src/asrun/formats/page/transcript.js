// The transcript: a row for each sentence. A row gets an element for each word only once it nears the screen.

const DOUBTFUL_BELOW = 0.8;
/** @param {Word} word */
const isDoubtful = (word) => word.probability < DOUBTFUL_BELOW;

class Transcript {
  /** @param {Store} store @param {Player} player @param {(index: number) => void} openSpeaker */
  constructor(store, player, openSpeaker) {
    this.store = store;
    this.player = player;
    this.pane = $("transcript");
    /** The place of the marked word in the store's words. */
    this.current = -1;
    /** @type {Set<Word>} */
    this.hits = new Set();
    this.scrolledAt = -Infinity;
    /** @type {SentenceEditor | null} */
    this.editor = null;
    /** @type {WeakMap<Span, Row>} */
    this.rowOf = new WeakMap();
    this.nearby = new IntersectionObserver(
      (entries) => {
        for (const { isIntersecting, target } of entries) if (isIntersecting) this.wordsIn(/** @type {Row} */ (target));
      },
      { root: this.pane, rootMargin: "600px" },
    );
    /** @param {Event} event */
    const rowAt = (event) => /** @type {Row} */ (targetOf(event).closest(".sentence"));
    /** @param {Event} event */
    const wordAt = (event) => {
      const place = rowAt(event)?.spans?.indexOf(targetOf(event)) ?? -1;
      return place < 0 ? -1 : this.firstWordOf(rowAt(event).index) + place;
    };
    this.pane.onclick = (event) => {
      const [entry, row] = [this.store.words[wordAt(event)], targetOf(event).matches("button.who") && rowAt(event)];
      if (entry || row) this.editor?.commit();
      if (row) openSpeaker(row.index);
      this.clicked = entry?.word;
      if (entry)
        this.goTo(
          this.store.words.findIndex(({ word }) => word === entry.word),
          { play: true },
        );
    };
    // The first click of two may close an editor and move the rows, so the second goes by the word that the first met.
    /** @param {MouseEvent} event */
    const takeClick = (event) => {
      if (event.detail < 2) this.clicked = undefined;
      if (!this.clicked) return;
      event.preventDefault();
      event.stopPropagation();
      if (event.type !== "click" || event.detail !== 2) return;
      this.goTo(
        this.store.words.findIndex(({ word }) => word === this.clicked),
        { play: false },
      );
      this.correct();
    };
    addEventListener("mousedown", takeClick, { capture: true });
    addEventListener("click", takeClick, { capture: true });
    this.adder = element(
      "button",
      { className: "adder", tabIndex: -1, title: "Add a sentence in this gap (A)" },
      "+ Add a sentence",
    );
    this.pane.onpointerover = (event) => event.pointerType === "mouse" && this.offerGap(rowAt(event));
    for (const kind of ["wheel", "touchmove", "pointerdown"]) {
      const note = () => {
        this.scrolledAt = performance.now();
      };
      this.pane.addEventListener(kind, note, { passive: true });
    }
  }

  /** The place of the sentence that holds the current word. */
  get sentence() {
    return this.store.words[this.current]?.index ?? 0;
  }

  /** @param {number} index */
  firstWordOf(index) {
    return lastAtMost(this.store.words, index - 1, (entry) => entry.index) + 1;
  }

  draw() {
    const { segments, result, words } = this.store;
    this.adder.remove();
    /** @type {HTMLElement[]} */
    const nodes = [];
    const [pending, covered] = [this.markers().reverse(), this.editor?.refresh() ?? []];
    const unsure = new Map(this.store.unsure.flatMap((turn) => turn.sentences.map((sentence) => [sentence, turn])));
    this.rows = segments.map((segment, index) => {
      const count = nodes.length;
      while (pending.at(-1)?.time <= middle(segment)) nodes.push(pending.pop().node);
      if (unsure.get(segment)?.sentences[0] === segment) nodes.push(unsureQuestion(this.store, unsure.get(segment)));
      const row = this.rowOf.get(segment) ?? this.makeRow(segment);
      row.classList.toggle("unsure", unsure.has(segment));
      row.index = index;
      if (row.hidden !== covered.includes(segment)) row.hidden = !row.hidden;
      row.classList.toggle("opens", nodes.length > count || !index || segments[index - 1].speaker !== segment.speaker);
      nodes.push(row);
      return row;
    });
    nodes.push(...pending.reverse().map(({ node }) => node));
    if (!words.length)
      nodes.unshift(element("p", {}, ["There are no words in this result.", ...(result.notes ?? [])].join(" ")));
    placeChildren(this.pane, nodes, this.editor?.node);
    this.byTime = words.map((_, place) => place).sort((one, other) => words[one].word.start - words[other].word.start);
    this.current = -1;
    this.follow();
  }

  /** The headings of stories, and the notes of music and of speech without words, in order of time. */
  markers() {
    /** @param {string} className @param {() => unknown} onclick @param {...Content} label */
    const button = (className, onclick, ...label) => element("button", { className, onclick, tabIndex: -1 }, ...label);
    /** @param {TitledKind} of @param {Titled} span @param {...Content} label */
    const controls = (of, span, ...label) => [
      button("bare link", () => this.player.seek(span.start, { play: true }), ...label),
      button("bare hint retitle", () => askForTitle(this.store, of, span), "Retitle"),
    ];
    /** @param {Titled} story */
    const heading = (story) =>
      element(
        "div",
        { className: "stories", dir: "auto" },
        element(
          "h2",
          {},
          ...controls("story", story, story.title || "Untitled story", element("time", {}, clock(story.start))),
        ),
        element(
          "ul",
          { className: "keywords", ariaLabel: "Keywords", hidden: !story.keywords?.length },
          ...(story.keywords ?? []).map((keyword) => element("li", { dir: "auto" }, keyword)),
        ),
      );
    /** @param {Titled} music */
    const note = (music) =>
      element(
        "div",
        { className: "music", dir: "auto" },
        ...controls("music", music, `♪ ${music.title ?? "Music"} · ${clock(music.start)}–${clock(music.end)}`),
      );
    /** @param {Span} span @param {(span: Titled) => HTMLElement} make */
    const marker = (span, make) => {
      if (!this.rowOf.has(span)) this.rowOf.set(span, make(span));
      return { time: span.start, node: this.rowOf.get(span) };
    };
    /** @param {Span} span */
    const gap = (span) =>
      element(
        "div",
        { className: "wordless" },
        button(
          "bare link",
          () => this.player.seek(span.start, { play: true, until: span.end }),
          `Speech without words · ${clock(span.start)}–${clock(span.end)}`,
        ),
        button("bare fill", () => this.add(span.start, span), "Type the words"),
      );
    const { stories = [], music = [] } = this.store.result;
    return [
      ...stories.map((span) => marker(span, heading)),
      ...music.map((span) => marker(span, note)),
      ...this.store.wordless.map((span) => marker(span, gap)),
    ].sort((one, other) => one.time - other.time);
  }

  /** @param {Sentence} segment */
  makeRow(segment) {
    const { speaker, start, words, edited, language = this.store.result.language } = segment;
    const text = element("p", { className: "words", dir: "auto", lang: language ?? "" }, textOf(words));
    const who = element(
      "button",
      { className: "who bare", tabIndex: -1, title: "Rename or change the speaker", hidden: !speaker },
      speaker ?? "",
    );
    /** @type {Row} */
    const row = element(
      "div",
      { className: edited ? "sentence edited" : "sentence" },
      who,
      element("time", {}, clock(start)),
      text,
    );
    row.segment = segment;
    if (segment.unscripted) row.append(element("span", { className: "unscripted" }, "Not in the script"));
    if (speaker) row.style.setProperty("--voice", this.store.colour(speaker));
    this.rowOf.set(segment, row);
    this.nearby.observe(row);
    return row;
  }

  /** @param {Row} row @returns {HTMLElement[]} */
  wordsIn(row) {
    if (row.spans) return row.spans;
    const { words } = row.segment;
    row.spans = words.map((word) => {
      const span = element("span", { className: isDoubtful(word) ? "doubtful" : "" }, word.word.trimStart());
      if (isDoubtful(word)) span.title = `${Math.round(100 * word.probability)}% sure`;
      span.classList.toggle("hit", this.hits.has(word));
      return span;
    });
    const spaced = row.spans.flatMap((span, place) => (/^\s/.test(words[place].word) ? [" ", span] : [span]));
    row.querySelector(".words").replaceChildren(...spaced);
    this.nearby.unobserve(row);
    return row.spans;
  }

  /** @param {Set<Word>} hits */
  markHits(hits) {
    this.hits = hits;
    for (const { spans = [], segment } of this.rows) {
      for (const [place, span] of spans.entries()) span.classList.toggle("hit", hits.has(segment.words[place]));
    }
  }

  /** @param {number} place @param {SeekOptions} [options] */
  goTo(place, options) {
    if (!this.store.words[place]) return;
    this.current = place;
    this.player.seek(this.store.words[place].word.start, options);
  }

  /**
   * Play a word with a second on each side, or else the `span`, and keep the mark on the word meanwhile.
   * @param {number} place @param {Span} [span]
   */
  playWord(place, span) {
    const { word } = this.store.words[place];
    const { start, end } = span ?? { start: word.start - 1, end: word.end + 1 };
    this.goTo(place);
    this.held = true;
    this.player.seek(start, { play: true, until: end, quietly: true });
  }

  /** Mark the word that is being said, and keep it in view unless the reader has scrolled away. */
  follow({ jumped = false } = {}) {
    const { words } = this.store;
    this.editor?.timing.showPlayhead();
    if (!words.length) return;
    const latest =
      this.byTime[
        Math.max(
          lastAtMost(this.byTime, this.player.time + 0.005, (place) => words[place].word.start),
          0,
        )
      ];
    if (jumped || (this.player.playing && this.player.until === undefined)) this.held = false;
    const stays = this.current >= 0 && (this.held || words[this.current].word.start === words[latest].word.start);
    if (!stays) this.current = latest;
    const { index, place } = words[this.current];
    const span = this.wordsIn(this.rows[index])[place];
    if (span === this.marked && !jumped) return;
    this.marked?.classList.remove("current");
    if (this.markedRow !== this.rows[index]) this.markedRow?.classList.remove("now");
    /** @type {HTMLElement} */
    this.marked = span;
    /** @type {Row} */
    this.markedRow = this.rows[index];
    span.classList.add("current");
    this.markedRow.classList.add("now");
    const isReading = performance.now() - this.scrolledAt < (jumped ? 300 : 5000);
    if (!this.editor && !isReading && (jumped || this.player.playing)) revealIn(this.pane, span);
  }

  /** Open the current sentence as plain text, with the current word selected. */
  correct() {
    this.editor?.commit();
    const entry = this.store.words[this.current];
    if (!entry) return;
    this.player.pause();
    this.goTo(this.current);
    this.open(this.store.segments[entry.index], this.rows[entry.index]).focus(entry.place);
  }

  /**
   * Open a new sentence in the first gap from `time`, or in the `wanted` span.
   * @param {number} time @param {Span} [wanted] @param {number} [channel]
   */
  add(time, wanted, channel = this.store.segments[this.sentence]?.channel) {
    this.editor?.commit();
    const sentence = blankSentence(this.store, time, channel, wanted);
    if (!sentence) return notify("There is no gap here. Shorten a sentence first, or type the words into it.");
    this.player.seek(sentence.start, { play: true, until: sentence.end });
    const marker = this.store.wordless.find((span) => overlap(span, sentence) > 0);
    const next = marker
      ? this.rowOf.get(marker).nextSibling
      : this.rows.findLast((row) => row.segment.start < sentence.start)?.nextSibling;
    this.open(sentence, next === undefined ? this.rows[0] : next).focus();
  }

  /** @param {Sentence} sentence @param {Node | null | undefined} nextNode */
  open(sentence, nextNode) {
    this.editor = new SentenceEditor(this.store, this.player, sentence, () => {
      this.editor = null;
      for (const row of this.rows) if (row.hidden) row.hidden = false;
    });
    this.pane.insertBefore(this.editor.node, nextNode ?? null);
    for (const own of this.editor.refresh()) this.rowOf.get(own).hidden = true;
    return this.editor;
  }

  /**
   * Show the button that adds a sentence under a row, if a gap follows it.
   * @param {Row} row
   */
  offerGap(row) {
    if (!row || this.adder.parentNode === row) return;
    const { segment } = row;
    this.adder.onclick = () => this.add(segment.end, undefined, segment.channel);
    if (roomAround(this.store.result, segment, [segment]).end - segment.end >= 2 * SHORTEST_GAP) row.append(this.adder);
    else this.adder.remove();
  }
}
