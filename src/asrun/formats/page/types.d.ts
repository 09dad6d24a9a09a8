// The types that the page's scripts share. Only the type checker reads this file. Times are seconds unless noted.

/**
 * Where the page gets its result and keeps its edits. A script that defines `openBackend()` provides one. It fires
 * "change" whenever a property changes for any reason other than a call of `add` or `remove`.
 */
interface Backend extends EventTarget {
  /** The result as Python last wrote it. A newer one must be a new object. */
  readonly result: ResultFile;
  /** The subtitles of `result`, from `subtitle_layouts`. */
  readonly layouts: Layout[];
  /** The edits to show, and for Undo to take back, oldest first. A record that `result` has is not applied again. */
  readonly edits: Edit[];
  readonly mediaUrl: string | undefined;
  /** A few words under the title, such as "Saving…". */
  readonly status: string;
  /** False while closing the page would lose an edit. */
  readonly isSafeToClose: boolean;
  readonly saveLabel: string;
  /** Put an edit at the end of `edits` at once, and keep it. */
  add(edit: Edit): void;
  /** Take an edit out of `edits` at once, and forget it. */
  remove(edit: Edit): void;
  /** The user pressed the Save button. `corrected` gives the result file with the edits as pending corrections. */
  save(corrected: () => object): void;
  /** An address that opens the recording at a time, for an editor in a frame, which has none of its own. */
  linkTo?(time: number): string;
}

/** The records of one action, and one step of Undo. */
type Edit = { records: Correction[]; savedAt?: number };

type Span = { start: number; end: number; channel?: number };
type Edge = "start" | "end";
type Word = Span & { word: string; probability: number; said?: string };
type Segment = Span & {
  id?: number;
  speaker?: string;
  language?: string;
  unscripted?: boolean;
  text?: string;
  check?: string;
  words?: Word[];
};
/** A segment as it is shown. `entry` is the file's own. */
type Sentence = Segment & { words: Word[]; entry?: Segment; edited?: boolean };
type Turn = Span & { speaker?: string; unsure?: boolean };
type UnsureTurn = Turn & { sentences: Sentence[] };
type Titled = Span & { title?: string | null; keywords?: string[] };
type TitledKind = "story" | "music";
type LaneSpan = Turn & { label?: string };
type Speaker = {
  name: string;
  talk_time?: number;
  anchor?: boolean;
  named?: boolean;
  introduced_as?: string;
  introduction?: Span & { text: string };
};
type Media = {
  path?: string;
  fingerprint?: string;
  size?: number;
  has_video?: boolean;
  start_time?: string;
  track?: number;
  tracks?: { codec: string; used: boolean }[];
  variable_bitrate?: boolean;
};
type Correction = Span & {
  id: string;
  kind: "text" | "speaker" | "name" | "title" | "cue";
  text?: string;
  new_start?: number;
  new_end?: number;
  speaker?: string;
  was?: string;
  name?: string;
  of?: TitledKind;
  title?: string | null;
  pending?: boolean;
  unapplied?: string;
  /** What was said there when the record was made. It is no part of a result. */
  old_text?: string;
};
type ResultFile = {
  duration: number;
  language?: string;
  segments?: Segment[];
  speech?: Span[];
  music?: Titled[];
  spots?: (Span & { title: string; cut_short?: boolean })[];
  stories?: Titled[];
  turns?: Turn[];
  speakers?: Speaker[];
  untranscribed?: Span[];
  unrecognised?: Span[];
  shots?: number[];
  waveforms?: Record<number, string>;
  script?: { unspoken?: { text: string; kind: string; after: number }[] };
  media?: Media;
  notes?: string[];
  corrections?: Correction[];
};
type Result = Omit<ResultFile, "segments"> & { segments?: Sentence[] };
/** An edit that the page of 0.2.0 stored. */
type EarlierEdit = {
  kind: string;
  index?: number;
  text?: string;
  first?: number;
  stop?: number;
  speaker?: string;
  name?: string;
  list?: "music" | "stories";
  title?: string;
};

type Layout = { label: string; programmes: Programme[] };
/** What Python's `review` gives. Its times are milliseconds. */
type Programme = { channel?: number; limits: StyleLimits; shots: number[]; cues: WrittenCue[] };
type StyleLimits = Record<
  | "width"
  | "lines"
  | "other_speed"
  | "time_per_word"
  | "shortest"
  | "longest"
  | "gap"
  | "clear_gap"
  | "shot_margin"
  | "frame_rate",
  number
> & { name: string; on_frames: boolean };
type CueSetting = { most_width: number; most_speed: number; east_asian?: string; colour?: string; direction?: string };
type WrittenCue = Span & CueSetting & { lines: string[]; spoken_start: number; spoken_end: number; record?: string };
type SpokenWord = Word & { sentence: Sentence };
type Cue = Span &
  CueSetting & {
    text: string;
    /** The span that holds the middles of its words. */
    anchor: Span;
    words?: SpokenWord[];
    /** Its words when a person laid it out. */
    said?: string;
    /** Whether a person laid it out. */
    own?: boolean;
    draft?: boolean;
    outdated?: boolean;
  };
type Fault = { name: string; label: string; detail: string };

type TimingRules = {
  /** What is drawn beside the span, in the close-up's view. */
  neighbours(): (Span & { label: string; choose?: () => void })[];
  /** Frames a second, if times must lie on frames. */
  frameRate?(): number | undefined;
  snapPoints?(edge: Edge): number[];
  /** Called as the span changes, and once the user has finished a change. */
  moved?(): void;
  finished?(): void;
};
/** Playing stops by itself at `until`. `quietly` leaves the transcript where it is. */
type SeekOptions = { play?: boolean; until?: number; quietly?: boolean };
type Row = HTMLElement & { segment?: Sentence; index?: number; spans?: HTMLElement[] };
type Hit = { first: number; last: number; sentence?: Sentence; range?: Span };
/** A child of an element. One that is falsy is left out. */
type Content = Node | string | false | null | undefined | 0;
type Keys = Record<string, (event: KeyboardEvent) => unknown>;
type Settings = {
  name: string;
  result: string;
  unspaced: string;
  token: string;
  accents: string;
  signs: string;
  plain_letters: Record<string, string>;
  waveform: { digits: string; rate: number; step: number };
};

/** The elements of page.html whose own properties are used, by id. */
type Elements = {
  media: HTMLVideoElement;
  canvas: HTMLCanvasElement;
  found: HTMLOutputElement;
  "cue-text": HTMLTextAreaElement;
} & Record<"speed" | "layout" | "channel", HTMLSelectElement> &
  Record<`${"title" | "speaker" | "saved" | "keys"}-dialog`, HTMLDialogElement> &
  Record<`${"title" | "rename" | "assign"}-form`, HTMLFormElement> &
  Record<
    | "query"
    | "replacement"
    | "whole-words"
    | "exact"
    | "chooser"
    | "whole-turn"
    | "new-title"
    | "new-name"
    | "other-name",
    HTMLInputElement
  > &
  Record<
    | "play"
    | "doubt"
    | "undo"
    | "redo"
    | "add"
    | "edit"
    | "speaker"
    | "cue-join"
    | "fault"
    | "previous-fault"
    | "previous-hit"
    | "next-hit"
    | "replace-one"
    | "replace-all",
    HTMLButtonElement
  >;

interface HTMLMediaElement {
  /** Chromium only. */
  webkitAudioDecodedByteCount?: number;
}
