// Above the charts: what part of the run they show, its figures, and the buttons that change it.

import { button, html, toggle } from "../base/dom.js";
import { clamp, percentAlong } from "../base/numbers.js";
import { sparkline } from "../base/widgets.js";
import { ZOOM_STEP } from "./shared_axis.js";

/** @import { RangeFigures, ToolbarPlan } from "../page_types.js" */
/** @import { Figure } from "../report_types.js" */
/** @import { Board } from "./chart_board.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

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
 * @param {RangeFigures} figuresOf
 */
function figureStrip(axis, figuresOf) {
  const strip = html("div.range-figures");
  axis.onChange(() => {
    const { span, facts } = figuresOf(axis);
    const moved = span.from !== axis.from || span.to !== axis.to;
    const items = facts.map(([term, value]) => html("div", html("dt", term), html("dd", value)));
    Object.assign(strip.dataset, span);
    strip.replaceChildren(
      html("dl", items),
      moved
        ? html("p.moved", `Counted for ${axis.spanLabel(span)}`)
        : html("p", "Counted for the range shown"),
    );
  });
  return strip;
}

/**
 * @param {Board} board
 * @param {ToolbarPlan} plan
 */
export function toolbarOf(board, { overviewValues = [], note, figures }) {
  const { axis } = board;
  const thinned = html("span.badge", { "data-tone": "neutral", title: note }, "thinned");
  const range = html("output.range");
  axis.onChange(() => {
    thinned.hidden = axis.from >= axis.wholeFrom;
    range.textContent = axis.spanLabel(axis);
    Object.assign(range.dataset, { from: axis.from, to: axis.to });
  });
  /** @param {boolean} showsDates */
  const showDates = (showsDates) => Object.assign(axis, { showsDates }).refresh();
  return html(
    "div.toolbar",
    html("div.shown", range, thinned),
    overviewOf(axis, overviewValues),
    html(
      "div.buttons",
      button("−", () => axis.zoom(ZOOM_STEP), { "aria-label": "Zoom out" }),
      button("+", () => axis.zoom(1 / ZOOM_STEP), { "aria-label": "Zoom in" }),
      axis.home.to > axis.log.to && button("Log only", () => axis.show(axis.log)),
      axis.reach.to > axis.home.to && button("All forecast", () => axis.show(axis.reach)),
      button("Reset", () => board.reset()),
      axis.calendar && toggle("Dates", axis.showsDates, showDates),
    ),
    figures && figureStrip(axis, figures),
  );
}
