// A run's timeline as objects, placed on the axis: in seconds, or by number if it has no clock.

/** @import { Point, RunEvent, Span } from "../page_types.js" */
/** @import { EventFigure, Run } from "../report_types.js" */

/**
 * @param {Run} run
 * @param {number} [origin] The time that is drawn as 0.
 */
export function eventsOf({ timeline, start_s }, origin = 0) {
  const { phases, why, ...columns } = timeline.events;
  const known = Object.entries(columns).filter(([, column]) => column);
  const previous = { number: 0, reached: (start_s ?? 0) - origin };
  return (columns.number ?? []).map((number, row) => {
    const cells = Object.fromEntries(known.map(([key, column]) => [key, column?.[row]]));
    const x = (cells.time_s ?? number) - origin;
    const event = /** @type {RunEvent} */ ({
      ...cells,
      ...timeline.titles[cells.title ?? 0],
      file: timeline.files[cells.file ?? 0],
      x,
      endX: cells.time_s == null ? x : x + (cells.duration_ms ?? 0) / 1000,
      phases: phasesOf(phases?.[row] ?? [], timeline.phase_names),
      why: timeline.causes[why?.[row] ?? -1],
    });
    if (number > previous.number + 1) event.standsForFrom = Math.min(previous.reached, event.endX);
    Object.assign(previous, { number, reached: Math.max(previous.reached, event.endX) });
    return event;
  });
}

/**
 * @param {number[]} cell The place of a name and the phase's milliseconds, in turn.
 * @param {string[]} names
 */
function phasesOf(cell, names) {
  return cell.flatMap((place, i) => (i % 2 ? [] : { name: names[place], ms: cell[i + 1] }));
}

/**
 * @template {{x: number}} T
 * @param {T[]} points
 */
export function inAxisOrder(points) {
  return points.sort((a, b) => a.x - b.x);
}

/**
 * The points of a figure that events have as they begin ("x") or end ("endX").
 * @param {RunEvent[]} events
 * @param {EventFigure} key
 * @param {"x" | "endX"} at
 */
export function pointsOf(events, key, at = "endX") {
  const having = events.filter((event) => event[key] != null);
  return inAxisOrder(having.map((event) => ({ x: event[at], y: event[key] ?? 0, event })));
}

/**
 * The place of the first point at or after `x`.
 * @param {{x: number}[]} points
 * @param {number} x
 */
export function placeOf(points, x) {
  let low = 0;
  let high = points.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (points[middle].x < x) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * The points within a range, and `margin` more on each side.
 * @template {{x: number}} T
 * @param {T[]} points
 * @param {Span} span
 * @param {number} margin
 */
export function pointsWithin(points, { from, to }, margin = 0) {
  let end = placeOf(points, to);
  while (points[end]?.x === to) end++;
  return points.slice(Math.max(placeOf(points, from) - margin, 0), end + margin);
}

/**
 * A point for each stretch of that width: its highest, with `least` the lowest value there. Stacked
 * points go by their `total`, so that all the layers of a stack show the same event.
 * @param {Point[]} points
 * @param {number} width
 */
export function envelopeOf(points, width) {
  /** @type {(Point & {least: number})[]} */
  const peaks = [];
  for (const point of points) {
    const last = peaks.at(-1);
    if (!last || Math.floor(last.x / width) !== Math.floor(point.x / width))
      peaks.push({ ...point, least: point.y });
    else if ((point.total ?? point.y) > (last.total ?? last.y)) Object.assign(last, point);
    else last.least = Math.min(last.least, point.y);
  }
  return peaks;
}
