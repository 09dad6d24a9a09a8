// The parts, wired to each other, to the buttons and to the keys.

const backend = openBackend();
const store = new Store(backend);
const player = new Player(store.result, backend.mediaUrl);
const timeline = new Timeline(store, player);
const transcript = new Transcript(store, player, openSpeaker);
const subtitles = new SubtitleView(store, player);
const finder = new Finder(store, transcript, timeline);

/** @param {number} index */
function openSpeaker(index) {
  if (store.segments[index]) askAboutSpeaker(store, store.segments[index].speaker, index);
}

/** Keep what is being typed. */
function commitTyping() {
  transcript.editor?.commit();
  subtitles.commit();
}

function focusView() {
  $(subtitles.isShown ? "cues" : "transcript").focus({ preventScroll: true });
}

/**
 * On a narrow screen, the contents are a view of their own.
 * @param {"transcript" | "subtitles" | "contents"} view
 */
function showView(view) {
  if (document.body.dataset.view === view || $(`show-${view}`).hidden) return;
  commitTyping();
  document.body.dataset.view = view;
  for (const button of $("views").children) button.ariaPressed = String(button.id === `show-${view}`);
  $("subtitles").hidden = view !== "subtitles";
  $(subtitles.isShown ? "screen" : "deck").prepend($("media"));
  subtitles.draw();
  showPosition(new Event("jump"));
  focusView();
}

function showResult() {
  const { result, words, talk, unsure } = store;
  const doubts = words.filter(({ word }) => isDoubtful(word)).length;
  const aired = result.media?.start_time?.slice(0, 16).replace("T", " ");
  $("facts").textContent = listed(
    aired,
    clock(result.duration),
    talk.size && counted(talk.size, "speaker"),
    counted(words.length, "word"),
    backend.status,
  );
  const unapplied = store.records
    .filter((record) => record.unapplied)
    .map(({ kind, start, title, name }) => {
      const typed = title ?? name;
      return `the ${kind} ${typed ? `“${typed}” ` : ""}at ${clock(start)}`;
    });
  $("unapplied-notice").hidden = !unapplied.length;
  $("unapplied-notice").firstElementChild.textContent =
    `What you corrected is not in this transcription: ${unapplied.join(", ")}. Save keeps the record.`;
  $("doubt").textContent = `${doubts.toLocaleString("en")} doubtful`;
  $("doubt").disabled = !doubts;
  $("unsure").textContent = `${unsure.length.toLocaleString("en")} unsure`;
  $("unsure").hidden = !unsure.length;
  $("undo").disabled = !backend.edits.length;
  $("redo").disabled = !store.undone.length;
  $("add").disabled = !result.segments;
  $("edit").disabled = !words.length;
  $("speaker").disabled = !words.length;
  $("show-subtitles").hidden = !backend.layouts.length;
  transcript.draw();
  subtitles.draw();
  listContents(store, player);
  finder.search();
}

/** @param {Event} [event] */
function showPosition(event) {
  const [label, jumped] = [player.playing ? "Pause" : "Play", event?.type === "jump"];
  if ($("play").textContent !== label) $("play").textContent = label;
  $("play").disabled = !player.playable;
  timeline.move();
  transcript.follow({ jumped });
  subtitles.follow({ jumped });
}

/** @param {number} place @param {() => string} announced */
function moveTo(place, announced) {
  transcript.goTo(place);
  if (store.words[place]) $("announcer").textContent = announced();
}

/** @param {number} step */
const byWord = (step) => moveTo(transcript.current + step, () => store.words[transcript.current].word.word);

/** @param {number} step */
function bySentence(step) {
  const place =
    step > 0 ? transcript.firstWordOf(transcript.sentence + 1) : transcript.firstWordOf(transcript.sentence) - 1;
  const entry = store.words[place];
  if (entry) moveTo(place - entry.place, () => textOf(store.segments[entry.index].words));
}

/**
 * Play the next doubtful word, and stop on it, so that Enter corrects it.
 * @param {number} step
 */
function playDoubtful(step) {
  const place = nextWhere(store.words, transcript.current, step, ({ word }) => isDoubtful(word));
  if (place >= 0) transcript.playWord(place);
}

/** The unsure turn that holds the current word. */
const currentUnsureTurn = () =>
  store.unsure.find(({ sentences }) => sentences.includes(store.segments[transcript.sentence]));

/**
 * Play the next unsure turn, and stay on it, so that a key can answer for it.
 * @param {number} step
 */
function playUnsure(step) {
  const openings = new Map(store.unsure.map((turn) => [turn.sentences[0], turn]));
  const index = nextWhere(store.segments, transcript.sentence, step, (sentence) => openings.has(sentence));
  const turn = openings.get(store.segments[index]);
  if (!turn) return;
  transcript.playWord(transcript.firstWordOf(index), extentOf(turn.sentences));
  $("announcer").textContent = `Is this ${turn.speaker}?`;
}

/**
 * Answer 0 confirms the current unsure turn, and the others give it to a candidate.
 * @param {number} answer
 */
function answerUnsure(answer) {
  const turn = currentUnsureTurn();
  const speaker = turn && [turn.speaker, ...candidatesFor(store.result, turn)][answer];
  if (speaker) assignTurn(store, turn, speaker);
}

/** @param {TitledKind} of */
function retitleLatest(of) {
  const spans = store.result[TITLED[of]] ?? [];
  askForTitle(store, of, spans[lastAtMost(spans, player.time, (one) => one.start)]);
}

/** Go to the address's `#t=`. As in a media fragment, it may open with "npt:" and name an end. */
function followLink() {
  const [start, end] = (new URLSearchParams(location.hash.slice(1)).get("t") ?? "")
    .replace(/^npt:/, "")
    .split(",")
    .map(parseClock);
  if (start >= 0) player.seek(start, { until: end > start ? end : undefined });
}

async function copyLink() {
  const time = toMilliseconds(player.time);
  top.history.replaceState(null, "", backend.linkTo?.(time) ?? `#t=${time}`);
  notify(
    await copy(
      top.location.href,
      `Copied a link to ${clock(player.time)}`,
      `The address bar now holds a link to ${clock(player.time)}`,
    ),
  );
}

/** @param {() => unknown} action */
const afterCommit = (action) => () => {
  commitTyping();
  action();
};

/** @satisfies {Record<string, () => unknown>} */
const BUTTONS = {
  play: () => player.toggle(),
  back: () => player.seek(player.time - 5),
  forward: () => player.seek(player.time + 5),
  doubt: afterCommit(() => playDoubtful(1)),
  unsure: afterCommit(() => playUnsure(1)),
  edit: () => transcript.correct(),
  speaker: afterCommit(() => openSpeaker(transcript.sentence)),
  add: () => store.result.segments && transcript.add(player.time),
  link: () => $("link").hidden || copyLink(),
  keys: () => $("keys-dialog").showModal(),
  undo: afterCommit(() => store.undo()),
  redo: afterCommit(() => store.redo()),
  save: afterCommit(() => store.save()),
  "show-transcript": () => showView("transcript"),
  "show-subtitles": () => showView("subtitles"),
  "show-contents": () => showView("contents"),
  fault: () => subtitles.goToFault(1),
  "previous-fault": () => subtitles.goToFault(-1),
  "cue-play": () => subtitles.cue && subtitles.timing.play(),
  "cue-split": () => subtitles.split(),
  "cue-join": () => subtitles.join(),
  "cue-start": () => subtitles.mark("start"),
  "cue-end": () => subtitles.mark("end"),
  "cue-restore": () => subtitles.restore(),
};
/** @param {KeyboardEvent} event */
const directionOf = (event) => (event.shiftKey ? -1 : 1);
/** @type {Keys} */
const KEYS = {
  " ": BUTTONS.play,
  j: BUTTONS.back,
  l: BUTTONS.forward,
  v: () => showView(subtitles.isShown ? "transcript" : "subtitles"),
  c: BUTTONS.link,
  r: () => finder.showReplace(true),
  escape: () => finder.clear(),
  "?": BUTTONS.keys,
  "/": () => $("query").select(),
};
/** @type {Keys} */
const TRANSCRIPT_KEYS = {
  ...KEYS,
  d: (event) => playDoubtful(directionOf(event)),
  u: (event) => playUnsure(directionOf(event)),
  y: () => answerUnsure(0),
  1: () => answerUnsure(1),
  2: () => answerUnsure(2),
  3: () => answerUnsure(3),
  enter: BUTTONS.edit,
  s: BUTTONS.speaker,
  t: () => retitleLatest("story"),
  m: () => retitleLatest("music"),
  a: BUTTONS.add,
  arrowleft: () => byWord(-1),
  arrowright: () => byWord(1),
  arrowup: () => bySentence(-1),
  arrowdown: () => bySentence(1),
};
/** @param {number} step */
const byFrame = (step) =>
  player.seek(subtitles.timing.snapped(player.time + step / subtitles.timing.stepsASecond), { quietly: true });
/** @type {Keys} */
const SUBTITLE_KEYS = {
  ...KEYS,
  f: (event) => subtitles.goToFault(directionOf(event)),
  enter: () => subtitles.box.focus(),
  p: BUTTONS["cue-play"],
  s: BUTTONS["cue-split"],
  n: BUTTONS["cue-join"],
  i: BUTTONS["cue-start"],
  o: BUTTONS["cue-end"],
  arrowleft: () => byFrame(-1),
  arrowright: () => byFrame(1),
  arrowup: () => subtitles.goTo(subtitles.place - 1),
  arrowdown: () => subtitles.goTo(subtitles.place + 1),
};
/** @type {Keys} */
const CONTROL_KEYS = {
  s: BUTTONS.save,
  y: () => store.redo(),
  z: (event) => (event.shiftKey ? store.redo() : store.undo()),
};

for (const [id, action] of Object.entries(BUTTONS)) $(id).onclick = action;

addEventListener("keydown", (event) => {
  const [key, withControl, target] = [event.key?.toLowerCase(), event.ctrlKey || event.metaKey, targetOf(event)];
  const isTyping =
    target.matches("input:not([type=checkbox]), textarea, select, .editor *") && !(withControl && key === "s");
  const pressesButton = target.matches("button, [type=checkbox]") && [" ", "enter"].includes(key);
  const action = (withControl ? CONTROL_KEYS : subtitles.isShown ? SUBTITLE_KEYS : TRANSCRIPT_KEYS)[key];
  if (!action || event.defaultPrevented || event.altKey || isTyping || pressesButton) return;
  if (document.querySelector("dialog[open]")) return;
  event.preventDefault();
  commitTyping();
  action(event);
});

// After a click, Space should play again, not press the same button. A button that has gone leaves the keyboard nowhere.
addEventListener("click", (event) => {
  const active = document.activeElement;
  const isPlain = event.detail && active.matches("button") && !active.closest("dialog, .editor");
  if (isPlain || (!targetOf(event).isConnected && active === document.body)) focusView();
});
addEventListener("pagehide", commitTyping);
addEventListener("beforeunload", (event) => {
  subtitles.commit();
  if (!backend.isSafeToClose && (backend.edits.length || transcript.editor)) event.preventDefault();
});
addEventListener("hashchange", followLink);
store.addEventListener("change", showResult);
player.addEventListener("time", showPosition);
player.addEventListener("jump", showPosition);

// In a frame, as the server shows it, the page has no address of its own.
$("link").hidden = window.top !== window && !backend.linkTo;
$("save").textContent = backend.saveLabel;
showResult();
showPosition();
followLink();
focusView();
