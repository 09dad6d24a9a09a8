// Making and updating elements.

/** @param {string} className @param {...Content} children */
export const box = (className, ...children) => element("div", { className }, ...children);

/** Text whose direction is its own. @param {string} className @param {...Content} children */
export const text = (className, ...children) => element("span", { className, dir: "auto" }, ...children);

/** @param {Content} label @param {() => unknown} onclick @param {Partial<HTMLButtonElement>} [properties] */
export const button = (label, onclick, properties) =>
  element("button", { type: "button", onclick, ...properties }, label);

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Node} children */
export function drawing(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} path Strokes in a square of 24. */
export const icon = (path) =>
  drawing("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, drawing("path", { d: path }));

/** @template {HTMLElement} Made @param {Made} made @param {Record<string, string | number>} properties */
export function styled(made, properties) {
  for (const [name, value] of Object.entries(properties)) made.style.setProperty(name, String(value));
  return made;
}

/**
 * Make `parent` hold `children`. Nodes that are already right stay, and with them the focus and any click under way.
 * Their handlers stay too, so an element whose handlers act on one item must differ from others by an attribute.
 * @param {Node} parent @param {Content[]} children
 */
export function update(parent, children) {
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  const old = [...parent.childNodes];
  for (const [place, node] of wanted.entries()) {
    if (!old[place]) parent.appendChild(node);
    else if (!old[place].cloneNode().isEqualNode(node.cloneNode())) old[place].replaceWith(node);
    else if (!old[place].isEqualNode(node)) update(old[place], [...node.childNodes]);
  }
  for (const node of old.slice(wanted.length)) node.remove();
}
