// The axis that all charts of a view share: what part of it is shown, and how it is labelled.

import { DAY, formatCount, formatUptime, HOUR, MINUTE } from "../base/figure_text.js";
import { greatest, multiplesWithin, roundStep } from "../base/numbers.js";

/** @import { Choice, Span } from "../page_types.js" */
/** @import { Gap } from "../report_types.js" */
/** @import { LogCalendar } from "./log_calendar.js" */

export const ZOOM_STEP = 2;
const NARROWEST_S = 0.02;
const NARROWEST_EVENTS = 4;
const THINNED_GRAIN = 1 / 350; // Of a log: a stretch that is sure to hold a kept high and low.
const TIME_STEPS = [
  ...[0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30],
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 2, 3, 6, 12].map((hours) => hours * HOUR),
];
const TICK_PIXELS = 56;
const LABEL_GAP_PIXELS = 14;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

export class SharedAxis {
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {((x?: number) => void)[]} */
  onPointer = [];
  /** @type {Choice | null} */
  choice = null;

  /**
   * @param {object} plan
   * @param {Span} plan.log What the log covers.
   * @param {Span} [plan.home] What is shown at first.
   * @param {Span} [plan.reach] The most that can be shown.
   * @param {boolean} plan.timed
   * @param {LogCalendar | null} [plan.calendar]
   * @param {Gap[]} [plan.gaps]
   * @param {number} [plan.wholeFrom] Before this, the page has only the events that stand out.
   */
  constructor({
    log,
    home = log,
    reach = home,
    timed,
    calendar = null,
    gaps = [],
    wholeFrom = -Infinity,
  }) {
    this.log = log;
    this.home = home;
    this.reach = reach;
    this.timed = timed;
    this.gaps = gaps;
    this.wholeFrom = wholeFrom;
    this.from = home.from;
    this.to = home.to;
    this.grain = THINNED_GRAIN * (log.to - log.from);
    this.calendar = calendar;
    this.showsDates = this.calendar != null && log.to - log.from > 10 * MINUTE;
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
    const { reach } = this;
    const lack = Math.max(narrowest - (to - from), 0);
    // An end that need not move stays exactly as given, or rounding would cut off an event on it.
    const shift =
      Math.max(reach.from - (from - lack / 2), 0) - Math.max(to + lack / 2 - reach.to, 0);
    const width = to - from + lack;
    const whole = width >= reach.to - reach.from;
    this.from = whole || shift > 0 ? reach.from : from - lack / 2 + shift;
    this.to = whole || shift < 0 ? reach.to : to + lack / 2 + shift;
    this.refresh();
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

  /** @param {number} least */
  #step(least) {
    if (!this.timed) return roundStep(Math.max(least, 1));
    return TIME_STEPS.find((step) => step >= least) ?? DAY * roundStep(Math.max(least / DAY, 1));
  }

  /**
   * The finest ticks whose labels stand clear of each other.
   * @param {number} pixels The width of the axis.
   * @param {(label: string) => number} widthOf
   */
  ticks(pixels, widthOf) {
    const calendar = this.showsDates ? this.calendar : null;
    for (
      let step = this.#step((this.width * TICK_PIXELS) / pixels);
      ;
      step = this.#step(1.01 * step)
    ) {
      const places = calendar?.ticks(this, step) ?? multiplesWithin(this.from, this.to, step);
      const ticks = places.map((x) => ({ x, label: this.#tickLabel(x, step) }));
      const widest = greatest(ticks.map(({ label }) => widthOf(label)));
      if (ticks.length < 2 || widest + LABEL_GAP_PIXELS <= (step / this.width) * pixels)
        return ticks;
    }
  }

  /**
   * @param {number} x
   * @param {number} step
   */
  #tickLabel(x, step) {
    if (!this.timed) return `#${formatCount(x)}`;
    if (!this.showsDates || !this.calendar) return formatUptime(x);
    const [day, time] = this.calendar.dateAt(x).split(" ");
    const [, month, dayOfMonth] = day.split("-").map(Number);
    if (time === "00:00:00.000") return `${MONTHS[month - 1]} ${dayOfMonth}`;
    return time.slice(0, step >= MINUTE ? 5 : step >= 1 ? 8 : 12);
  }

  /** @param {Span} span */
  spanLabel(span) {
    if (!this.timed) return `Events ${Math.ceil(span.from)} to ${Math.floor(span.to)}`;
    const width = span.to - span.from;
    const [grain, letters] = width > 6 * HOUR ? [MINUTE, 16] : width > 20 ? [1, 19] : [0.01, 22];
    const calendar = this.showsDates ? this.calendar : null;
    const [from, to] = [span.from, span.to].map(
      (x) => calendar?.dateAt(x).slice(0, letters) ?? formatUptime(Math.round(x / grain) * grain),
    );
    return `${from} to ${calendar && from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`;
  }
}
