// Pieces that several views share.

import { editorLink, link, server } from "./api.js";
import { box, drawing, icon, text } from "./dom.js";
import { secondsOf, timeOfDay } from "./wording.js";

export const ICONS = {
  sound: "M4 10v4M8 6v12M12 9v6M16 4v16M20 10v4",
  video: "M3 7a2 2 0 0 1 2-2h9a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM16 10l5-3v10l-5-3",
  folder: "M3 7a2 2 0 0 1 2-2h4l2 3h8a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v2a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-2",
};

/** @param {string} title @param {Content} [facts] @param {...Content} actions */
export const heading = (title, facts, ...actions) =>
  box(
    "heading",
    box("titles", element("h1", { dir: "auto" }, title), facts && element("p", { className: "faint" }, facts)),
    ...actions,
  );

/** @param {string} path @param {string} title @param {string} advice @param {...Content} actions */
export const empty = (path, title, advice, ...actions) =>
  box("empty", icon(path), element("h2", {}, title), element("p", { className: "faint" }, advice), ...actions);

/** @param {string} className @param {Content[]} items */
export const list = (className, items) => element("ul", { className }, ...items.map((item) => element("li", {}, item)));

/** @param {string} title @param {...Content} content */
export const section = (title, ...content) => element("section", {}, element("h2", { dir: "auto" }, title), ...content);

/**
 * Runs of neighbours that have the same key.
 * @template Item
 * @param {Item[]} items @param {(item: Item) => string} keyOf
 */
export function runs(items, keyOf) {
  /** @type {Item[][]} */
  const found = [];
  for (const item of items) {
    if (found.length && keyOf(found.at(-1)[0]) === keyOf(item)) found.at(-1).push(item);
    else found.push([item]);
  }
  return found;
}

/** @param {string} path @param {URLSearchParams} parameters @param {Record<string, string | number>} changes */
export const changed = (path, parameters, changes) =>
  link(path, { ...Object.fromEntries(parameters), offset: "", ...changes });

/** Links to the pages before and after this one. @param {string} path @param {URLSearchParams} parameters @param {boolean} hasMore */
export function pages(path, parameters, hasMore) {
  const offset = Number(parameters.get("offset"));
  /** @param {string} label @param {number} to */
  const page = (label, to) =>
    element("a", { className: "button", href: changed(path, parameters, { offset: to > 0 ? to : "" }) }, label);
  return (
    (offset || hasMore) &&
    element(
      "nav",
      { className: "pages", ariaLabel: "Pages" },
      offset && page("Previous", offset - server.about.page_size),
      hasMore && page("Next", offset + server.about.page_size),
    )
  );
}

/**
 * A form whose named fields become the view's parameters.
 * @param {string} path @param {URLSearchParams} parameters @param {...Content} fields
 */
export function filters(path, parameters, ...fields) {
  const form = element("form", { className: "filters", role: "search" }, ...fields);
  form.onsubmit = (event) => {
    event.preventDefault();
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    location.hash = changed(path, parameters, values);
  };
  form.onchange = (event) => event.target instanceof HTMLSelectElement && form.requestSubmit();
  form.dataset.of = String(parameters);
  return form;
}

/** @param {string} name @param {URLSearchParams} parameters @param {(Totals & { name: string })[]} people */
export function personChoice(name, parameters, people) {
  const chosen = parameters.get(name) ?? "";
  const names = [...new Set([chosen, ...people.map((person) => person.name)])]
    .filter(Boolean)
    .sort((a, b) => a.localeCompare(b));
  const options = names.map((one) => new Option(one, one, one === chosen, one === chosen));
  return element(
    "select",
    { name, id: `choose-${name}`, ariaLabel: "Person", hidden: !names.length },
    new Option("Anyone", ""),
    ...options,
  );
}

/** A recording's stories above its speech and music. @param {Recording} recording */
export function strip({ lanes, duration }) {
  /** @param {string} name @param {(string | number)[][]} spans @param {number} top @param {number} height @param {number} [gap] */
  const lane = (name, spans, top, height, gap = 0) =>
    drawing("path", {
      class: name,
      d: spans
        .map(([start, end]) => `M${start} ${top}H${Math.max(Number(end) - gap, Number(start))}v${height}H${start}z`)
        .join(""),
    });
  return drawing(
    "svg",
    { class: "strip", viewBox: `0 0 ${duration || 1} 28`, preserveAspectRatio: "none", "aria-hidden": "true" },
    lane("stories", lanes.stories, 0, 6, duration / 120),
    lane("speech", lanes.speech, 9, 10),
    lane("music", lanes.music, 22, 6),
  );
}

export const legend = () =>
  box(
    "legend",
    ...["Stories", "Speech", "Music"].map((name) => element("span", { className: name.toLowerCase() }, name)),
  );

/** The time of day of a moment, where that is known, and else its place in the recording. @param {Listed} recording @param {number} time */
export const when = ({ began, has_start_time }, time) =>
  has_start_time ? timeOfDay(secondsOf(began) + time) : clock(time);

/** @param {Recording} recording */
export function recordingRow(recording) {
  const { id, name, folder, people, speakers, lanes, corrections } = recording;
  const others = people.length > 3 ? ` and ${people.length - 3} more` : "";
  const facts = listed(
    recording.has_start_time && when(recording, 0),
    folder,
    people.length ? people.slice(0, 3).join(", ") + others : speakers && counted(speakers, "speaker"),
    lanes.stories.length > 1 && counted(lanes.stories.length, "story", "stories"),
  );
  return element(
    "a",
    { className: "recording", href: editorLink(id) },
    box("tile", icon(recording.has_video ? ICONS.video : ICONS.sound)),
    box(
      "about",
      box("line", text("name", name), corrections && text("tag", counted(corrections, "correction"))),
      text("opening", recording.opening || "No words"),
      text("faint", facts),
    ),
    strip(recording),
    element("span", { className: "length" }, clock(recording.duration)),
  );
}
