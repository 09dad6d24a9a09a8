// The start and end of a sentence or a subtitle: a close-up of the waveform with a handle for each, and a field for each.

/** @type {Edge[]} */
const EDGES = ["start", "end"];

class Timing {
  /** Seconds shown on each side of the span, at least. */
  static MARGIN = 1.5;
  static PIXELS_A_SECOND = 90;

  /** @param {Store} store @param {Player} player @param {TimingRules} rules */
  constructor(store, player, rules) {
    this.store = store;
    this.player = player;
    this.rules = rules;
    this.span = { start: 0, end: 0 };
    /** How far the span may reach. */
    this.room = this.span;
    this.view = this.span;
    this.fields = { start: this.makeField("start", "Start"), end: this.makeField("end", "End") };
    this.handles = { start: this.makeHandle("start", "Start"), end: this.makeHandle("end", "End") };
    this.block = element("div", { className: "block", title: "Drag to move" });
    this.makeDraggable(this.block, (from, seconds) => {
      const shift = clamp(
        this.snapped(from.start + seconds) - from.start,
        this.room.start - from.start,
        this.room.end - from.end,
      );
      this.span = { start: toMilliseconds(from.start + shift), end: toMilliseconds(this.snapped(from.end + shift)) };
      this.show();
    });
    this.canvas = element("canvas", { title: "Click to go there" });
    this.canvas.onclick = (event) =>
      player.seek(this.view.start + event.offsetX * this.secondsAPixel, { quietly: true });
    this.backdrop = element("div", {});
    this.playhead = element("div", { className: "playhead" });
    this.strip = element(
      "div",
      { className: "strip" },
      this.canvas,
      this.backdrop,
      this.block,
      this.handles.start,
      this.handles.end,
      this.playhead,
    );
    this.node = element("div", { className: "timing" }, this.fields.start, this.strip, this.fields.end);
    new ResizeObserver(() => this.frame()).observe(this.strip);
  }

  get secondsAPixel() {
    return lengthOf(this.view) / this.strip.clientWidth;
  }

  get stepsASecond() {
    return this.rules.frameRate?.() ?? 10;
  }

  /** @param {Edge} edge @param {string} label */
  makeField(edge, label) {
    return element("input", {
      ariaLabel: `${label} time`,
      title: `${label}: type a time, or press ↑ or ↓`,
      autocomplete: "off",
      onkeydown: (event) => this.nudge(edge, event),
      onchange: () => this.finish(() => this.readFields()),
    });
  }

  /** @param {Edge} edge @param {string} label */
  makeHandle(edge, label) {
    const handle = element("div", {
      className: `handle ${edge}`,
      role: "slider",
      tabIndex: 0,
      ariaLabel: label,
      title: `Drag the ${edge}, or press ← or →`,
      onkeydown: (event) => this.nudge(edge, event),
    });
    this.makeDraggable(handle, (from, seconds) => {
      const time = from[edge] + seconds;
      const snapPoint = this.rules.snapPoints?.(edge).find((one) => Math.abs(one - time) < 8 * this.secondsAPixel);
      this.set(edge, snapPoint ?? time);
    });
    return handle;
  }

  /** @param {Span} span */
  open({ start, end, channel }) {
    this.span = { start, end };
    this.channel = channel;
  }

  /** @param {Span} room */
  setRoom(room) {
    this.room = room;
    this.frame();
  }

  /** @param {number} time */
  snapped(time) {
    const rate = this.rules.frameRate?.();
    // As in the exports, a frame's time is rounded down: a player would show a later time only on the next frame.
    return rate ? Math.floor((1000 * Math.round(time * rate)) / rate + 1e-6) / 1000 : time;
  }

  /** @param {Edge} edge @param {number} time */
  set(edge, time) {
    const { span, room } = this;
    const [least, most] =
      edge === "start"
        ? [room.start, this.snapped(span.end - SHORTEST_SENTENCE)]
        : [this.snapped(span.start + SHORTEST_SENTENCE), room.end];
    if (least <= most) this.span = { ...span, [edge]: toMilliseconds(clamp(this.snapped(time), least, most)) };
    this.show();
  }

  /**
   * Make a change that the user has finished.
   * @param {() => void} [change]
   */
  finish(change) {
    change?.();
    this.frame();
    this.rules.finished?.();
  }

  /** Take what was typed in the fields. What is not a time is put back. */
  readFields() {
    const edge = EDGES.find(
      (one) => this.fields[one].value !== exactClock(this.span[one]) && parseClock(this.fields[one].value) >= 0,
    );
    if (edge) {
      // A time beyond the other edge takes that edge along, so that the two can be typed in either order.
      const [time, length] = [
        clamp(parseClock(this.fields[edge].value), this.room.start, this.room.end),
        lengthOf(this.span),
      ];
      if (edge === "start" && time >= this.span.end) this.set("end", time + length);
      if (edge === "end" && time <= this.span.start) this.set("start", time - length);
      this.set(edge, time);
    }
    this.show();
  }

  /** @param {Edge} edge @param {KeyboardEvent} event */
  nudge(edge, event) {
    const sideways = targetOf(event).matches("input") ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const direction = sideways ?? { ArrowDown: -1, ArrowUp: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    this.readFields();
    const step = event.shiftKey ? 1 : 1 / this.stepsASecond;
    this.finish(() => this.set(edge, this.span[edge] + direction * step));
  }

  /** @param {HTMLElement} node @param {(from: Span, seconds: number) => void} moved */
  makeDraggable(node, moved) {
    node.onpointerdown = (down) => {
      this.readFields();
      const [from, scale] = [this.span, this.secondsAPixel];
      node.setPointerCapture(down.pointerId);
      node.onpointermove = (event) => moved(from, Math.round(100 * (event.clientX - down.clientX) * scale) / 100);
    };
    node.onlostpointercapture = () => {
      node.onpointermove = null;
      this.finish();
    };
  }

  play() {
    this.readFields();
    this.player.seek(this.span.start, { play: true, until: this.span.end, quietly: true });
  }

  /** Keep the span in the close-up, and draw the sound, the shot changes and the neighbours around it. */
  frame() {
    const {
      span,
      view,
      store: { result },
    } = this;
    const length = Math.max(
      this.strip.clientWidth / Timing.PIXELS_A_SECOND,
      Math.ceil(lengthOf(span) + 2 * Timing.MARGIN),
    );
    const isInView = view.start + 1 <= span.start && span.end <= view.end - 1 && Math.abs(lengthOf(view) - length) < 1;
    if (!isInView) this.view = { start: middle(span) - length / 2, end: middle(span) + length / 2 };
    const waveform = result.waveforms?.[this.channel ?? 1];
    /** @param {string} className @param {{ start: number, end?: number }} where @param {string} [label] */
    const drawn = (className, where, label = "") =>
      this.position(element("div", { className, dir: "auto" }, label), where);
    /** @param {number} time */
    const isShown = (time) => this.view.start <= time && time <= this.view.end;
    const seconds = Array.from({ length: Math.ceil(length) + 1 }, (_, count) => Math.ceil(this.view.start) + count);
    const speech = waveform ? [] : (result.speech ?? []).filter((one) => overlap(one, this.view) > 0);
    drawWaveform(this.canvas, waveform ?? "", this.view);
    this.backdrop.replaceChildren(
      ...speech.map((one) => drawn("speech", one)),
      ...seconds
        .filter((time) => time >= 0 && isShown(time + 0.5) && time % Math.ceil(50 * this.secondsAPixel) === 0)
        .map((start) => drawn("tick", { start }, clock(start))),
      ...this.rules
        .neighbours()
        .map((one) => Object.assign(drawn("neighbour", one, one.label), { onclick: one.choose })),
      ...(result.shots ?? [])
        .filter(isShown)
        .map((start) => Object.assign(drawn("shot", { start }), { title: "Shot change" })),
    );
    this.show();
  }

  /** @param {HTMLElement} node @param {{ start: number, end?: number }} options */
  position(node, { start, end }) {
    /** @param {number} time */
    const percent = (time) => 100 * clamp((time - this.view.start) / lengthOf(this.view), 0, 1);
    node.style.left = `${percent(start)}%`;
    if (end !== undefined) node.style.width = `${percent(end) - percent(start)}%`;
    return node;
  }

  show() {
    this.position(this.block, this.span).textContent = `${lengthOf(this.span).toFixed(1)} s`;
    for (const edge of EDGES) {
      const time = this.span[edge];
      const range = {
        ariaValueMin: this.room.start,
        ariaValueMax: this.room.end,
        ariaValueNow: time,
        ariaValueText: exactClock(time),
      };
      Object.assign(this.position(this.handles[edge], { start: time }), range);
      this.fields[edge].value = exactClock(time);
    }
    this.showPlayhead();
    this.rules.moved?.();
  }

  showPlayhead() {
    const { time } = this.player;
    this.position(this.playhead, { start: time }).hidden = time < this.view.start || time > this.view.end;
  }
}
