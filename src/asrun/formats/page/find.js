// Finding a phrase, whatever its case, accents and punctuation.

const PLAIN_LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

const folded = (text) =>
  text.normalize("NFKD").toLowerCase()
    .replace(/[\u0300-\u036f]|(?![#%&@])\p{P}/gu, (mark) => (/\p{Pd}/u.test(mark) ? " " : ""))
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/\s+/g, " ");

class Finder {
  constructor(store, transcript, timeline) {
    Object.assign(this, { store, transcript, timeline, hits: [], shown: -1 });
    $("query").oninput = () => this.search();
    $("query").onkeydown = (event) => {
      if (event.key === "Enter" && !event.isComposing) this.step(event.shiftKey ? -1 : 1);
      if (event.key === "Escape") $("transcript").focus();
    };
    $("previous-hit").onclick = () => this.step(-1);
    $("next-hit").onclick = () => this.step(1);
  }

  /** The whole text folded, and where each word starts in it. */
  get index() {
    if (this.indexed?.words !== this.store.words) {
      let [length, afterSpace] = [0, true];
      const starts = [];
      const parts = this.store.words.map(({ word }) => {
        const part = afterSpace ? folded(word.word).trimStart() : folded(word.word);
        starts.push(length);
        length += part.length;
        if (part) afterSpace = part.endsWith(" ");
        return part;
      });
      this.indexed = { words: this.store.words, text: parts.join(""), starts };
    }
    return this.indexed;
  }

  search() {
    const [query, { words }, marked] = [folded($("query").value).trim(), this.store, new Set()];
    [this.hits, this.shown] = [[], -1];
    if (query) {
      const { text, starts } = this.index;
      const wordAt = (offset) => lastAtMost(starts, offset, (start) => start);
      for (let at = text.indexOf(query); at >= 0; at = text.indexOf(query, at + query.length)) {
        const [first, last] = [wordAt(at), wordAt(at + query.length - 1)];
        if (this.hits.at(-1) !== first) this.hits.push(first);
        for (let place = first; place <= last; place++) marked.add(words[place].word);
      }
    }
    this.transcript.markHits(marked);
    this.timeline.marks = this.hits.map((place) => words[place].word.start);
    this.timeline.draw();
    $("found").value = $("query").value.trim() ? counted(this.hits.length, "match", "matches") : "";
    $("previous-hit").disabled = $("next-hit").disabled = !this.hits.length;
  }

  step(direction) {
    if (!this.hits.length) return;
    const before = lastAtMost(this.hits, this.transcript.current - 1, (place) => place);
    const next = this.shown < 0 ? before + Math.max(direction, 0) : this.shown + direction;
    this.shown = (next + this.hits.length) % this.hits.length;
    $("found").value = `${this.shown + 1} of ${this.hits.length}`;
    this.transcript.goTo(this.hits[this.shown]);
  }
}
