// Text: tokens, folding, checksums and quoting. Python gives the rules for the first two in `settings`.

/** @param {Word[]} words */
const textOf = (words) =>
  words
    .map((word) => word.word)
    .join("")
    .trim();
const UNSPACED = new RegExp(`^${settings.unspaced}`, "u");
const TOKEN = new RegExp(settings.token, "gu");
/** @param {string} text */
const tokensOf = (text) => (UNSPACED.test(text) ? text : ` ${text}`).match(TOKEN) ?? [];
/** @param {string} text */
const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.replace(/[ \t]+/g, " ").trim())
    .filter(Boolean);

const IGNORED = new RegExp(`${settings.accents}|\\p{Cf}|(?![${settings.signs}])\\p{P}`, "gu");
const LETTERS_TO_FOLD = new RegExp(`[${Object.keys(settings.plain_letters).join("")}]`, "gu");

/**
 * Text without case, accents or punctuation. A dash becomes a space.
 * @param {string} text
 */
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, (mark) => (/\p{Pd}/u.test(mark) ? " " : ""))
    .replace(LETTERS_TO_FOLD, (letter) => settings.plain_letters[letter])
    .replace(/\s+/g, " ");

/**
 * How many tokens two lists share at their starts, and how many of the rest at their ends.
 * @param {string[]} one @param {string[]} other
 */
function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head].trim() === other[head].trim()) head++;
  while (head + tail < most && one.at(-1 - tail).trim() === other.at(-1 - tail).trim()) tail++;
  return [head, tail];
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let value = byte;
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});
const utf8 = new TextEncoder();

/**
 * CRC-32, as in a segment's `check`.
 * @param {string} text
 */
function checksum(text) {
  let value = -1;
  for (const byte of utf8.encode(text)) value = (value >>> 8) ^ CRC_TABLE[(value ^ byte) & 255];
  return (~value >>> 0).toString(16).padStart(8, "0");
}

/** @param {string} path */
function shellQuoted(path) {
  if (/^[\w./:-]+$/.test(path)) return path;
  return navigator.userAgent.includes("Windows") ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
