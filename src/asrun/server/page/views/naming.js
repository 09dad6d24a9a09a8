// The dialog in which a recurring voice is checked, recording by recording, and named.

import { editorLink, get, redraw, send } from "../api.js";
import { ask, dialog, field, toast } from "../dialogs.js";
import { box, button, text } from "../dom.js";
import { list } from "../parts.js";
import { length, shortDay } from "../wording.js";
import { playButton, stopPlaying } from "./voice_clip.js";

/**
 * @typedef {object} Unnamed One unnamed speaker of one recording.
 * @property {number} id @property {string} speaker @property {number} seconds @property {number} start
 * @property {string | null} introduced_as @property {string | null} doubt @property {Listed} recording
 */

/** @param {Unnamed} unnamed @param {HTMLInputElement} tick @param {(message: string) => void} report */
function row({ id, speaker, seconds, start, introduced_as, doubt, recording }, tick, report) {
  const about = `${speaker} in ${recording.name}`;
  const facts = listed(recording.folder, shortDay(recording.began), speaker, length(seconds));
  return box(
    "unnamed",
    element(
      "label",
      {},
      tick,
      element(
        "span",
        { className: "about" },
        text("name", recording.name),
        text("faint", facts),
        introduced_as && text("faint", `Introduced as ${introduced_as}`),
        doubt && text("message trouble", doubt),
      ),
    ),
    element(
      "a",
      {
        className: "button quiet",
        href: editorLink(recording.id, start),
        target: "_blank",
        ariaLabel: `Open: ${about}`,
      },
      "Open",
    ),
    playButton(id, about, report),
  );
}

/** @param {string} name @param {Listed[]} recordings */
const mayMerge = (name, recordings) =>
  ask(
    "Make two speakers one?",
    [
      element("p", {}, `More than one speaker would be named ${name}, and so become one person, in:`),
      list(
        "",
        recordings.map((one) => text("name", one.name)),
      ),
    ],
    "They are one person",
    "Go back",
  );

/** @param {number} voice */
export async function askWhoItIs(voice) {
  /** @type {{ name: string, speakers: Unnamed[] }} */
  const { name: likeliest, speakers } = await get(`voices/${voice}`);
  const name = element("input", { value: likeliest, required: true, maxLength: 100, dir: "auto", autofocus: true });
  const ticks = speakers.map(({ doubt }) => element("input", { type: "checkbox", checked: !doubt }));
  const [trouble, submit] = [
    element("p", { className: "trouble", role: "alert" }),
    element("button", { className: "primary" }),
  ];
  /** @param {boolean} isTicked */
  const chosen = (isTicked) => speakers.filter((_, place) => ticks[place].checked === isTicked);
  /** @param {string} message */
  const report = (message) => trouble.replaceChildren(message);

  function count() {
    const recordings = new Set(chosen(true).map(({ recording }) => recording.id)).size;
    submit.textContent = `Name in ${counted(recordings, "recording")}`;
  }

  async function give() {
    const [ticked, unticked] = [true, false].map((state) => chosen(state).map(({ id }) => id));
    const naming = { name: name.value.trim(), ticked, unticked };
    /** @type {Listed[]} */
    const merges = await send("POST", "namings/merges", naming);
    if (merges.length && !(await mayMerge(naming.name, merges))) return;
    await send("POST", "namings", { ...naming, merging: merges.map(({ id }) => id) });
    made.close();
    toast(`Naming ${naming.name}. It can be undone under “Names given”.`);
    redraw();
  }

  const form = element(
    "form",
    { onchange: count },
    field("Name", name),
    element(
      "p",
      { className: "faint" },
      "Listen, and untick anyone else. Those least like the rest come first. New recordings will get the name too.",
    ),
    list(
      "card",
      speakers.map((unnamed, place) => row(unnamed, ticks[place], report)),
    ),
    box(
      "outcome",
      trouble,
      box(
        "choices",
        button("Cancel", () => made.close()),
        submit,
      ),
    ),
  );
  let isSending = false;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (isSending) return;
    isSending = true;
    await give().catch((error) => report(error.message));
    isSending = false;
  };
  count();
  const made = dialog("Who is this?", form);
  made.className = "wide";
  made.addEventListener("close", stopPlaying);
}
