// The archive's recordings, the newest first, by folder and person.

import { get, link, server } from "../api.js";
import { box, icon, text } from "../dom.js";
import {
  changed,
  empty,
  filters,
  heading,
  ICONS,
  legend,
  list,
  pages,
  personChoice,
  recordingRow,
  runs,
  section,
} from "../parts.js";
import { choices } from "../uploads.js";
import { dayName, length } from "../wording.js";

/** @param {URLSearchParams} parameters */
function crumbs(parameters) {
  const steps = parameters.get("folder").split("/");
  const above = [server.about.workspace, ...steps.slice(0, -1)].map((name, depth) =>
    element("a", { href: changed("", parameters, { folder: steps.slice(0, depth).join("/") }), dir: "auto" }, name),
  );
  return element("nav", { className: "crumbs", ariaLabel: "Folders above" }, ...above);
}

/** @param {string[]} faults */
const unreadable = (faults) =>
  element("details", { className: "warning" }, element("summary", {}, "Some results cannot be read"), list("", faults));

/** @type {View} */
export const recordingsView = {
  path: "",
  label: "Recordings",
  icon: ICONS.sound,
  async draw(parameters) {
    const [folder, person] = [parameters.get("folder") ?? "", parameters.get("person")];
    /** @type {[Listing, (Totals & { name: string })[]]} */
    const [found, people] = await Promise.all([get("recordings", Object.fromEntries(parameters)), get("people")]);
    const adder = element("a", { className: "button primary", href: link("add") }, "Add recordings");
    choices.folder = folder; // Files that are dropped here belong here.
    const folders = found.folders.map(({ name, path, count, seconds }) =>
      element(
        "a",
        { className: "folder", href: changed("", parameters, { folder: path }) },
        icon(ICONS.folder),
        box("about", text("name", name), text("faint", listed(counted(count, "recording"), length(seconds)))),
      ),
    );
    const days = runs(found.recordings, ({ began }) => began.slice(0, 10)).map((recordings) =>
      section(dayName(recordings[0].began), list("card", recordings.map(recordingRow))),
    );
    const facts = listed(
      counted(found.count, "recording") + (person ? ` with ${person}` : ""),
      found.count && length(found.seconds),
    );
    return [
      folder && crumbs(parameters),
      heading(
        folder.split("/").at(-1) || "Recordings",
        facts,
        filters("", parameters, personChoice("person", parameters, people)),
        adder,
      ),
      found.faults.length && unreadable(found.faults),
      folders.length && !person && !parameters.get("offset") && list("folders", folders),
      found.count && legend(),
      ...days,
      !found.count &&
        empty(ICONS.upload, "Nothing here yet", "Drop recordings anywhere on this page, and they will be transcribed."),
      pages("", parameters, Number(parameters.get("offset")) + server.about.page_size < found.count),
    ];
  },
};
