// The editor in a frame.

/**
 * Add the editor to `place`. Whatever is being typed is kept when the signal aborts.
 * @param {HTMLElement} place @param {Backend} backend @param {string} title @param {AbortSignal} signal
 * @returns {Promise<EditorControls>}
 */
export function showEditor(place, backend, title, signal) {
  const frame = /** @type {EditorFrame} */ (element("iframe", { title: "Editor", src: "editor" }));
  frame.dropped = (data) => dispatchEvent(new CustomEvent("dropped", { detail: data }));
  document.title = `${title} · asrun`;
  place.append(frame);
  return new Promise((resolve) => {
    frame.connect = (controls) => {
      frame.onload = () => {
        controls.setTitle(title);
        frame.contentWindow.focus();
        signal.addEventListener("abort", controls.commitTyping);
        // Before the page's own handlers, which warn of anything that is not yet saved.
        addEventListener("beforeunload", controls.commitTyping, { signal, capture: true });
        resolve(controls);
      };
      return backend;
    };
  });
}
