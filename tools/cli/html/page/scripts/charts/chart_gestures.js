// Working a chart by mouse, finger and keyboard.

import { clamp } from "../base/numbers.js";
import { ZOOM_STEP } from "./shared_axis.js";

/** @import { Target } from "../page_types.js" */
/** @import { Chart } from "./time_chart.js" */

const LEAST_DRAG_PIXELS = 6;
const WHEEL_PIXELS_PER_STEP = 200;

/**
 * Sideways distance counts for more, so that a line is easy to follow and a dot easy to hit.
 * @param {Chart} chart
 * @param {number} left
 * @param {number} top
 */
function nearestTarget(chart, left, top) {
  const SIDEWAYS_WEIGHT = 2.5;
  let nearest = null;
  let least = Infinity;
  for (const target of chart.targets()) {
    const pixel = chart.pixelOf(target.point);
    const distance = Math.hypot(SIDEWAYS_WEIGHT * (pixel.left - left), pixel.top - top);
    if (distance < least) [nearest, least] = [target, distance];
  }
  return nearest;
}

/** @param {Chart} chart */
export function listenToPointer(chart) {
  const { overlay, selection, axis } = chart;
  /** @type {number | null} */
  let dragStart = null;
  /** @param {MouseEvent} event */
  const leftOf = (event) =>
    clamp(event.clientX - overlay.getBoundingClientRect().left, 0, overlay.clientWidth);
  /** @param {number} left */
  const xAt = (left) => axis.from + (axis.width * left) / overlay.clientWidth;
  /** @param {MouseEvent} event */
  const hover = (event) =>
    chart.pick(
      nearestTarget(chart, leftOf(event), event.clientY - overlay.getBoundingClientRect().top),
    );
  /** @param {MouseEvent} event */
  const dragged = (event) => [dragStart ?? 0, leftOf(event)].sort((a, b) => a - b);
  const endDrag = () => {
    dragStart = null;
    selection.hidden = true;
  };

  overlay.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || event.target instanceof HTMLButtonElement) return;
    dragStart = leftOf(event);
    overlay.setPointerCapture(event.pointerId);
  });
  overlay.addEventListener("pointermove", (event) => {
    if (dragStart == null) return hover(event);
    const [left, right] = dragged(event);
    selection.hidden = right - left < LEAST_DRAG_PIXELS;
    selection.style.cssText = `left:${left}px;width:${right - left}px`;
    if (!selection.hidden) chart.pick(null);
  });
  overlay.addEventListener("pointerup", (event) => {
    if (dragStart == null) return;
    const [left, right] = dragged(event);
    if (!selection.hidden) axis.show({ from: xAt(left), to: xAt(right) });
    else {
      hover(event);
      chart.choosePicked();
    }
    endDrag();
  });
  overlay.addEventListener("pointercancel", endDrag);
  overlay.addEventListener(
    "pointerleave",
    (event) => event.pointerType === "mouse" && chart.pick(null),
  );
  overlay.addEventListener("dblclick", () => chart.board.reset(chart));
  overlay.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    axis.zoom(ZOOM_STEP ** (event.deltaY / WHEEL_PIXELS_PER_STEP), xAt(leftOf(event)));
  });
}

/**
 * Goes to the next target on one side, taking the charts along at their edge.
 * @param {Chart} chart
 * @param {1 | -1} direction
 */
function stepAlong(chart, direction) {
  const { axis } = chart;
  const picked = chart.picked ?? chart.targetOf(axis.choice?.event);
  if (!picked) return chart.pick(chart.targets().at(direction > 0 ? 0 : -1));
  const targets = chart.targets(axis.reach);
  const next = targets[targets.findIndex(({ point }) => point === picked.point) + direction];
  if (!next) return;
  if (!axis.shows(next.point.x)) axis.centerOn(next.point.x);
  chart.pick(next);
}

/** @param {Target[]} targets */
function highestOf(targets) {
  return targets.reduce(
    (highest, target) => (target.point.y > highest.point.y ? target : highest),
    targets[0],
  );
}

/** @param {Chart} chart */
export function listenToKeys(chart) {
  const { axis } = chart;
  /** @param {number} factor */
  const zoom = (factor) => {
    const { picked } = chart;
    const x = picked?.point.x ?? axis.choice?.x;
    axis.zoom(factor, x != null && axis.shows(x) ? x : undefined);
    chart.pick(picked);
  };
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const actions = {
    ArrowLeft: ({ shiftKey }) => (shiftKey ? axis.pan(-0.25) : stepAlong(chart, -1)),
    ArrowRight: ({ shiftKey }) => (shiftKey ? axis.pan(0.25) : stepAlong(chart, 1)),
    Home: () => chart.pick(chart.targets()[0]),
    End: () => chart.pick(chart.targets().at(-1)),
    m: () => chart.pick(highestOf(chart.targets())),
    "+": () => zoom(1 / ZOOM_STEP),
    "=": () => zoom(1 / ZOOM_STEP),
    "-": () => zoom(ZOOM_STEP),
    0: () => chart.board.reset(chart),
    Enter: () => chart.choosePicked(),
    Escape: () => chart.board.letGo(chart),
  };
  chart.frame.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event);
  });
  chart.frame.addEventListener("blur", () => chart.pick(null));
}
