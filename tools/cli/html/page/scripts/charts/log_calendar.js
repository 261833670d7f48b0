// From the axis to the dates that the log prints, which jump where its clock or zone was changed.

import { multiplesWithin } from "../base/numbers.js";

/** @import { RunEvent, Span } from "../page_types.js" */
/** @import { Figure } from "../report_types.js" */

const LEAST_JUMP_S = 0.02; // Two clocks that are printed to the millisecond jitter by less.

export class LogCalendar {
  /**
   * @param {number} startX
   * @param {string} startDate
   * @param {RunEvent[]} [events]
   */
  constructor(startX, startDate, events = []) {
    // Read as UTC, so that the log's own zone is shown whatever the zone of the reader.
    this.offset =
      Date.parse(`${startDate.slice(0, 23)}Z`) / 1000 -
      Math.trunc(Math.round(startX * 1e6) / 1000) / 1000;
    this.eras = [{ x: startX, offset: this.offset }];
    for (const { x, date_shift_ms } of events.toSorted((a, b) => a.x - b.x)) {
      const offset = this.offset + (date_shift_ms ?? 0) / 1000;
      if (Math.abs(offset - this.eras[this.eras.length - 1].offset) > LEAST_JUMP_S)
        this.eras.push({ x, offset });
    }
  }

  /**
   * Such as "2027-01-02 16:30:00.250".
   * @param {number} x
   * @param {Figure} [shiftMs] That of the event at `x`, which makes it exact.
   */
  dateAt(x, shiftMs) {
    const era = this.eras.findLast((era) => era.x <= x) ?? this.eras[0];
    const offset = shiftMs == null ? era.offset : this.offset + shiftMs / 1000;
    const date = new Date(Math.round(offset * 1000) + Math.trunc(Math.round(x * 1e6) / 1000));
    return date.toISOString().slice(0, 23).replace("T", " ");
  }

  /**
   * The places at which the date is a multiple of `step`.
   * @param {Span} span
   * @param {number} step
   */
  ticks(span, step) {
    const ticks = this.eras.flatMap(({ x, offset }, i) => {
      const from = i === 0 ? span.from : Math.max(span.from, x);
      const to = Math.min(span.to, this.eras[i + 1]?.x ?? Infinity);
      return multiplesWithin(from + offset, to + offset, step).map((tick) => tick - offset);
    });
    // A jump can put two of them too close for their labels.
    return ticks.filter((tick, i) => i === 0 || tick - ticks[i - 1] > 0.95 * step);
  }
}
