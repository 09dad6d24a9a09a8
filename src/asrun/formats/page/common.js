// What the editor and the server's page both use. Each loads it first, as a plain script, so these names are global.

/** @param {Content[]} children */
const present = (children) => /** @type {(Node | string)[]} */ (children.filter(Boolean));

/**
 * A new element. Strings become text nodes, so users' text is never read as markup.
 * @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>, ...children: Content[]) => HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

/**
 * Have the browser download a file.
 * @param {Blob} file @param {string} name
 */
function downloadAs(file, name) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Such as 4:05 or 1:04:05.
 * @param {number} seconds
 */
function clock(seconds) {
  const whole = Math.floor(seconds + 0.001);
  /** @param {number} number */
  const two = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return whole < 3600 ? `${minutes}:${two(whole)}` : `${Math.floor(whole / 3600)}:${two(minutes)}:${two(whole)}`;
}

/**
 * With hundredths of a second.
 * @param {number} seconds
 */
const exactClock = (seconds) => clock(Number(seconds.toFixed(2))) + seconds.toFixed(2).slice(-3);

/**
 * Seconds from 83.5, 1:23.5, 2:45:41 or 2h45m41s, or NaN.
 * @param {string} text
 */
function parseClock(text) {
  const parts =
    text
      .trim()
      .replace(",", ".")
      .match(/^(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d*)?)$/) ??
    text.trim().match(/^(?=.)(?:(\d+)h)?(?:(\d+)m)?(?:(\d+(?:\.\d+)?)s)?$/);
  return parts ? parts.slice(1).reduce((total, part) => 60 * total + Number(part ?? 0), 0) : NaN;
}

/** @param {number} count @param {string} one @param {string} [many] */
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {...Content} facts */
const listed = (...facts) => facts.filter(Boolean).join(" · ");

/** @param {Edit} edit */
const idOf = (edit) => edit.records[0].id;
