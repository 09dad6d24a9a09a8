// Spans of time, and searching lists of them.

/** @param {number} value @param {number} least @param {number} most */
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
/** @param {Span} span */
const lengthOf = (span) => span.end - span.start;
/** @param {Span} one @param {Span} other */
const overlap = (one, other) => Math.min(one.end, other.end) - Math.max(one.start, other.start);
/** @param {Span} span @param {Span} item */
const holds = (span, item) => span.start < middle(item) && middle(item) < span.end;
/** @param {Span[]} spans */
const extentOf = (spans) => ({
  start: Math.min(...spans.map(({ start }) => start)),
  end: Math.max(...spans.map(({ end }) => end)),
});
/** @param {Span} one @param {Span} other */
const hasTimesOf = (one, other) => one.start === other.start && one.end === other.end;
/** @param {Span} one @param {Span} other */
const byStart = (one, other) => one.start - other.start;
/** @param {Partial<Span>} one @param {Partial<Span>} other */
const sameChannel = (one, other) => (one.channel ?? 1) === (other.channel ?? 1);
/** @param {Span} span */
const middle = (span) => (span.start + span.end) / 2;
/** @param {number} seconds */
const toMilliseconds = (seconds) => Math.round(seconds * 1000) / 1000;

/**
 * The item with the most seconds, if any has some.
 * @template T
 * @param {T[]} items @param {(item: T) => number} seconds
 */
const longest = (items, seconds) =>
  items.reduce((best, item) => (seconds(item) > (best ? seconds(best) : 0) ? item : best), undefined);

/**
 * The place of the last item whose key is at most `value`, or -1.
 * @template T
 * @param {T[]} items @param {number} value @param {(item: T) => number} key
 */
function lastAtMost(items, value, key) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const half = (low + high) >> 1;
    if (key(items[half]) <= value) low = half + 1;
    else high = half;
  }
  return low - 1;
}

/**
 * The place of the next item after `from` that passes the test, going round in the direction of `step`, or -1.
 * @template T
 * @param {T[]} items @param {number} from @param {number} step @param {(item: T) => boolean} test
 */
function nextWhere(items, from, step, test) {
  for (let distance = 1; distance <= items.length; distance++) {
    const place = (from + step * distance + items.length) % items.length;
    if (test(items[place])) return place;
  }
  return -1;
}
