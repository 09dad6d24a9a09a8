// The page: signing in, the menu, choosing the view by the address, and keeping it up to date.

import { ApiError, get, link, pause, request, server, user } from "./api.js";
import { askName, signIn, toast } from "./dialogs.js";
import { box, button, icon, text, update } from "./dom.js";
import { heading } from "./parts.js";
import { add, droppedFiles } from "./uploads.js";
import { WITH_A_WORKSPACE, WITHOUT_A_WORKSPACE } from "./views/index.js";

const POLL_SECONDS = 1;
const [place, sidebar, offline] = ["view", "sidebar", "offline"].map((id) => document.getElementById(id));

/** @type {Status} */
let status = { revision: 0, unread: 0, jobs: {}, stations: 0 };
let showing = new AbortController();
let drawings = 0;
/** @type {Promise<unknown>} */
let signingIn = null;

const views = () => (server.about.workspace ? WITH_A_WORKSPACE : WITHOUT_A_WORKSPACE);

function current() {
  const [path, parameters] = location.hash.replace(/^#\/?/, "").split("?");
  return {
    view: views().find((view) => view.path === path) ?? views()[0],
    parameters: new URLSearchParams(parameters),
  };
}

/** @param {View} view */
function menuItem(view) {
  const badge = view.badge?.(status);
  return element(
    "a",
    { href: link(view.path), ariaCurrent: view === current().view ? "page" : null },
    icon(view.icon),
    element("span", {}, view.label),
    badge && element("span", { className: "badge" }, String(badge)),
  );
}

async function signOut() {
  await request("DELETE", "session");
  location.reload();
}

function drawMenu() {
  const shown = views().filter((view) => view.label && (view.isListed?.(status) ?? true));
  sidebar.hidden = !server.about.workspace || Boolean(current().view.open);
  update(sidebar, [
    box("brand", element("img", { src: "static/logo.svg", alt: "" }), text("", server.about.workspace)),
    element("nav", { ariaLabel: "Views" }, ...shown.map(menuItem)),
    box(
      "account",
      element("p", { className: "faint" }, status.unread > 1 && `Reading ${counted(status.unread, "result")}…`),
      button(user.name || "Add your name", askName, { className: "quiet" }),
      server.about.has_key && button("Sign out", signOut, { className: "quiet" }),
    ),
  ]);
}

/** @param {unknown} error */
const failure = (error) => [
  heading("This cannot be shown", /** @type {Error} */ (error).message),
  element("a", { className: "button", href: link("") }, "Go to the start"),
];

/** Draw the view. A drawing that a later one has overtaken is dropped. @param {boolean} isNew */
async function draw(isNew) {
  const [{ view, parameters }, drawing, { signal }] = [current(), ++drawings, showing];
  drawMenu();
  if (!view.draw) return;
  const content = await view.draw(parameters).catch((error) => (isNew || !error.isTransient ? failure(error) : null));
  if (drawing !== drawings || signal.aborted || !content) return;
  const [hasMoved, focused] = [place.dataset.at !== location.hash, document.activeElement.id];
  if (place.className !== `view-${view.path}`) place.replaceChildren();
  place.className = `view-${view.path}`;
  update(place, content);
  place.ariaBusy = null;
  if (!hasMoved) return;
  place.dataset.at = location.hash;
  document.title = `${place.querySelector("h1").textContent} · asrun`;
  scrollTo(0, 0);
  /** @type {HTMLElement} */
  const target =
    place.querySelector("[autofocus]") ??
    (place.contains(document.getElementById(focused)) ? document.getElementById(focused) : place);
  target.focus({ preventScroll: true });
}

async function navigate() {
  showing.abort();
  showing = new AbortController();
  const [{ view, parameters }, { signal }] = [current(), showing];
  for (const dialog of document.querySelectorAll("dialog.wide")) dialog.remove();
  if (place.className === "whole") place.replaceChildren();
  place.ariaBusy = "true";
  await draw(true);
  if (!view.open) return;
  Object.assign(place, { className: "whole", ariaBusy: null }).replaceChildren();
  place.dataset.at = location.hash;
  await view.open(place, parameters, signal).catch((error) => {
    if (signal.aborted) return;
    place.className = "";
    update(place, failure(error));
  });
}

async function poll() {
  const earlier = status;
  try {
    if (server.about.workspace) status = await get("status");
    offline.hidden = true;
  } catch (error) {
    offline.hidden = !(error instanceof ApiError) || error.status === 401;
    return;
  }
  const { redraws } = current().view;
  const isTyping = document.activeElement.matches("input, select");
  if (redraws === "always" || (!redraws && !isTyping && earlier.revision !== status.revision)) await draw(false);
  else drawMenu();
}

/** @param {DataTransfer} data */
async function take(data) {
  const files = await droppedFiles(data).catch((error) => toast(`That could not be read: ${error.message}`));
  if (!files) return;
  add(files);
  const progress = link(server.about.workspace ? "add" : "");
  if (!files.length) toast("That holds no files.");
  else if (current().view.open)
    toast(`Adding ${counted(files.length, "file")}.`, element("a", { href: progress }, "Show"));
  else location.hash = progress;
}

addEventListener("signedout", () => {
  signingIn ??= signIn().then(() => {
    signingIn = null;
    if (server.about && !place.querySelector("iframe")) navigate();
  });
});

while (!server.about) {
  try {
    server.about = await (await request("GET", "page/about")).json();
  } catch {
    offline.hidden = Boolean(signingIn);
    await (signingIn ?? pause(POLL_SECONDS));
  }
}

addEventListener("hashchange", navigate);
addEventListener("redraw", () => draw(false));
addEventListener("dropped", (event) => take(/** @type {CustomEvent} */ (event).detail));
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
addEventListener("dragleave", () => document.body.classList.remove("dragging"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dragging");
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  take(event.dataTransfer);
});

if (server.about.workspace) status = await get("status").catch(() => status);
navigate();
for (;;) {
  await pause(POLL_SECONDS);
  if (!document.hidden && !signingIn) await poll();
}
