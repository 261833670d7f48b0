// Charts one above the other, under a toolbar for their shared axis.

import { html } from "../base/dom.js";
import { toolbarOf } from "./chart_toolbar.js";
import { inspectorOf } from "./event_inspector.js";
import { Chart } from "./time_chart.js";

/** @import { ChartPlan, Choice, ToolbarPlan } from "../page_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

/** The plot's width on paper. It fits A4 and Letter, and browsers shrink a page that is narrower. */
const PRINTED_PIXELS = 680;

const KEY_HINTS = [
  ["← →", "step through events"],
  ["M", "highest"],
  ["Enter", "choose"],
  ["+ −", "zoom"],
  ["Shift ← →", "pan"],
  ["0", "reset"],
];

export class Board {
  #resizing = new ResizeObserver(() => this.#drawIfResized());
  #drawnWidth = 0;
  /** @type {{chart: Chart, inspector: HTMLElement} | null} */
  #chosen = null;

  /**
   * @param {SharedAxis} axis
   * @param {ChartPlan[]} plans
   * @param {ToolbarPlan} extras
   */
  constructor(axis, plans, extras) {
    this.axis = axis;
    this.charts = plans.map((plan) => new Chart(plan, this));
    const keys = KEY_HINTS.map(([key, meaning]) => html("span", html("kbd", key), ` ${meaning} `));
    this.element = html(
      "section.card.board",
      { "aria-label": "Charts" },
      toolbarOf(this, extras),
      this.charts.map((chart) => chart.element),
      html(
        "footer",
        extras.note && html("p.thinned", extras.note),
        html(
          "p.keys",
          { id: "chart-keys" },
          html("span", "Drag to zoom. Choose an event for more. "),
          keys,
        ),
      ),
    );
    axis.refresh();
  }

  /**
   * Once it is in the document, and again for another theme. A browser lays out a page for paper
   * without a word to its scripts, so for that the charts take a fixed width.
   */
  draw(printing = false) {
    this.#drawCharts(printing);
    // Observing anew checks the width once more: just after printing, it can still be the paper's.
    this.#resizing.disconnect();
    if (!printing) this.#resizing.observe(this.element);
  }

  #drawCharts(printing = false) {
    this.#drawnWidth = this.element.clientWidth;
    for (const chart of this.charts)
      chart.draw(printing ? PRINTED_PIXELS : chart.frame.clientWidth);
  }

  #drawIfResized() {
    if (this.element.clientWidth !== this.#drawnWidth) this.#drawCharts();
  }

  /**
   * Marks an event on every chart, and opens the inspector under one of them.
   * @param {Chart} chart
   * @param {Choice} choice
   */
  choose(chart, choice) {
    const inspector = inspectorOf(choice, this.axis, () => {
      this.letGo();
      chart.frame.focus({ preventScroll: true });
    });
    this.#swapInspector({ chart, inspector }, choice, chart);
  }

  /** @param {Chart} [workedChart] */
  letGo(workedChart) {
    this.#swapInspector(null, null, workedChart);
  }

  /**
   * The chart that is being worked must not move from under the pointer as a panel above it closes.
   * @param {{chart: Chart, inspector: HTMLElement} | null} chosen
   * @param {Choice | null} choice
   * @param {Chart} [workedChart]
   */
  #swapInspector(chosen, choice, workedChart) {
    const topOfChart = () => workedChart?.frame.getBoundingClientRect().top ?? 0;
    const top = topOfChart();
    this.#chosen?.inspector.remove();
    this.#chosen = chosen;
    chosen?.chart.element.append(chosen.inspector);
    scrollBy(0, topOfChart() - top);
    this.axis.choice = choice;
    this.axis.refresh();
  }

  /** @param {Chart} [workedChart] */
  reset(workedChart) {
    this.letGo(workedChart);
    this.axis.show(this.axis.home);
  }

  destroy() {
    this.#resizing.disconnect();
    for (const chart of this.charts) chart.destroy();
  }
}
