// The subtitle view: the cue over the picture, the editor of the chosen cue, and the list of them all.

class SubtitleView {
  /** @param {Store} store @param {Player} player */
  constructor(store, player) {
    this.store = store;
    this.player = player;
    /** @type {Cue[]} */
    this.cues = [];
    /** @type {Map<string, HTMLElement>} The list's rows, by all that each shows. */
    this.rows = new Map();
    /** The place of the chosen cue. */
    this.place = 0;
    /** @type {Fault[][]} */
    this.faults = [];
    this.box = $("cue-text");
    /** @type {Timing} */
    this.timing = new Timing(store, player, {
      neighbours: () => this.neighbours(),
      frameRate: () =>
        this.layout?.limits.on_frames || store.result.media?.has_video ? this.layout?.limits.frame_rate : undefined,
      snapPoints: (edge) => this.snapPoints(edge),
      moved: () => this.preview(),
      finished: () => this.commit(),
    });
    $("cue-timing").append(this.timing.node);
    this.box.oninput = () => this.preview();
    this.box.onfocus = () => player.until ?? player.pause();
    this.box.onchange = () => this.commit();
    this.box.onkeydown = (event) => this.typed(event);
    $("layout").onchange = () => this.redraw();
    $("channel").onchange = () => this.redraw();
    $("cues").onclick = (event) => {
      const row = targetOf(event).closest(".cue");
      if (row) this.goTo([...$("cues").children].indexOf(row));
    };
    $("cues").ondblclick = () => this.box.focus();
  }

  get isShown() {
    return !$("subtitles").hidden;
  }

  /** The chosen programme in the chosen layout. */
  get layout() {
    const programmes = this.store.backend.layouts[Number($("layout").value)]?.programmes;
    return programmes?.[Number($("channel").value)];
  }

  /** The seconds between two cues that follow each other closely. */
  get gap() {
    return this.layout.limits.gap / 1000;
  }

  /** @returns {Cue | undefined} */
  get cue() {
    return this.cues[this.place];
  }

  /** The chosen cue as the editor now has it. */
  get edited() {
    const text = linesOf(this.box.value).join("\n");
    const isChanged = text !== linesOf(this.cue.text).join("\n") || !hasTimesOf(this.timing.span, this.cue);
    return isChanged ? { ...this.cue, ...this.timing.span, text, draft: false, outdated: false } : this.cue;
  }

  redraw() {
    this.commit();
    this.draw();
  }

  /** Catch up with the store. What is being typed stays. */
  draw() {
    if (!this.isShown) return;
    const { store } = this;
    const { layouts } = store.backend;
    offerChoices(
      $("layout"),
      layouts.map(({ label }) => label),
    );
    offerChoices(
      $("channel"),
      layouts[0].programmes.map(({ channel }) => `Channel ${channel}`),
    );
    const [old, typed] = [this.cue, this.cue && this.edited];
    this.cues = currentCues(store, this.layout);
    this.faults = this.cues.map((cue, place) => this.faultsAt(place, cue));
    const count = this.faults.filter((faults) => faults.length).length;
    $("fault").textContent = count ? `${count.toLocaleString("en")} with faults` : "No faults";
    $("fault").disabled = !count;
    $("previous-fault").disabled = !count;
    $("cue-editor").hidden = !this.cues.length;
    $("cue-timing").hidden = !this.cues.length;
    $("no-cues").hidden = this.cues.length > 0;
    this.drawList();
    const same = old
      ? this.cues.findIndex(({ anchor }) => anchor.start <= old.anchor.start && old.anchor.start < anchor.end)
      : -1;
    this.choose(same < 0 ? this.placeAt(old?.start ?? this.player.time) : same);
    if (typed !== old && same >= 0) this.box.value = typed.text;
    this.preview();
  }

  /** @param {number} place @param {Cue} cue */
  faultsAt(place, cue) {
    const next = this.cues.slice(place + 1, place + 9).find(({ text }) => text);
    return faultsOf(cue, next, this.layout);
  }

  /** @param {number} time */
  placeAt(time) {
    return Math.max(
      lastAtMost(this.cues, time + 0.005, ({ start }) => start),
      0,
    );
  }

  /** Touch only the rows that changed. */
  drawList() {
    const old = this.rows;
    this.rows = new Map(
      this.cues.map((cue, place) => {
        const key = JSON.stringify([cue.start, cue.end, cue.anchor, cue.text, cue.own, cue.draft, this.faults[place]]);
        return [key, old.get(key) ?? cueRow(cue, this.faults[place])];
      }),
    );
    placeChildren($("cues"), [...this.rows.values()]);
  }

  /**
   * Open the cue at `place` in the editor.
   * @param {number} place
   */
  choose(place) {
    this.place = place;
    const { cue, gap } = this;
    if (!cue) return;
    const row = /** @type {HTMLElement} */ ($("cues").children[place]);
    if (this.chosenRow) Object.assign(this.chosenRow, { ariaSelected: "false", id: "" });
    this.chosenRow = Object.assign(row, { ariaSelected: "true", id: `cue-${place}` });
    $("cues").setAttribute("aria-activedescendant", row.id);
    revealIn($("cues"), row);
    if (this.box.value !== cue.text) this.box.value = cue.text;
    this.box.lang = cue.words[0]?.sentence.language ?? this.store.result.language ?? "";
    $("cue-number").textContent = `${place + 1} of ${this.cues.length} · ${this.layout.limits.name}`;
    $("cue-said").textContent = textOf(cue.words);
    $("cue-join").disabled = !this.cues[place + 1];
    // An edge pushes its neighbour's back, as far as the shortest time that a cue can have.
    const [previous, next] = [this.cues[place - 1], this.cues[place + 1]];
    const start = previous ? (previous.draft ? previous.end : previous.start + SHORTEST_SENTENCE) + gap : 0;
    const end = next ? (next.draft ? next.start : next.end - SHORTEST_SENTENCE) - gap : this.store.result.duration;
    this.timing.open(cue);
    this.timing.setRoom({
      start: Math.min(this.timing.snapped(start), cue.start),
      end: Math.max(this.timing.snapped(end), cue.end),
    });
  }

  /**
   * The times that a dragged edge snaps to: the shot changes, and its neighbour's edge.
   * @param {Edge} edge
   */
  snapPoints(edge) {
    const shots = this.store.result.shots ?? [];
    const [previous, next] = [this.cues[this.place - 1], this.cues[this.place + 1]];
    return edge === "start"
      ? [...shots, previous?.end + this.gap]
      : [...shots, next?.start].map((time) => time - this.gap);
  }

  neighbours() {
    return this.cues.flatMap((cue, place) =>
      place !== this.place && overlap(cue, this.timing.view) > 0
        ? [{ ...cue, label: cue.text, choose: () => this.goTo(place) }]
        : [],
    );
  }

  /** Show the reading speed, line lengths and faults of what the editor holds. */
  preview() {
    if (!this.cue || !this.isShown) return;
    const cue = this.edited;
    const { most_width: width, most_speed: speed } = cue;
    /** @param {number} value @param {number} limit @param {string} label */
    const meter = (value, limit, label) =>
      element("span", { className: value > limit && !cue.draft ? "over" : "" }, label);
    $("line-lengths").replaceChildren(
      ...this.box.value.split("\n").map((line) => {
        const length = widthOf(line.trim(), cue);
        return meter(length, width, `${length}/${width}`);
      }),
    );
    $("cue-speed").replaceChildren(meter(speedOf(cue), speed + 0.05, `${speedOf(cue).toFixed(1)}/${speed} CPS`));
    const faults = this.faultsAt(this.place, cue).map(({ detail }) => element("li", { className: "over" }, detail));
    const state = cue.draft
      ? "The words have changed. The export will lay them out."
      : cue.text
        ? "Keeps every rule"
        : "Not shown";
    $("cue-faults").replaceChildren(...(faults.length ? faults : [element("li", {}, state)]));
    $("cue-source").hidden =
      !cue.words.length || folded(cue.text).replaceAll(" ", "") === folded(textOf(cue.words)).replaceAll(" ", "");
    this.box.rows = Math.max(this.box.value.split("\n").length, 2);
    this.showOverPicture();
  }

  showOverPicture() {
    const { time } = this.player;
    const cue = [this.edited, this.cues[this.placeAt(time)]].find(
      ({ start, end }) => start <= time + 0.005 && time <= end,
    );
    const text = cue?.text ?? "";
    if ($("caption").textContent !== text) $("caption").textContent = text;
    $("caption").style.color = cue?.colour ?? "white";
    $("caption").parentElement.dir = cue?.direction ?? "auto";
  }

  /** Choose the cue that is playing, unless the user is busy with the chosen one. */
  follow({ jumped = false } = {}) {
    if (!this.isShown || !this.cue) return;
    const isBusy = $("subtitles").querySelector(":is(textarea, input):focus, .strip :active");
    const isFree = this.player.playing && this.player.until === undefined && !isBusy;
    if ((jumped || isFree) && this.placeAt(this.player.time) !== this.place) {
      this.commit();
      this.choose(this.placeAt(this.player.time));
    }
    this.timing.showPlayhead();
    this.showOverPicture();
  }

  /** @param {number} place */
  goTo(place) {
    this.commit();
    if (!this.cues[place]) return;
    this.choose(place);
    this.player.seek(this.cue.start, { quietly: true });
  }

  /** @param {number} step */
  goToFault(step) {
    this.commit();
    const place = nextWhere(this.faults, this.place, step, (faults) => faults.length > 0);
    if (place < 0) return;
    this.player.pause();
    this.goTo(place);
    $("announcer").textContent = this.faults[place].map(({ detail }) => detail).join(". ");
  }

  /** @param {KeyboardEvent} event */
  typed(event) {
    if (event.isComposing || event.shiftKey || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") this.choose(this.place);
    else if (event.ctrlKey || event.metaKey) return this.timing.play();
    else if (event.altKey) this.split();
    else this.commit();
    focusView();
  }

  /** Record what the editor holds, and move the edges of the neighbours that it has pushed. */
  commit() {
    if (!this.cue || !this.isShown) return;
    this.timing.readFields();
    if (this.edited === this.cue) return;
    const { edited, gap } = this;
    const [previous, next] = [this.cues[this.place - 1], this.cues[this.place + 1]];
    const [until, from] = [edited.start - gap, edited.end + gap].map((time) => this.timing.snapped(time));
    const records = [cueRecord(edited, edited.text, edited)];
    if (edited.start < this.cue.start && previous?.end > until + 0.002 && !previous.draft) {
      records.push(cueRecord(previous, previous.text, { start: previous.start, end: until }));
    }
    if (edited.end > this.cue.end && next?.start < from - 0.002 && !next.draft) {
      records.push(cueRecord(next, next.text, { start: from, end: next.end }));
    }
    this.record(records);
  }

  /** @param {Correction[]} records */
  record(records) {
    // What was typed is in the records now, and must not be put back over them.
    this.cues[this.place] = this.edited;
    this.store.apply(records);
  }

  /** Part the cue at the caret or, if that is at an end, at its first line break. */
  split() {
    if (!this.cue) return;
    const { value, selectionStart } = this.box;
    const isInside = value.slice(0, selectionStart).trim() && value.slice(selectionStart).trim();
    const at = isInside ? selectionStart : Math.max(value.indexOf("\n"), 0);
    const records = cueSplitRecords(this.edited, [value.slice(0, at), value.slice(at)], this.gap, (time) =>
      this.timing.snapped(time),
    );
    if (records.length) this.record(records);
    else notify(at ? "This subtitle is too brief to split." : "Put the caret where the second subtitle should start.");
  }

  join() {
    const next = this.cues[this.place + 1];
    if (next) this.record([cueJoinRecord(this.edited, next)]);
  }

  /**
   * Put the start or the end at the playhead.
   * @param {Edge} edge
   */
  mark(edge) {
    if (this.cue) this.timing.finish(() => this.timing.set(edge, this.player.time));
  }

  /** Put the transcript's words back in the editor. */
  restore() {
    this.box.value = textOf(this.cue.words);
    this.commit();
  }
}

/** @param {Cue} cue @param {Fault[]} faults */
function cueRow(cue, faults) {
  const className = ["cue", cue.own && "edited", cue.draft && "draft", faults.length && "faulty"]
    .filter(Boolean)
    .join(" ");
  const tags = cue.draft ? ["Laid out at export"] : cue.text ? faults.map(({ label }) => label) : ["Not shown"];
  return element(
    "div",
    { className, role: "option", ariaSelected: "false" },
    element("time", {}, `${exactClock(cue.start)}\n${exactClock(cue.end)}`),
    element("p", { dir: cue.direction ?? "auto" }, cue.text || element("s", {}, textOf(cue.words))),
    element("span", { className: "speed", title: "Characters a second" }, cue.text ? speedOf(cue).toFixed(1) : ""),
    element("span", { className: "tags" }, ...tags.map((tag) => element("span", {}, tag))),
  );
}

/**
 * Fill a menu and keep its choice. It is shown only if there is a choice to make.
 * @param {HTMLSelectElement} select @param {string[]} labels
 */
function offerChoices(select, labels) {
  const chosen = Number(select.value);
  select.replaceChildren(...labels.map((label, number) => new Option(label, String(number), false, number === chosen)));
  select.hidden = labels.length < 2;
}
