// What has been deleted, and can still be restored.

import { rowButton } from "../adding.js";
import { get, send } from "../api.js";
import { ask, attempt, toast } from "../dialogs.js";
import { box, button, text } from "../dom.js";
import { empty, heading, list } from "../parts.js";
import { moment, size } from "../wording.js";

const ICON = "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5";

/** @param {BinItem[]} items */
async function erase(items) {
  const what = items.length > 1 ? counted(items.length, "recording") : `“${items[0].name}”`;
  const warning = element(
    "p",
    {},
    `${what} will be gone, with every transcript and correction. This cannot be undone.`,
  );
  if (!(await ask("Delete for good?", [warning], "Delete for good"))) return;
  for (const { id } of items) await send("DELETE", `bin/${id}`);
}

/** @param {BinItem} item */
function row(item) {
  const { id, name, folder, at, who, bytes } = item;
  const restore = () => send("POST", `bin/${id}/restore`).then(() => toast(`Restored “${name}”.`));
  const made = box(
    "job",
    box(
      "about",
      text("name", name),
      text("faint", listed(folder, `Deleted ${moment(at)}${who ? ` by ${who}` : ""}`, size(bytes))),
    ),
    box(
      "choices",
      rowButton("Restore", name, attempt(restore)),
      rowButton(
        "Delete for good",
        name,
        attempt(() => erase([item])),
      ),
    ),
  );
  made.dataset.key = id;
  return made;
}

/** @type {View} */
export const binView = {
  path: "bin",
  label: "Bin",
  icon: ICON,
  async draw() {
    /** @type {BinItem[]} */
    const items = await get("bin");
    const emptier = button(
      "Empty the bin",
      attempt(() => erase(items)),
    );
    emptier.dataset.key = items.map(({ id }) => id).join();
    return [
      heading("Bin", "Recordings stay here until someone deletes them for good", items.length && emptier),
      items.length
        ? list("card", items.map(row))
        : empty(ICON, "The bin is empty", "A recording that you delete comes here first."),
    ];
  },
};
