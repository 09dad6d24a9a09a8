// Runs inside the editor's frame, among its scripts. The backend itself lives in the page around the frame.

const frame = /** @type {EditorFrame} */ (frameElement);
/** Seconds of sound around a clip's words, where their neighbours leave room. */
const CLIP_MARGIN = 0.2;

/** The places of the words that the reader has selected. */
function selectedPlaces() {
  const selection = getSelection();
  if (selection.isCollapsed) return [];
  const range = selection.getRangeAt(0);
  /** @param {HTMLElement} span */
  const isSelected = (span) =>
    range.comparePoint(span.firstChild, span.textContent.length - 1) >= 0 &&
    range.comparePoint(span.firstChild, 1) <= 0;
  const rows = transcript.rows.filter((row) => range.intersectsNode(row));
  return [rows[0], rows.at(-1)]
    .filter(Boolean)
    .flatMap((row) =>
      transcript
        .wordsIn(row)
        .flatMap((span, place) =>
          span.firstChild && isSelected(span) ? [transcript.firstWordOf(row.index) + place] : [],
        ),
    )
    .concat(
      rows.slice(1, -1).flatMap(({ index }) => [transcript.firstWordOf(index), transcript.firstWordOf(index + 1) - 1]),
    );
}

/** @type {EditorControls} */
const controls = {
  isBusy: () =>
    Boolean(transcript.editor || document.querySelector("dialog[open]") || document.activeElement === subtitles.box),
  showsSubtitles: () => subtitles.isShown,
  commitTyping: () => commitTyping(),
  setTitle(title) {
    document.querySelector("h1").textContent = title;
  },
  selection() {
    const { words } = store;
    if (!words.length) return { start: 0, end: player.duration };
    const chosen = selectedPlaces();
    const sentence = [transcript.firstWordOf(transcript.sentence), transcript.firstWordOf(transcript.sentence + 1) - 1];
    const places = (chosen.length ? chosen : sentence).sort((one, other) => one - other);
    const [first, last] = [places[0], places.at(-1)];
    const [{ start }, { end }] = [words[first].word, words[last].word];
    /** @param {number} gap */
    const margin = (gap) => Math.max(Math.min(gap / 2, CLIP_MARGIN), 0);
    return {
      start: start - margin(start - (words[first - 1]?.word.end ?? 0)),
      end: end + margin((words[last + 1]?.word.start ?? player.duration) - end),
    };
  },
  textIn: ({ start, end }) =>
    textOf(store.words.map(({ word }) => word).filter((word) => start <= middle(word) && middle(word) < end)),
  playUrl(url) {
    // The server has chosen or made a file that plays, so the editor's advice on codecs no longer applies.
    const wasPlaying = player.playing;
    Object.assign(player, { media: { has_video: player.media.has_video }, playable: false, origin: 0 });
    Object.assign(player.element, { src: url, autoplay: wasPlaying });
    player.advise("");
  },
  playFile(file) {
    player.advise("");
    player.open(file);
  },
  advise: (advice) => player.advise(advice),
  seek: (time) => player.seek(time),
};

/** @returns {Backend} */
const openBackend = () => frame.connect(controls);

// A dropped file is a new recording, and must not become the sound of this one.
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    frame.dropped(event.dataTransfer);
  },
  { capture: true },
);
