// A calendar, and one day's timeline of speech, music and stories.

import { editorLink, get, link } from "../api.js";
import { box, styled, text } from "../dom.js";
import { empty, heading, legend, list, section, strip, when } from "../parts.js";
import { DAY_SECONDS, dayName, dayOf, length, secondsOf, timeOfDay } from "../wording.js";

const ICON = "M4 7a2 2 0 0 1 2-2h12a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2zM4 10h16M8 3v4M16 3v4";
const MOST_DETAILED = 100;

/** @typedef {Totals & { day: string }} Day */

/** @param {string} label @param {string} sign @param {Day | undefined} to */
const stepLink = (label, sign, to) =>
  to
    ? element(
        "a",
        { className: "button", href: link("days", { day: to.day }), ariaLabel: label, id: label.replaceAll(" ", "-") },
        sign,
      )
    : element("span", { className: "button absent", ariaHidden: "true" }, sign);

/** The month of the chosen day. A day's shade grows with its hours of sound. @param {string} chosen @param {Day[]} days */
function calendar(chosen, days) {
  const month = chosen.slice(0, 7);
  const own = new Map(days.filter(({ day }) => day.startsWith(month)).map((one) => [one.day, one]));
  const [first, most] = [secondsOf(`${month}-01`), Math.max(...[...own.values()].map(({ seconds }) => seconds))];
  const dates = Array.from({ length: 31 }, (_, n) => dayOf(first + n * DAY_SECONDS)).filter((day) =>
    day.startsWith(month),
  );
  const cells = dates.map((day) => {
    const number = String(Number(day.slice(8)));
    if (!own.has(day)) return element("span", {}, number);
    const ariaLabel = `${dayName(day)}: ${counted(own.get(day).count, "recording")}`;
    const cell = element(
      "a",
      { href: link("days", { day }), id: `day-${day}`, ariaLabel, ariaCurrent: day === chosen ? "date" : null },
      number,
    );
    return styled(cell, { "--share": own.get(day).seconds / (most || 1) });
  });
  styled(cells[0], { "grid-column-start": ((new Date(first * 1000).getUTCDay() + 6) % 7) + 1 });
  return element(
    "nav",
    { className: "calendar card", ariaLabel: "Calendar" },
    box(
      "month",
      stepLink(
        "Earlier month",
        "‹",
        days.findLast(({ day }) => day < month),
      ),
      element("strong", {}, dayName(chosen, { month: "long", year: "numeric" })),
      stepLink(
        "Later month",
        "›",
        days.find(({ day }) => day.slice(0, 7) > month),
      ),
    ),
    box("dates", ...[..."MTWTFSS"].map((letter) => element("b", { ariaHidden: "true" }, letter)), ...cells),
  );
}

/** A row for each folder, across the hours in which anything was recorded. @param {string} day @param {Recording[]} recordings */
function timeline(day, recordings) {
  const midnight = secondsOf(day);
  const starts = recordings.map(({ began }) => secondsOf(began) - midnight);
  const from = Math.max(Math.floor(Math.min(...starts) / 3600), 0);
  const to = Math.min(
    Math.ceil(Math.max(...recordings.map(({ duration }, n) => starts[n] + duration + 0.001)) / 3600),
    24,
  );
  /** @param {number} seconds */
  const share = (seconds) => `${(100 * seconds) / 3600 / (to - from)}%`;
  const rows = [...new Set(recordings.map(({ folder }) => folder))].sort().map((folder) => {
    const blocks = recordings.flatMap((recording, n) => {
      if (recording.folder !== folder) return [];
      const title = `${when(recording, 0)} ${recording.name}`;
      const block = element("a", { href: editorLink(recording.id), title, ariaLabel: title }, strip(recording));
      return [styled(block, { left: share(starts[n] - from * 3600), width: share(recording.duration) })];
    });
    return box("station-row", text("faint", folder || "Top folder"), box("track", ...blocks));
  });
  const step = [0.25, 0.5, 1, 2, 3, 4].find((hours) => (to - from) / hours <= 6);
  const ticks = Array.from({ length: Math.ceil((to - from) / step) }, (_, n) =>
    styled(element("span", {}, timeOfDay((from + n * step) * 3600)), { left: share(n * step * 3600) }),
  );
  return box("timeline card", legend(), ...rows, box("ticks", ...ticks));
}

/** @param {Recording} recording */
function runningOrder(recording) {
  const { id, name, folder, duration, lanes } = recording;
  const stories = lanes.stories.map(([start, end, title]) =>
    element(
      "a",
      { href: editorLink(id, start) },
      element("time", {}, when(recording, start)),
      text("", title || "Untitled story"),
      text("length", length(end - start)),
    ),
  );
  const facts = listed(recording.has_start_time ? when(recording, 0) : "No start time", folder, length(duration));
  return box(
    "programme",
    element(
      "a",
      { className: "top", href: editorLink(id) },
      box("line", text("name", name), text("faint", facts)),
      strip(recording),
    ),
    stories.length && list("running-order", stories),
  );
}

/** @type {View} */
export const daysView = {
  path: "days",
  label: "Days",
  icon: ICON,
  async draw(parameters) {
    /** @type {Day[]} */
    const days = await get("days");
    const day = parameters.get("day") ?? days.at(-1)?.day;
    if (!day)
      return [heading("Days"), empty(ICON, "No days yet", "Each recording appears under the day on which it began.")];
    /** @type {Listing} */
    const { recordings, count, seconds } = await get(`days/${encodeURIComponent(day)}`);
    const timed = recordings.reverse().filter(({ has_start_time }) => has_start_time);
    const steps = [
      stepLink(
        "Earlier day",
        "‹",
        days.findLast((one) => one.day < day),
      ),
      stepLink(
        "Later day",
        "›",
        days.find((one) => one.day > day),
      ),
    ];
    return [
      heading(dayName(day), listed(counted(count, "recording"), length(seconds)), box("choices", ...steps)),
      box(
        "day",
        calendar(day, days),
        timed.length
          ? timeline(day, timed)
          : box(
              "timeline card",
              legend(),
              element(
                "p",
                { className: "faint" },
                "No recording of this day says when it began, so each is filed under the date of its file.",
              ),
            ),
        count &&
          section(
            "Running order",
            list("card", recordings.slice(0, MOST_DETAILED).map(runningOrder)),
            count > MOST_DETAILED &&
              element("a", { className: "button", href: link("", { day }) }, `List all ${count} recordings`),
          ),
      ),
    ];
  },
};
