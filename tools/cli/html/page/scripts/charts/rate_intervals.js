// Allocation and promotion over any part of a run. The charts and the figures above them share it.

import { overlap } from "../base/numbers.js";

/** @import { Layer, RateName, RunEvent, Span } from "../page_types.js" */
/** @import { EventFigure } from "../report_types.js" */

const STEPS_ACROSS = 300;
const LONG_SILENCE = 0.02; // Of the steps. No line is drawn across more.

/** @typedef {Span & {bytes: number, seconds: number}} RateInterval */

/** @type {Record<RateName, [EventFigure, EventFigure]>} */
const RATE_COLUMNS = {
  allocation: ["allocated_bytes", "allocation_s"],
  promotion: ["promoted_bytes", "promotion_s"],
};

/**
 * @param {RunEvent[]} events
 * @param {RateName} name
 * @returns {RateInterval[]}
 */
export function rateIntervals(events, name) {
  return events.flatMap((event) => {
    const [bytes, seconds] = RATE_COLUMNS[name].map((key) => event[key]);
    if (bytes == null || !seconds) return [];
    const from = Math.min(event.endX - seconds, event.standsForFrom ?? Infinity);
    return { from, to: event.endX, bytes, seconds };
  });
}

/**
 * The mean rate in each of `count` equal steps of a span; null where nothing was measured.
 * @param {RateInterval[]} intervals
 * @param {Span} span
 * @param {number} count
 */
export function meanRates(intervals, span, count) {
  const width = (span.to - span.from) / count;
  const sums = Array.from({ length: count }, () => ({ bytes: 0, seconds: 0 }));
  for (const interval of intervals) {
    const first = Math.max(Math.floor((interval.from - span.from) / width), 0);
    for (let i = first; i < count && span.from + i * width < interval.to; i++) {
      const step = { from: span.from + i * width, to: span.from + (i + 1) * width };
      const share = overlap(interval, step) / (interval.to - interval.from);
      sums[i].bytes += share * interval.bytes;
      sums[i].seconds += share * interval.seconds;
    }
  }
  return sums.map(({ bytes, seconds }) => (seconds > 0 ? bytes / seconds : null));
}

/**
 * The points of a layer that shows a rate, and the way to finer ones as it is zoomed.
 * @param {RunEvent[]} events
 * @param {RateName} name
 * @returns {Pick<Layer, "points" | "resample">}
 */
export function ratePoints(events, name) {
  const intervals = rateIntervals(events, name);
  if (intervals.length === 0) return { points: [] };
  /** @param {Span} span */
  const resample = (span) => {
    const rates = meanRates(intervals, span, STEPS_ACROSS);
    const steps = [...rates.keys()].filter((step) => rates[step] != null);
    return steps.map((step, i) => ({
      x: span.from + ((step + 0.5) * (span.to - span.from)) / STEPS_ACROSS,
      y: rates[step] ?? 0,
      resumes: step - steps[i - 1] - 1 > LONG_SILENCE * STEPS_ACROSS,
    }));
  };
  const whole = { from: intervals[0].from, to: intervals[intervals.length - 1].to };
  return { points: resample(whole), resample };
}
