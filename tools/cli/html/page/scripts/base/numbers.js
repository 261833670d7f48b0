// Arithmetic that several modules share.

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
