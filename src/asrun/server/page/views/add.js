// Adding recordings to the workspace, and the queue of jobs.

import { dropZone, jobRow, openButton, rowButton, uploadList } from "../adding.js";
import { editorLink, get, send } from "../api.js";
import { attempt } from "../dialogs.js";
import { box, button } from "../dom.js";
import { heading, ICONS, list, section } from "../parts.js";
import { cancel, isActive, uploads } from "../uploads.js";

/** @param {string} method @param {string} path */
const call = (method, path) => attempt(() => send(method, `jobs/${path}`));

/** @param {Job} job */
function row(job) {
  const { id, name, state, result } = job;
  const hasStopped = state === "failed" || state === "cancelled";
  return jobRow(
    `job ${id}`,
    job,
    state === "done" && openButton(name, editorLink(result)),
    (state === "waiting" || state === "running") && rowButton("Cancel", name, call("POST", `${id}/cancel`)),
    hasStopped && rowButton("Try again", name, call("POST", `${id}/retry`)),
    hasStopped && rowButton("Remove", name, call("DELETE", `${id}`)),
  );
}

/** @param {Status} status */
const unfinished = ({ jobs }) => (jobs.waiting ?? 0) + (jobs.running ?? 0);

function cancelAll() {
  for (const upload of uploads.filter(isActive)) cancel(upload);
  return send("POST", "jobs/cancel");
}

/** @type {View} */
export const addView = {
  path: "add",
  label: "Add",
  icon: ICONS.upload,
  badge: (status) => unfinished(status) + uploads.filter(isActive).length,
  redraws: "always",
  async draw() {
    /** @type {[Job[], Status]} */
    const [jobs, status] = await Promise.all([get("jobs"), get("status")]);
    const [sending, { done, failed }] = [uploads.filter(isActive).length, status.jobs];
    const facts = listed(
      sending && `${sending} to upload`,
      unfinished(status) && `${unfinished(status)} to transcribe`,
      done && `${done} ready`,
      failed && counted(failed, "failure"),
    );
    const actions = box(
      "choices",
      unfinished(status) + sending > 1 && button("Cancel all", attempt(cancelAll), { id: "cancel-all" }),
      done && button("Clear those that are ready", call("POST", "clear"), { id: "clear" }),
    );
    const advice = element("p", { className: "faint" }, "Keep this tab open until these have been sent.");
    return [
      heading("Add recordings", facts || "Nothing is waiting"),
      dropZone("Once they are uploaded, you can close this tab."),
      box("", uploads.length && section("Uploads", sending && advice, uploadList())),
      box("", jobs.length && section("Jobs", list("card", jobs.map(row)))),
      actions,
    ];
  },
};
