// Buttons that play a few seconds of one speaker. Only one plays at a time.

import { request } from "../api.js";
import { toast } from "../dialogs.js";
import { button, icon } from "../dom.js";

const sound = new Audio();
let playing = 0;

/** @param {number} id 0 for none. */
function mark(id) {
  playing = id;
  for (const one of document.querySelectorAll("[data-voice]"))
    one.ariaPressed = String(one.getAttribute("data-voice") === String(id));
}

export function stopPlaying() {
  sound.pause();
  mark(0);
}

/** @param {number} id @param {(message: string) => void} report */
async function toggle(id, report) {
  if (playing === id) return stopPlaying();
  mark(id);
  const url = `api/voices/${id}/clip`;
  sound.src = url;
  try {
    await sound.play();
  } catch {
    if (playing !== id) return; // It was stopped while it loaded.
    mark(0);
    // The element does not tell what the server said.
    report(
      await request("GET", url).then(
        () => "The browser cannot play this.",
        (error) => error.message,
      ),
    );
  }
}

/** @param {number} id @param {string} about @param {(message: string) => void} [report] */
export function playButton(id, about, report = toast) {
  const made = button(icon("M8 5v14l11-7z"), () => toggle(id, report), {
    className: "play",
    ariaLabel: `Play: ${about}`,
    ariaPressed: String(playing === id),
  });
  made.append(icon("M7 7h10v10H7z"));
  made.dataset.voice = String(id);
  return made;
}

sound.onended = stopPlaying;
addEventListener("hashchange", stopPlaying);
