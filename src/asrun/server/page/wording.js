// Numbers, times and days as the page writes them.

/** Such as 40 s, 12 min, 3 h 5 min or 1,204 h. @param {number} seconds */
export function length(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 59.5) return `${Math.round(seconds)}\u00a0s`;
  if (minutes < 60) return `${minutes}\u00a0min`;
  if (minutes >= 6000) return `${Math.round(minutes / 60).toLocaleString("en")}\u00a0h`;
  return `${Math.floor(minutes / 60)}\u00a0h${minutes % 60 ? ` ${minutes % 60}\u00a0min` : ""}`;
}

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`);

export const DAY_SECONDS = 86_400;

/** A recording's own local time, counted as if it were UTC, so that the reader's zone never moves it. @param {string} time */
export const secondsOf = (time) => Date.parse(`${time.length > 10 ? time.slice(0, 19) : `${time}T00:00`}Z`) / 1000;

/** @param {number} seconds From `secondsOf`. */
export const dayOf = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 10);

/** @param {number} seconds From `secondsOf`. */
export const timeOfDay = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 16);

/** @param {string} day @param {Intl.DateTimeFormatOptions} [parts] */
export const dayName = (day, parts = { weekday: "long", day: "numeric", month: "long", year: "numeric" }) =>
  new Date(secondsOf(day.slice(0, 10)) * 1000).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });

/** @param {string} day */
export const shortDay = (day) => dayName(day, { day: "numeric", month: "short", year: "numeric" });

/** A true moment, in the reader's zone. @param {number} seconds */
export const moment = (seconds) =>
  new Date(seconds * 1000).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });

/** The server's messages begin with a small letter, unless with a file's name. @param {string} message */
export const sentence = (message) =>
  message.replace(/^\p{Ll}(?=\p{Ll}*[ ,])/u, (letter) => letter.toUpperCase()).replace(/[^.?!…]$/, "$&.");
