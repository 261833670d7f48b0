// Vertical scales. Each gives {min, max, ticks} for values from `least` to `most`.

import { formatMs, formatRate, formatSize } from "../base/figure_text.js";
import { clamp, multiplesWithin, roundStep } from "../base/numbers.js";

/** @import { Unit } from "../page_types.js" */

const TICK_COUNT = 4.5;
const HEADROOM = 1.06;
const SHORTEST_MS = 0.001;

/**
 * @param {number} most
 * @param {number} step
 */
function linearScale(most, step) {
  const max = most * HEADROOM;
  return { min: 0, max, ticks: multiplesWithin(0, max, step) };
}

/**
 * @param {number} _least
 * @param {number} most
 */
function sizeScale(_least, most) {
  most = Math.max(most, 1024);
  return linearScale(most, 2 ** Math.ceil(Math.log2(most / TICK_COUNT)));
}

/**
 * @param {number} _least
 * @param {number} most
 */
function durationScale(_least, most) {
  most = Math.max(most, SHORTEST_MS);
  return linearScale(most, roundStep(most / TICK_COUNT));
}

/**
 * @param {number} least
 * @param {number} most
 */
export function logarithmicScale(least, most) {
  const lowest = Math.floor(Math.log10(clamp(least, SHORTEST_MS, Math.max(most, SHORTEST_MS))));
  const max = Math.max(most * 1.6, 10 ** (lowest + 1));
  const ticks = multiplesWithin(lowest, Math.log10(max), 1).map((power) => 10 ** power);
  return { min: 10 ** lowest, max, ticks };
}

/** @type {Unit} */
export const SIZES = { scale: sizeScale, format: formatSize, tick: formatSize };
/** @type {Unit} */
export const RATES = {
  scale: sizeScale,
  format: formatRate,
  tick: (bytes) => `${formatSize(bytes)}/s`,
};
/** @type {Unit} */
export const DURATIONS = { scale: durationScale, format: formatMs, tick: formatMs };
