// Dialogs, and brief messages.

import { redraw, request, user } from "./api.js";
import { box, button } from "./dom.js";

let dialogs = 0;

/** Show a modal dialog, which removes itself once closed. @param {string} title @param {...Content} content */
export function dialog(title, ...content) {
  const heading = element("h2", { id: `dialog-${++dialogs}` }, title);
  const close = button("✕", () => made.close(), { className: "quiet", ariaLabel: "Close" });
  const made = element("dialog", { onclose: () => made.remove() }, box("dialog-top", heading, close), ...content);
  made.setAttribute("aria-labelledby", heading.id);
  document.body.append(made);
  made.showModal();
  return made;
}

/**
 * Whether the user chose `yes`. The other choice has the focus, and is what Esc means.
 * @param {string} title @param {Content[]} content @param {string} yes @param {string} [no] @returns {Promise<boolean>}
 */
export function ask(title, content, yes, no = "Cancel") {
  const choices = box(
    "choices",
    button(no, () => made.close(), { autofocus: true }),
    button(yes, () => made.close("yes"), { className: "primary" }),
  );
  const made = dialog(title, ...content, choices);
  return new Promise((resolve) => made.addEventListener("close", () => resolve(made.returnValue === "yes")));
}

let toastTimer = 0;

/** @param {...Content} content */
export function toast(...content) {
  const place = document.getElementById("toast");
  place.replaceChildren(...present(content));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => place.replaceChildren(), 9000);
}

/** A handler that does something, says why if it fails, and draws the view again. @param {() => Promise<unknown>} action */
export const attempt = (action) => () =>
  action()
    .catch((error) => toast(error.message))
    .finally(redraw);

/** @param {string} label @param {HTMLElement} control */
export const field = (label, control) => element("label", { className: "field" }, element("span", {}, label), control);

const nameInput = () => element("input", { value: user.name, maxLength: 80, autocomplete: "name", dir: "auto" });

export function askName() {
  const name = nameInput();
  name.autofocus = true;
  const form = element(
    "form",
    { method: "dialog" },
    field("Colleagues see it beside your edits", name),
    box("choices", element("button", { className: "primary" }, "Keep")),
  );
  form.onsubmit = () => {
    user.name = name.value.trim();
    redraw();
  };
  dialog("Your name", form);
}

/** Resolves once the right key has been given. It lies over the page, so that nothing under way is lost. */
export function signIn() {
  const key = element("input", { type: "password", required: true, autofocus: true, autocomplete: "current-password" });
  const [name, trouble] = [nameInput(), element("p", { className: "trouble", role: "alert" })];
  const form = element(
    "form",
    {},
    element("p", { className: "faint" }, "Whoever runs this server has its key. This browser needs it only once."),
    field("Key", key),
    field("Your name, for colleagues to see (optional)", name),
    trouble,
    element("button", { className: "primary" }, "Sign in"),
  );
  const made = dialog("Sign in to asrun", form);
  made.className = "sign-in";
  made.querySelector(".dialog-top button").replaceWith(element("img", { src: "static/logo.svg", alt: "" }));
  made.onclose = () => made.showModal();
  return new Promise((resolve) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      try {
        await request("POST", "session", { key: key.value.toWellFormed() });
      } catch (error) {
        trouble.textContent = /** @type {Error} */ (error).message;
        return key.select();
      }
      user.name = name.value.trim();
      made.remove();
      resolve();
    };
  });
}
