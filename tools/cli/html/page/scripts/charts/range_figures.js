// The figures of the part of a run that the charts show. They count the events that a thinned page
// leaves out too, as each event that is kept carries the sums of those before it.

import { formatCount, formatMs, formatPercent, formatRate } from "../base/figure_text.js";
import { overlap, sum } from "../base/numbers.js";
import { meanRates, rateIntervals } from "./rate_intervals.js";

/** @import { RangeFigures, RunEvent, Span } from "../page_types.js" */
/** @import { Run } from "../report_types.js" */

/**
 * Where events are left out, sums are known only up to those that are kept. Each end of the span
 * moves to the nearest of those, or outwards if that would leave nothing.
 * @param {RunEvent[]} events
 * @param {Span} span
 * @returns {Span}
 */
function countableSpan(events, span) {
  const [first, last] = [span.from, span.to].map((x) => {
    const event = events.find(
      ({ standsForFrom = Infinity, endX }) => standsForFrom < x && x < endX,
    );
    const [from, to] = [event?.standsForFrom ?? x, event?.endX ?? x];
    return { from, to, nearest: x - from < to - x ? from : to };
  });
  return first.nearest < last.nearest
    ? { from: first.nearest, to: last.nearest }
    : { from: first.from, to: last.to };
}

/**
 * A pause that lies across an edge counts, with the part of it that is inside.
 * @param {RunEvent[]} events
 * @param {Span} span
 */
function pausesWithin(events, span) {
  const sums = { count: 0, ms: 0 };
  for (const { standsForFrom, x, endX, pause_count, paused_ms } of events) {
    const from = standsForFrom ?? x;
    const inside = from >= span.from && endX <= span.to;
    const share = inside ? 1 : overlap({ from, to: endX }, span) / (endX - from);
    if (!(share > 0)) continue;
    sums.count += pause_count ?? 0;
    sums.ms += share * (paused_ms ?? 0);
  }
  return sums;
}

/**
 * @param {Run} run
 * @param {Span} log
 * @param {Span} span
 */
function loggedSeconds({ start_s, timeline }, log, span) {
  if (start_s == null) return 0;
  const missing = timeline.gaps.map((gap) => overlap({ from: gap.from_s, to: gap.to_s }, span));
  return overlap(log, span) - sum(missing);
}

/**
 * @param {Run} run
 * @param {RunEvent[]} events
 * @param {Span} log What the log covers.
 * @returns {RangeFigures}
 */
export function rangeFiguresOf(run, events, log) {
  const allocation = rateIntervals(events, "allocation");
  const promotion = rateIntervals(events, "promotion");
  return (shown) => {
    const span = countableSpan(events, shown);
    const seconds = loggedSeconds(run, log, span);
    const logged = run.start_s == null || seconds > 0;
    const paused = logged && run.pauses.total_ms != null ? pausesWithin(events, span) : null;
    const throughput =
      paused && seconds > 0 && run.pauses.throughput_percent != null
        ? 100 - paused.ms / seconds / 10
        : null;
    return {
      span,
      facts: [
        ["Pauses", formatCount(paused?.count)],
        ["Paused", formatMs(paused?.ms)],
        ["Throughput", formatPercent(throughput && Math.max(throughput, 0))],
        ["Allocation", formatRate(meanRates(allocation, span, 1)[0])],
        ["Promotion", formatRate(meanRates(promotion, span, 1)[0])],
      ],
    };
  };
}
