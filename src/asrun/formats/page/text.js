// Text, times and elements. Users' text only ever enters the page as text nodes.

const $ = (id) => document.getElementById(id);
const settings = JSON.parse($("settings").textContent);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function clock(seconds) {
  const whole = Math.floor(seconds + 0.001);
  const two = (number) => String(number % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return whole < 3600 ? `${minutes}:${two(whole)}` : `${Math.floor(whole / 3600)}:${two(minutes)}:${two(whole)}`;
}

const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const textOf = (words) => words.map((word) => word.word).join("").trim();
const middle = (span) => (span.start + span.end) / 2;
const toMilliseconds = (seconds) => Math.round(seconds * 1000) / 1000;

/** The place of the last item whose key is at most `value`, or -1. */
function lastAtMost(items, value, key) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const half = (low + high) >> 1;
    if (key(items[half]) <= value) low = half + 1;
    else high = half;
  }
  return low - 1;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});
const utf8 = new TextEncoder();

/** CRC-32, as in a segment's `check`. */
function checksum(text) {
  let value = -1;
  for (const byte of utf8.encode(text)) value = (value >>> 8) ^ CRC_TABLE[(value ^ byte) & 255];
  return (~value >>> 0).toString(16).padStart(8, "0");
}

/** JSON with each word or span on one line, as asrun writes it. */
function laidOut(value, newline = "\n") {
  const inner = `${newline}  `;
  if (Array.isArray(value) && value.length) {
    return `[${inner}${value.map((item) => laidOut(item, inner)).join(`,${inner}`)}${newline}]`;
  }
  if (value?.constructor !== Object) return JSON.stringify(value);
  const entries = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${JSON.stringify(key)}: ${laidOut(item, inner)}`);
  const isFlat = "start" in value && !("words" in value);
  return isFlat ? `{${entries.join(", ")}}` : `{${inner}${entries.join(`,${inner}`)}${newline}}`;
}
