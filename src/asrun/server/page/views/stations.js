// The stations that are being transcribed as they broadcast.

import { get } from "../api.js";
import { box, text } from "../dom.js";
import { empty, heading, list } from "../parts.js";
import { length, moment } from "../wording.js";

const ICON =
  "M12 11a1 1 0 1 0 0 2 1 1 0 0 0 0-2zM8 8a5.7 5.7 0 0 0 0 8M16 8a5.7 5.7 0 0 1 0 8M5 5a10 10 0 0 0 0 14M19 5a10 10 0 0 1 0 14";
const SILENT_SECONDS = 300;

/** @param {Station} station */
function stationCard({ name, state, since, behind, latest, updated }) {
  const age = (Date.now() - Date.parse(updated)) / 1000;
  const isSilent = age > SILENT_SECONDS && state !== "stopped";
  const facts = listed(
    since && `Since ${moment(Date.parse(since) / 1000)}`,
    typeof behind === "number" && `${length(behind)} behind`,
  );
  return box(
    "station card",
    box("line", element("h2", { dir: "auto" }, name), text("tag", state?.replace("_", " "))),
    text("faint", facts),
    isSilent && text("trouble", `Nothing new for ${length(age)}. Is “asrun watch” still running?`),
    latest && element("blockquote", { dir: "auto" }, latest),
  );
}

/** @type {View} */
export const stationsView = {
  path: "stations",
  label: "Stations",
  icon: ICON,
  isListed: ({ stations }) => stations > 0,
  redraws: "always",
  async draw() {
    /** @type {Station[]} */
    const stations = await get("stations");
    return [
      heading("Stations", "What is being transcribed as it is broadcast"),
      stations.length
        ? list("stations", stations.map(stationCard))
        : empty(ICON, "No stations", "They appear once “asrun watch” writes to this folder."),
    ];
  },
};
