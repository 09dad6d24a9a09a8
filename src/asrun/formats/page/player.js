// The recording, and the position in it. The position still moves when there is nothing to play.

class Player extends EventTarget {
  constructor({ media = {}, duration }) {
    super();
    Object.assign(this, { media, duration, time: 0, element: $("media"), origin: 0, playable: false });
    this.element.hidden = !media.has_video;
    this.element.onloadedmetadata = () => this.loaded();
    this.element.onerror = () => this.failed();
    this.element.onplay = () => this.follow();
    this.element.onpause = this.element.ontimeupdate = () => this.tick();
    this.element.onclick = () => this.toggle();
    $("speed").onchange = () => (this.element.playbackRate = this.element.defaultPlaybackRate = $("speed").value);
    $("choose").onclick = () => $("chooser").click();
    $("chooser").onchange = () => $("chooser").files[0] && this.open($("chooser").files[0]);
    addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.open(event.dataTransfer.files[0]);
    });
    if (media.path) {
      const path = media.path.split("/").map(encodeURIComponent).join("/");
      this.element.src = new URL(`./${path}`, new URL(settings.result, location));
    } else {
      this.advise("This result does not say where its recording is. Choose the file, or drop it on this page.");
    }
  }

  get playing() {
    return this.playable && !this.element.paused;
  }

  advise(advice) {
    $("media-advice").textContent = advice;
    $("media-trouble").hidden = !advice;
  }

  async open(file) {
    const frames = /\.mp3$/i.test(file.name) ? await mp3Index(file) : [];
    Object.assign(this, { file, frames: frames.length ? frames : null, origin: 0, playable: false });
    if (this.frames) this.cutAt(this.time);
    else this.source(file);
  }

  source(blob) {
    URL.revokeObjectURL(this.element.src);
    this.element.src = URL.createObjectURL(blob);
  }

  /** Give the browser the MP3 from a little before a moment, since a frame leans on those before it. */
  cutAt(time) {
    const frame = this.frames[Math.max(lastAtMost(this.frames, time - 0.05, (one) => one.time), 0)];
    this.origin = frame.time;
    this.source(this.file.slice(frame.offset, this.file.size, "audio/mpeg"));
  }

  loaded() {
    this.playable = true;
    this.element.hidden = !this.element.videoWidth;
    if (!this.frames && this.time) this.element.currentTime = this.time;
    const length = this.frames?.at(-1).time ?? this.element.duration;
    const isOtherLength = Number.isFinite(length) && Math.abs(length - this.duration) > 2;
    if (!this.file && /\.mp3$/i.test(this.media.path) && (this.media.variable_bitrate || isOtherLength)) {
      this.advise(
        `Browsers jump to the wrong place in an MP3 of variable bit rate. Choose ${this.media.path} here, ` +
          "or drop it on this page, and jumps will be exact.",
      );
    } else if (this.file && isOtherLength) {
      this.advise(`${this.file.name} lasts ${clock(length)} and the transcript ${clock(this.duration)}. Is it the right file?`);
    } else {
      this.advise("");
    }
    this.changed();
  }

  failed() {
    this.playable = false;
    this.element.hidden = true;
    const name = this.file?.name ?? this.media.path;
    const cause = this.file
      ? `This browser cannot play ${name}.`
      : `${name} is missing, or this browser cannot play it. If it has moved, choose it here or drop it on this page.`;
    const copy = this.media.has_video ? "MP4" : "M4A or WAV";
    this.advise(`${cause} For a format such as MXF or MPEG-TS, convert a copy to ${copy} and choose that. You can still read and correct.`);
    this.changed();
  }

  /** Playing stops by itself at `until`. `quietly` leaves the transcript where it is. */
  seek(time, { play = this.playing, until, quietly = false } = {}) {
    this.time = Math.min(Math.max(time, 0), this.duration);
    this.until = until;
    if (this.frames) this.cutAt(this.time);
    else if (this.playable) this.element.currentTime = this.time;
    if (play) this.play();
    this.changed(quietly ? "time" : "jump");
  }

  play() {
    // A refusal is either another jump cutting in, or a failure that `failed` reports.
    if (this.playable) this.element.play().catch(() => {});
  }

  pause() {
    this.until = undefined;
    this.element.pause();
  }

  toggle() {
    if (this.playing) this.pause();
    else if (this.element.ended) this.seek(0, { play: true });
    else this.play();
  }

  follow() {
    cancelAnimationFrame(this.frame);
    this.tick();
    if (this.playing) this.frame = requestAnimationFrame(() => this.follow());
  }

  tick() {
    if (this.playing) this.time = Math.max(this.origin + this.element.currentTime, this.frames ? this.time : 0);
    if (this.time >= this.until) this.pause();
    this.changed();
  }

  changed(kind = "time") {
    this.dispatchEvent(new Event(kind));
  }
}
