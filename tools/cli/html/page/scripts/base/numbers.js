// Arithmetic on numbers, spans and lists that several modules share.

/** @import { Span } from "../page_types.js" */
/** @import { Figure } from "../report_types.js" */

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** @param {(Figure | undefined)[]} numbers */
export function greatest(numbers) {
  return numbers.filter((number) => number != null).reduce((a, b) => Math.max(a, b), -Infinity);
}

/**
 * The least of 1, 2, 5, 10, 20... that is no less than `least`.
 * @param {number} least
 */
export function roundStep(least) {
  const decade = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((digit) => digit * decade).find((step) => step >= least) ?? least;
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} step
 */
export function multiplesWithin(from, to, step) {
  const multiples = [];
  for (let n = Math.ceil(from / step); n * step <= to; n++) multiples.push(n * step);
  return multiples;
}

/**
 * @param {Span} range
 * @param {number} x
 */
export function percentAlong(range, x) {
  return (100 * (x - range.from)) / (range.to - range.from);
}

/** @param {number[]} numbers */
export function sum(numbers) {
  return numbers.reduce((a, b) => a + b, 0);
}

/**
 * The length that two spans share.
 * @param {Span} a
 * @param {Span} b
 */
export function overlap(a, b) {
  return Math.max(Math.min(a.to, b.to) - Math.max(a.from, b.from), 0);
}

/**
 * The items that share each key, in the order in which the keys first come.
 * @template T, Key
 * @param {T[]} items
 * @param {(item: T) => Key} keyOf
 */
export function groupsOf(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map(items.map((item) => [keyOf(item), []]));
  for (const item of items) groups.get(keyOf(item))?.push(item);
  return groups;
}
