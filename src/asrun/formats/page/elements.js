// Finding and placing elements.

/** @type {<Id extends string>(id: Id) => Id extends keyof Elements ? Elements[Id] : HTMLElement} */
const $ = (id) => /** @type {any} */ (document.getElementById(id));
/** @type {Settings} */
const settings = JSON.parse($("settings").textContent);

/** @param {Event} event */
const targetOf = (event) => /** @type {HTMLElement} */ (event.target);

/**
 * Make a text area as tall as its text.
 * @param {HTMLTextAreaElement} box
 */
function fitHeight(box) {
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
}

/**
 * Make `nodes` the children of `parent`. Only those that changed are touched, so that the view stays where it is.
 * @param {HTMLElement} parent @param {Element[]} nodes @param {Element} [unmoved]
 */
function placeChildren(parent, nodes, unmoved) {
  const wanted = new Set([...nodes, unmoved]);
  for (const node of [...parent.children]) if (!wanted.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    // Moving a node would take the keyboard from it.
    if (next && next === unmoved) next = next.nextSibling;
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * Scroll `pane`, and nothing around it, if `node` is out of sight.
 * @param {HTMLElement} pane @param {HTMLElement} node
 */
function revealIn(pane, node) {
  const [box, view] = [node.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < view.top || box.bottom > view.bottom - 40) pane.scrollTop += box.top - view.top - view.height / 3;
}
