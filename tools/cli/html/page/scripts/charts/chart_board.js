// Charts one above the other, under a toolbar for their shared axis.

import { button, html, toggle } from "../base/dom.js";
import { clamp, percentAlong } from "../base/numbers.js";
import { sparkline } from "../base/widgets.js";
import { ZOOM_STEP } from "./shared_axis.js";
import { Chart } from "./time_chart.js";

/** @import { ChartPlan } from "../page_types.js" */
/** @import { Figure } from "../report_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

const KEY_HINTS = [
  ["← →", "step through events"],
  ["M", "highest"],
  ["+ −", "zoom"],
  ["Shift ← →", "pan"],
  ["0", "reset"],
];

/**
 * The whole axis in small, with a window on the part that is shown. Dragging moves the window.
 * @param {SharedAxis} axis
 * @param {Figure[]} values
 */
function overviewOf(axis, values) {
  const whole = () => ({ from: axis.reach.from, to: Math.max(axis.home.to, axis.to) });
  const log = html("div.log", sparkline(values, "heap"));
  const frame = html("div.window");
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const { left, width } = element.getBoundingClientRect();
    const { from, to } = whole();
    if (event.buttons)
      axis.centerOn(from + (to - from) * clamp((event.clientX - left) / width, 0, 1));
  };
  const element = html(
    "div.overview",
    { "aria-hidden": true, onpointerdown: follow, onpointermove: follow },
    log,
    frame,
  );
  axis.onChange(() => {
    log.style.width = `${percentAlong(whole(), axis.log.to)}%`;
    frame.style.left = `${percentAlong(whole(), axis.from)}%`;
    frame.style.right = `${100 - percentAlong(whole(), axis.to)}%`;
  });
  return element;
}

/**
 * @param {SharedAxis} axis
 * @param {Figure[]} overviewValues
 * @param {string | null} note
 */
function toolbarOf(axis, overviewValues, note) {
  const thinned = html("span.badge", { "data-tone": "neutral", title: note || null }, "thinned");
  const range = html("output.range");
  axis.onChange(() => {
    thinned.hidden = axis.from >= axis.wholeFrom;
    range.textContent = axis.rangeLabel();
    Object.assign(range.dataset, { from: axis.from, to: axis.to });
  });
  /** @param {boolean} showsDates */
  const showDates = (showsDates) => Object.assign(axis, { showsDates }).refresh();
  return html(
    "div.toolbar",
    range,
    thinned,
    overviewOf(axis, overviewValues),
    html(
      "div.buttons",
      button("−", () => axis.zoom(ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => axis.zoom(1 / ZOOM_STEP), { "aria-label": "Zoom in" }),
      axis.reach.to > axis.home.to && button("Whole forecast", () => axis.show(axis.reach)),
      button("Reset", () => axis.reset()),
      axis.originMs != null && toggle("Dates", axis.showsDates, showDates),
    ),
  );
}

export class Board {
  #resizing = new ResizeObserver(() => this.#drawIfResized());
  #drawnWidth = 0;

  /**
   * @param {SharedAxis} axis
   * @param {ChartPlan[]} plans
   * @param {{overviewValues?: Figure[], note: string | null}} extras
   */
  constructor(axis, plans, { overviewValues = [], note }) {
    this.axis = axis;
    this.charts = plans.map((plan) => new Chart(plan, axis));
    const keys = KEY_HINTS.map(([key, meaning]) => html("span", html("kbd", key), ` ${meaning} `));
    this.element = html(
      "section.card.board",
      { "aria-label": "Charts" },
      toolbarOf(axis, overviewValues, note),
      this.charts.map((chart) => chart.element),
      html(
        "footer",
        note && html("p.thinned", note),
        html("p.keys", { id: "chart-keys" }, html("span", "Drag to zoom. "), keys),
      ),
    );
    axis.refresh();
    this.#resizing.observe(this.element);
  }

  /** Once it is in the document, and again for another theme. */
  draw() {
    this.#drawnWidth = this.element.clientWidth;
    for (const chart of this.charts) chart.draw();
  }

  #drawIfResized() {
    if (this.element.clientWidth !== this.#drawnWidth) this.draw();
  }

  destroy() {
    this.#resizing.disconnect();
    for (const chart of this.charts) chart.destroy();
  }
}
