// The files that this tab is sending, one at a time, in the order in which they were added.

import { ApiError, callerHeaders, pause, query, redraw, server } from "./api.js";
import { TabBackend } from "./tab_backend.js";

const RETRY_SECONDS = 3;
const MOST_TRIES = 40;

/** @type {Upload[]} */
export const uploads = [];
/** What the next files are added with. */
export const choices = { language: "", folder: "" };
let [added, isSending] = [0, false];

/** @param {Upload} upload */
export const isActive = ({ state }) => state === "waiting" || state === "running";

/** Every file of a drop, through any folders. It must be called during the drop's event. @param {DataTransfer} data */
export async function droppedFiles(data) {
  const items = [...data.items].filter(({ kind }) => kind === "file");
  const found = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : [{ file, path: file.name }];
  });
  return (await Promise.all(found)).flat();
}

/** @param {FileSystemEntry} entry @returns {Promise<Dropped[]>} */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {Dropped[][]} */
  const found = [];
  // A reader gives at most a hundred entries at a time.
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found.flat().sort((one, other) => one.path.localeCompare(other.path));
    for (const inner of entries) found.push(await filesUnder(inner));
  }
}

/** A folder's hidden files, such as .DS_Store, are left out. @param {Dropped[]} files */
export function add(files) {
  for (const { file, path } of files) {
    if (path.includes("/") && /(^|\/)\./.test(path)) continue;
    const place = server.about.workspace && choices.folder ? `${choices.folder}/${path}` : path;
    uploads.push({ key: ++added, file, path: place, language: choices.language, state: "waiting" });
  }
  sendAll();
}

/** @param {Upload} upload */
export function cancel(upload) {
  upload.state = "cancelled";
  upload.request?.abort();
  redraw();
}

/** @param {Upload} upload */
export function retry(upload) {
  Object.assign(upload, { state: "waiting", message: undefined });
  sendAll();
}

/** @param {Upload} upload */
export function forget(upload) {
  if (uploads.includes(upload)) uploads.splice(uploads.indexOf(upload), 1);
  redraw();
}

async function sendAll() {
  redraw();
  if (isSending) return;
  isSending = true;
  for (let upload = uploads.find(isActive); upload; upload = uploads.find(isActive)) {
    upload.state = "running";
    try {
      await sendWithRetries(upload);
    } catch (error) {
      if (isActive(upload)) Object.assign(upload, { state: "failed", message: /** @type {Error} */ (error).message });
    }
    redraw();
  }
  isSending = false;
  dispatchEvent(new Event("uploaded"));
}

/** A server that is restarting, or full, is tried again. @param {Upload} upload */
async function sendWithRetries(upload) {
  const { most_megabytes, workspace } = server.about;
  if (upload.file.size > most_megabytes * 1e6)
    throw new ApiError(413, `this file is over ${most_megabytes} MB; send only its sound`);
  for (let tries = 1; upload.state === "running"; tries++) {
    try {
      return await (workspace ? store(upload) : transcribe(upload));
    } catch (error) {
      if (!(error instanceof ApiError && error.isTransient && isActive(upload)) || tries === MOST_TRIES) throw error;
      // A file that has been moved or cannot be read fails just as a lost connection does.
      await upload.file.slice(0, 1).arrayBuffer();
      upload.step = { task: "Waiting for the server" };
      await pause(RETRY_SECONDS);
    }
  }
}

/** @param {Upload} upload */
async function store(upload) {
  const { path, language, file } = upload;
  await post(upload, `api/jobs${query({ path, language, modified: file.lastModified / 1000 })}`);
  forget(upload);
}

/** @param {Upload} upload */
async function transcribe(upload) {
  const last = lastEvent(await post(upload, "page/transcriptions"));
  if (!last?.result) throw new ApiError(last?.error ? 400 : 0, last?.error?.message);
  last.result.media = { ...last.result.media, path: upload.file.name };
  Object.assign(upload, { state: "done", backend: new TabBackend(last) });
}

/** The answer's text. Unlike fetch, this tells how much has been sent. @param {Upload} upload @param {string} url */
function post(upload, url) {
  const [request, form] = [new XMLHttpRequest(), new FormData()];
  form.append("language", upload.language);
  form.append("file", upload.file);
  Object.assign(upload, { request, step: { task: "Uploading" } });
  request.upload.onprogress = ({ loaded, total }) => {
    upload.step = loaded < total ? { task: "Uploading", done: loaded, total } : { task: "Waiting in the queue" };
  };
  request.onprogress = () => {
    const step = lastEvent(request.responseText);
    if (step?.task) upload.step = step;
  };
  request.open("POST", url);
  for (const [name, value] of Object.entries(callerHeaders())) request.setRequestHeader(name, value);
  request.send(form);
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      if (request.status === 200) return resolve(request.responseText);
      if (request.status === 401) dispatchEvent(new Event("signedout"));
      const isJson = request.getResponseHeader("content-type") === "application/json";
      reject(new ApiError(request.status, isJson ? JSON.parse(request.responseText).error.message : undefined));
    };
  });
}

/** The newest complete event of a stream. JSON holds no bare newline, so a blank line ends each. @param {string} stream */
function lastEvent(stream) {
  const lines = stream.slice(0, stream.lastIndexOf("\n\n") + 1).split("\n");
  const line = lines.findLast((one) => one.startsWith("data: "));
  return line && JSON.parse(line.slice("data: ".length));
}

// Without a workspace, a result exists only in this tab.
addEventListener("beforeunload", (event) => {
  if (uploads.some((upload) => isActive(upload) || upload.backend)) event.preventDefault();
});
