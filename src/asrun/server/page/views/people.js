// The unnamed voices that recur, the names that were given to such voices, and everyone who has a name.

import { openButton, rowButton } from "../adding.js";
import { editorLink, get, link, send, server } from "../api.js";
import { ask, attempt, dialog } from "../dialogs.js";
import { box, text } from "../dom.js";
import { empty, heading, list, pages, section } from "../parts.js";
import { length, moment, sentence, shortDay } from "../wording.js";
import { askWhoItIs } from "./naming.js";
import { playButton } from "./voice_clip.js";

/**
 * @typedef {Totals & { id: number, named: string[], introduced_as: string[] }} Voice
 * @typedef {"waiting" | "done" | "skipped" | "undoing" | "undone" | "kept"} State
 * @typedef {object} Naming
 * @property {string} id @property {string} name @property {string} who @property {number} at
 * @property {string | null} fault @property {number} is_undone @property {number} is_enrolling
 * @property {Partial<Record<State, number>>} states
 * @typedef {object} Overview
 * @property {Voice[]} voices @property {Naming[]} namings @property {number} due @property {number} failed
 * @property {string[]} faults @property {string | null} fault
 * @property {boolean} is_indexing @property {boolean} is_paused
 */

const ICON =
  "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M2.5 20a6.5 6.5 0 0 1 13 0M16 4.3a3.5 3.5 0 0 1 0 6.4M18.5 14.5a6.5 6.5 0 0 1 3 5.5";
/** @type {Record<State, string>} */
const STATES = {
  done: "Named",
  waiting: "Still to be named",
  skipped: "Not named",
  undoing: "Still to be undone",
  undone: "Undone",
  kept: "Could not be undone",
};

/** @param {Voice} voice */
function voiceRow({ id, count, seconds, named, introduced_as }) {
  const likeliest = named[0] ?? introduced_as[0];
  const title = likeliest ? `Perhaps ${likeliest}` : "Unknown voice";
  const facts = listed(`Unnamed in ${counted(count, "recording")}`, length(seconds));
  const introduced = introduced_as.filter((name) => !named.includes(name));
  const clues = listed(
    named.length && `Named ${named.join(", ")} elsewhere`,
    introduced.length && `Introduced as ${introduced.join(", ")}`,
  );
  const about = `${title}, ${facts}`;
  const made = box(
    "job",
    playButton(id, about),
    box("about", text("name", title), text("faint", listed(facts, clues))),
    box(
      "choices",
      rowButton(
        "Name",
        about,
        attempt(() => askWhoItIs(id)),
      ),
    ),
  );
  made.dataset.key = String(id);
  return made;
}

/** @param {Naming} naming */
async function undo({ id, name }) {
  const effect = `The speakers that were named ${name} get their labels back, and new recordings no longer get the name.`;
  if (await ask("Undo this name?", [element("p", {}, effect)], "Undo the name")) await send("DELETE", `namings/${id}`);
}

/** @param {Naming} naming */
async function showRecordings({ id, name }) {
  /** @type {{ state: State, reason: string | null, is_automatic: number, recording: Listed }[]} */
  const renamings = await get(`namings/${id}`);
  const rows = renamings.map(({ state, reason, is_automatic, recording }) =>
    box(
      "job",
      box(
        "about",
        text("name", recording.name),
        text(
          "faint",
          listed(recording.folder, shortDay(recording.began), STATES[state], is_automatic && "Recognised by voice"),
        ),
        reason && text("message trouble", sentence(reason)),
      ),
      openButton(recording.name, editorLink(recording.id)),
    ),
  );
  dialog(name, list("card", rows)).className = "wide";
}

/** @param {Naming} naming */
function namingRow(naming) {
  const { id, name, who, at, fault, is_undone, is_enrolling, states } = naming;
  const counts = Object.entries(STATES).map(([state, label]) => {
    const count = states[/** @type {State} */ (state)];
    return count && `${label} in ${counted(count, "recording")}`;
  });
  const effect = is_undone ? "The voice is still enrolled" : "New recordings will not get this name";
  const made = box(
    "job",
    box(
      "about",
      text("name", name),
      text(
        "faint",
        listed(...counts, moment(at) + (who ? ` by ${who}` : ""), is_enrolling && !is_undone && "Learning the voice…"),
      ),
      fault && text("message trouble", sentence(`${effect}: ${fault}`)),
    ),
    box(
      "choices",
      rowButton(
        "Recordings",
        name,
        attempt(() => showRecordings(naming)),
      ),
      !is_undone &&
        rowButton(
          "Undo",
          name,
          attempt(() => undo(naming)),
        ),
    ),
  );
  made.dataset.key = id;
  return made;
}

/** @param {Totals & { name: string }} person */
const personLink = ({ name, count, seconds }) =>
  element(
    "a",
    { className: "folder", href: link("", { person: name }) },
    box("about", text("name", name), text("faint", listed(counted(count, "recording"), length(seconds)))),
  );

/** @param {Overview} overview */
function progress({ is_indexing, is_paused, due, fault }) {
  if (fault) return sentence(fault);
  if (!is_indexing) return "Name a voice once, and it is named in past and future recordings";
  const left = due ? `: ${counted(due, "recording")} to go` : "…";
  return is_paused ? `Comparing voices once other work is done${left}` : `Comparing voices${left}`;
}

/** @type {View} */
export const peopleView = {
  path: "people",
  label: "People",
  icon: ICON,
  redraws: "always",
  async draw(parameters) {
    const { page_size } = server.about;
    const offset = parameters.get("offset");
    /** @type {[Overview, (Totals & { name: string })[]]} */
    const [overview, people] = await Promise.all([get("voices", { offset }), offset ? [] : get("people")]);
    const { voices, namings, failed, faults, is_indexing } = overview;
    const summary = element("summary", {}, `The voices of ${counted(failed, "recording")} cannot be compared`);
    // Every section keeps its place, so that one which appears does not take the focus from those after it.
    return [
      heading("People", progress(overview)),
      box("", failed && element("details", { className: "warning" }, summary, list("", faults))),
      box(
        "",
        voices.length && section("Voices that recur", list("card", voices.slice(0, page_size).map(voiceRow))),
        !(voices.length || namings.length || is_indexing) &&
          empty(ICON, "No unnamed voice recurs", "A voice is listed here once it is in two recordings."),
      ),
      box("", namings.length && section("Names given", list("card", namings.slice(0, page_size).map(namingRow)))),
      box(
        "",
        people.length && section("Named or introduced", list("folders", people.slice(0, page_size).map(personLink))),
      ),
      pages("people", parameters, Math.max(voices.length, namings.length) > page_size),
    ];
  },
};
