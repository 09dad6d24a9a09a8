// Calls to the server, and addresses within the page.

import { sentence } from "./wording.js";

/** What the server said of itself, once the page has signed in. */
export const server = { about: /** @type {About} */ (null) };

/** This tab. Its edits never conflict with each other. */
const CLIENT = crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);

/** The name that labels this person's edits. A browser may refuse to store it. */
export const user = {
  remembered: "",
  get name() {
    try {
      return localStorage.getItem("asrun:name") ?? "";
    } catch {
      return this.remembered;
    }
  },
  set name(name) {
    try {
      localStorage.setItem("asrun:name", name);
    } catch {
      this.remembered = name;
    }
  },
};

export const callerHeaders = () => ({ "x-asrun-who": encodeURIComponent(user.name), "x-asrun-client": CLIENT });

export class ApiError extends Error {
  /** @param {number} status 0 if the server did not answer. @param {string} [message] */
  constructor(status, message = "the server does not answer; check the connection, and try again") {
    super(sentence(message));
    this.status = status;
  }

  /** Whether the same request may well succeed later. */
  get isTransient() {
    return [0, 401, 408, 429, 502, 503, 504].includes(this.status);
  }
}

/** @typedef {Record<string, string | number | boolean | null | undefined>} Parameters */

/** @param {Parameters} parameters Empty ones are left out. */
export function query(parameters) {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value || value === 0 ? [[name, String(value)]] : [],
  );
  return given.length ? `?${new URLSearchParams(given)}` : "";
}

/** @param {string} path @param {Parameters} [parameters] */
export const link = (path, parameters = {}) => `#/${path}${query(parameters)}`;

/** @param {string} id @param {number} [time] */
export const editorLink = (id, time) => link("recording", { id, t: time || null });

/** The response, if it is a success. @param {string} method @param {string} url @param {object} [body] */
export async function request(method, url, body) {
  const headers = { ...callerHeaders(), ...(body && { "content-type": "application/json" }) };
  const response = await fetch(url, { method, headers, body: JSON.stringify(body) }).catch(() => Response.error());
  if (response.ok) return response;
  if (response.status === 401 && url !== "session") dispatchEvent(new Event("signedout"));
  const answer = await response.json().catch(() => ({}));
  throw new ApiError(response.status, answer.error?.message);
}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<any>} */
export async function send(method, path, body) {
  const response = await request(method, `api/${path}`, body);
  return response.json().catch(() => Promise.reject(new ApiError(0)));
}

/** @param {string} path @param {Parameters} [parameters] */
export const get = (path, parameters = {}) => send("GET", path + query(parameters));

/** @param {number} seconds */
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));

/** Ask the page to draw its view again now. */
export const redraw = () => dispatchEvent(new Event("redraw"));
