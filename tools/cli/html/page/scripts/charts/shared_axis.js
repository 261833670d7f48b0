// The axis that all charts of a view share: what part of it is shown, and how it is labelled.

import { DAY, formatCount, formatUptime, HOUR, MINUTE } from "../base/figure_text.js";
import { clamp, multiplesWithin, roundStep } from "../base/numbers.js";

/** @import { Span } from "../page_types.js" */
/** @import { Gap, Moment } from "../report_types.js" */

export const ZOOM_STEP = 2;
const NARROWEST_S = 0.02;
const NARROWEST_EVENTS = 4;
const THINNED_GRAIN = 1 / 350; // Of a log: a stretch that is sure to hold a kept high and low.
const TIME_STEPS = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export class SharedAxis {
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {((x?: number) => void)[]} */
  onPointer = [];
  /** @type {{x: number, label: string} | null} The evidence that was last asked for. */
  mark = null;

  /**
   * @param {object} plan
   * @param {Span} plan.log What the log covers.
   * @param {Span} [plan.home] What is shown at first.
   * @param {Span} [plan.reach] The most that can be shown.
   * @param {boolean} plan.timed
   * @param {Pick<Moment, "time_s" | "date">} [plan.start] Places the axis in the calendar.
   * @param {Gap[]} [plan.gaps]
   * @param {number} [plan.wholeFrom] Before this, the page has only the events that stand out.
   */
  constructor({ log, home = log, reach = home, timed, start, gaps = [], wholeFrom = -Infinity }) {
    this.log = log;
    this.home = home;
    this.reach = reach;
    this.timed = timed;
    this.gaps = gaps;
    this.wholeFrom = wholeFrom;
    this.from = home.from;
    this.to = home.to;
    this.grain = THINNED_GRAIN * (log.to - log.from);
    // Read as UTC, so that the log's own zone is shown whatever the zone of the reader.
    this.originMs = start?.date
      ? Date.parse(`${start.date.slice(0, 23)}Z`) - (start.time_s ?? 0) * 1000
      : null;
    this.showsDates = this.originMs != null && log.to - log.from > 10 * MINUTE;
  }

  get width() {
    return this.to - this.from;
  }

  /** @param {number} x */
  shows(x) {
    const rounding = this.width * 1e-6;
    return x >= this.from - rounding && x <= this.to + rounding;
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  refresh() {
    for (const listener of this.#listeners) listener();
  }

  /** @param {Span} span */
  show({ from, to }) {
    const narrowest = this.timed ? NARROWEST_S : NARROWEST_EVENTS;
    const width = clamp(to - from, narrowest, this.reach.to - this.reach.from);
    this.from = clamp((from + to - width) / 2, this.reach.from, this.reach.to - width);
    this.to = this.from + width;
    this.refresh();
  }

  reset() {
    this.mark = null;
    this.show(this.home);
  }

  /**
   * A factor below 1 zooms in. `pivot` stays where it is.
   * @param {number} factor
   * @param {number} pivot
   */
  zoom(factor, pivot = (this.from + Math.min(this.to, this.log.to)) / 2) {
    this.show({
      from: pivot - (pivot - this.from) * factor,
      to: pivot + (this.to - pivot) * factor,
    });
  }

  /** @param {number} x */
  centerOn(x) {
    this.show({ from: x - this.width / 2, to: x + this.width / 2 });
  }

  /** @param {number} widths */
  pan(widths) {
    this.centerOn(this.from + this.width * (0.5 + widths));
  }

  /**
   * Moves the crosshair of every chart; nothing hides it.
   * @param {number} [x]
   */
  pointAt(x) {
    for (const listener of this.onPointer) listener(x);
  }

  /** @param {number} count */
  #step(count) {
    const least = this.width / count;
    if (!this.timed) return roundStep(Math.max(least, 1));
    return TIME_STEPS.find((step) => step >= least) ?? DAY * roundStep(Math.max(least / DAY, 1));
  }

  /**
   * At most about `count` places for labels.
   * @param {number} count
   */
  ticks(count) {
    const offset = this.showsDates ? (this.originMs ?? 0) / 1000 : 0;
    const ticks = multiplesWithin(this.from + offset, this.to + offset, this.#step(count));
    return ticks.map((tick) => tick - offset);
  }

  /** @param {number} x */
  #dateAt(x) {
    return new Date(Math.round((this.originMs ?? 0) + x * 1000));
  }

  /**
   * @param {number} x
   * @param {number} count
   */
  tickLabel(x, count) {
    if (!this.timed) return `#${formatCount(x)}`;
    if (!this.showsDates) return formatUptime(x);
    const date = this.#dateAt(x);
    const time = date.toISOString().slice(11, 23);
    if (time === "00:00:00.000") return `${MONTHS[date.getUTCMonth()]} ${date.getUTCDate()}`;
    const step = this.#step(count);
    return time.slice(0, step >= MINUTE ? 5 : step >= 1 ? 8 : 12);
  }

  /** @param {number} x */
  dateLabel(x) {
    return this.originMs == null
      ? null
      : this.#dateAt(x).toISOString().slice(0, 23).replace("T", " ");
  }

  rangeLabel() {
    if (!this.timed) return `Events ${Math.ceil(this.from)} to ${Math.floor(this.to)}`;
    const grain = this.width > HOUR ? MINUTE : this.width > MINUTE ? 1 : 0.01;
    const ends = [this.from, this.to];
    if (!this.showsDates)
      return ends.map((x) => formatUptime(Math.round(x / grain) * grain)).join(" to ");
    const [from, to] = ends.map((x) =>
      (this.dateLabel(x) ?? "").slice(0, grain === MINUTE ? 16 : 19),
    );
    return `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`;
  }
}
