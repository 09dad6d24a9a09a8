// The types of the server's page. It also uses those of the editor, in formats/page. Times are seconds.

/// <reference path="../../formats/page/common.js" />

/** One screen. It is listed in views/index.js, and shown at `#/PATH?PARAMETERS`. */
interface View {
  path: string;
  /** With a label and an icon, it is in the menu. */
  label?: string;
  icon?: string;
  isListed?(status: Status): boolean;
  badge?(status: Status): number;
  /** Its content, beginning with `heading`. It is drawn again whenever the archive changes. */
  draw?(parameters: URLSearchParams): Promise<Content[]>;
  /** Whether to draw it again every second too, or never unasked. */
  redraws?: "always" | "never";
  /** Instead of `draw`, it takes the whole window until the signal aborts. */
  open?(place: HTMLElement, parameters: URLSearchParams, signal: AbortSignal): Promise<void>;
}

type About = {
  workspace: string | null;
  has_key: boolean;
  most_megabytes: number;
  page_size: number;
  languages: { code: string; name: string; stored: boolean }[];
  downloads: Record<string, Record<string, string>>;
};
type Status = { revision: number; unread: number; jobs: Partial<Record<JobState, number>>; stations: number };
type JobState = "waiting" | "running" | "done" | "failed" | "cancelled";
type Step = { task: string; done?: number; total?: number };
type Job = { id: number; name: string; state: JobState; who: string; message?: string; step?: Step; result: string };
type Dropped = { file: File; path: string };
type Upload = Dropped & {
  key: number;
  language: string;
  state: JobState;
  step?: Step;
  message?: string;
  request?: XMLHttpRequest;
  backend?: Backend;
};

/** A recording's place in the archive. `began` is its local time, with no offset. */
type Listed = { id: string; folder: string; name: string; began: string; has_start_time?: number };
type Lanes = { speech: number[][]; music: number[][]; stories: [number, number, string][] };
type Recording = Listed & {
  duration: number;
  has_video: number;
  corrections: number;
  speakers: number;
  people: string[];
  opening: string;
  lanes: Lanes;
};
type Totals = { count: number; seconds: number };
type Listing = Totals & {
  recordings: Recording[];
  folders: (Totals & { name: string; path: string })[];
  faults: string[];
};
type StoryRow = Listed & { start: number; end: number; title: string; keywords: string[] };
type SearchHit = Listed &
  Record<"before" | "match" | "after", string> & { time: number } & Partial<
    Record<"aired" | "speaker" | "story", string>
  >;
type Found = {
  count: number;
  is_cut_short: boolean;
  unread: number;
  near_spellings: string[];
  days: Record<string, number>;
  hits: SearchHit[];
};
type Station = { name: string; state: string; since?: string; behind?: number; latest?: string; updated?: string };
type BinItem = { id: string; name: string; folder: string; at: number; who: string; bytes: number };
type Version = {
  number: number;
  kind: string;
  at: number;
  who: string;
  restores?: number;
  record?: Correction;
  count?: number;
};
type Opened = Listed & { version: number; result: ResultFile; layouts: Layout[] };

/** What the editor's frame lets the page do. */
interface EditorControls {
  /** Whether something is being typed, which a newer result would pull from under it. */
  isBusy(): boolean;
  showsSubtitles(): boolean;
  /** Keep what is being typed. */
  commitTyping(): void;
  setTitle(title: string): void;
  /** The selected words, or else the current sentence. */
  selection(): Span;
  textIn(span: Span): string;
  playUrl(url: string): void;
  playFile(file: File): void;
  /** Say why there is nothing to play, or with "" stop saying so. */
  advise(advice: string): void;
  seek(time: number): void;
}

type EditorFrame = HTMLIFrameElement & {
  connect(controls: EditorControls): Backend;
  dropped(data: DataTransfer): void;
};
