// Searching all that is said, with the hits charted by day.

import { editorLink, get, server } from "../api.js";
import { box, styled, text } from "../dom.js";
import { changed, empty, filters, heading, list, pages, personChoice, runs } from "../parts.js";
import { DAY_SECONDS, dayOf, secondsOf, shortDay } from "../wording.js";

const ICON = "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5";
const FEWEST_DAYS = 14;
const MOST_LINKED_DAYS = 62;
const WAYS = { "": "Exact words", any: "Any of: a, b, c", sound: "Sounds like", meaning: "About" };

/** A bar for each day, on an axis with no day left out. @param {Record<string, number>} days @param {URLSearchParams} parameters */
function chart(days, parameters) {
  const [counts, chosen] = [Object.entries(days), parameters.get("day")];
  const last = secondsOf(counts.at(-1)[0]);
  const first = Math.min(secondsOf(counts[0][0]), last - (FEWEST_DAYS - 1) * DAY_SECONDS);
  const [width, most] = [(last - first) / DAY_SECONDS + 1, Math.max(...Object.values(days))];
  const bars = counts.map(([day, count]) => {
    const title = `${shortDay(day)}: ${counted(count, "hit")}`;
    const bar = element("a", {
      href: changed("search", parameters, { day: day === chosen ? "" : day }),
      id: `bar-${day}`,
      title,
      ariaLabel: title,
      ariaCurrent: day === chosen ? "date" : null,
      ...(counts.length > MOST_LINKED_DAYS && { tabIndex: -1 }), // Or Tab would take all day to reach the hits.
    });
    return styled(bar, {
      left: `${(100 * (secondsOf(day) - first)) / DAY_SECONDS / width}%`,
      width: `${100 / width}%`,
      "--share": count / most,
    });
  });
  return element(
    "figure",
    { className: "chart card" },
    element(
      "figcaption",
      {},
      element("strong", {}, "Hits by day"),
      text("faint", `At most ${most.toLocaleString("en")} in a day`),
    ),
    box("bars", ...bars),
    box("axis faint", text("", shortDay(dayOf(first))), text("", shortDay(dayOf(last)))),
  );
}

/** @param {SearchHit} hit */
const hitRow = ({ id, time, speaker, story, before, match, after }) =>
  element(
    "a",
    { className: "hit", href: editorLink(id, time) },
    element("time", {}, clock(time)),
    box(
      "about",
      text("said", before, match.match(/^\s*/)[0], match && element("mark", {}, match.trimStart()), after),
      text("faint", listed(speaker, story)),
    ),
  );

/** @param {SearchHit[]} hits Of one recording. */
const group = (hits) =>
  element(
    "section",
    {},
    element(
      "h2",
      {},
      text("", hits[0].name),
      text("faint", listed(hits[0].folder, shortDay(hits[0].aired ?? hits[0].began))),
    ),
    list("card", hits.map(hitRow)),
  );

/** A notice that keeps the server indexing by meaning while it is shown. @param {number} unread @param {URLSearchParams} parameters */
function indexingNotice(unread, parameters) {
  const left = () => `${counted(unread, "older recording")} still to be read for meaning. `;
  const [state, again] = [text("", left()), element("button", {}, "Update the hits")];
  const notice = element("p", { className: "faint" }, state, again);
  again.onclick = () => dispatchEvent(new HashChangeEvent("hashchange", { oldURL: location.href }));
  const next = async () => {
    ({ unread } = await get("search", Object.fromEntries(parameters)));
    state.textContent = unread ? left() : "Every recording has now been read. ";
    if (unread && notice.isConnected) await next();
  };
  next().catch((error) => state.replaceChildren(`Reading stopped: ${error.message} `));
  return notice;
}

/** @param {string[]} spellings @param {URLSearchParams} parameters */
const nothing = (spellings, parameters) =>
  empty(
    ICON,
    "Nothing was found",
    spellings.length ? "The archive has these spellings:" : "Try fewer words, or search by sound or by subject.",
    ...spellings.map((q) => element("a", { className: "button", href: changed("search", parameters, { q }) }, q)),
  );

/** @param {URLSearchParams} parameters */
async function results(parameters) {
  /** @type {Found} */
  const { count, is_cut_short, unread, near_spellings, days, hits } = await get(
    "search",
    Object.fromEntries(parameters),
  );
  const notice = unread && indexingNotice(unread, parameters);
  if (!Object.keys(days).length) return [notice, nothing(near_spellings, parameters)];
  const day = parameters.get("day");
  const tally = `${counted(count, "hit")}${day ? ` on ${shortDay(day)}` : ""}${is_cut_short ? ". There are more: a longer phrase will narrow them" : ""}.`;
  return [
    notice,
    chart(days, parameters),
    element(
      "p",
      { role: "status" },
      tally,
      " ",
      day && element("a", { href: changed("search", parameters, { day: "" }) }, "Show every day"),
    ),
    ...runs(hits, ({ id }) => id).map(group),
    pages("search", parameters, Number(parameters.get("offset")) + server.about.page_size < count),
  ];
}

/** @type {View} */
export const searchView = {
  path: "search",
  label: "Search",
  icon: ICON,
  redraws: "never",
  async draw(parameters) {
    const [phrase, label] = [parameters.get("q") ?? "", "A word, a name or a phrase"];
    const isAsked = phrase || parameters.get("speaker");
    const found = isAsked
      ? results(parameters).catch((error) => [empty(ICON, "That could not be searched for", error.message)])
      : [empty(ICON, "Find any moment", "Search everything that is said in the archive. Each hit opens at its word.")];
    const input = element("input", {
      type: "search",
      name: "q",
      id: "phrase",
      defaultValue: phrase,
      placeholder: label,
      ariaLabel: label,
      autofocus: !isAsked,
      dir: "auto",
    });
    const by = parameters.get("by") ?? "";
    const ways = Object.entries(WAYS).map(([way, name]) => new Option(name, way, way === by, way === by));
    const fields = [
      input,
      element("select", { name: "by", id: "choose-by", ariaLabel: "How to match" }, ...ways),
      personChoice("speaker", parameters, await get("people")),
      element("input", { type: "hidden", name: "day" }),
    ];
    return [
      heading("Search"),
      filters("search", parameters, ...fields, element("button", { className: "primary" }, "Search")),
      ...(await found),
    ];
  },
};
