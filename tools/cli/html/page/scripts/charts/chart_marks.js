// What lies over a chart: missing log, the time after its end, stages, the limit and the choice.
// They are elements, so that they follow the theme and can be read and clicked.

import { button, html } from "../base/dom.js";
import { formatSize } from "../base/figure_text.js";
import { clamp, percentAlong } from "../base/numbers.js";

/** @import { Attributes, ChartPlan, Content, NumberedStage, Scale } from "../page_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

const PIN_SPACING = 21;
const LABEL_DROP = 4;

/**
 * @param {SharedAxis} axis
 * @param {string} kind
 * @param {number} from
 * @param {number} to
 * @param {Content} label
 */
function stretchMark(axis, kind, from, to, label) {
  const [left, right] = [from, to].map((x) => clamp(percentAlong(axis, x), 0, 100));
  if (right <= left) return null;
  const style = `left:${left}%;width:${right - left}%`;
  return html(`div.stretch.${kind}`, { style }, html("span.label", label));
}

/**
 * Stages crowd together at the end, so their pins move aside while their lines stay.
 * @param {SharedAxis} axis
 * @param {NumberedStage[]} stages
 * @param {number} pixels
 */
function stageMarks(axis, stages, pixels) {
  const shown = stages.filter(({ x }) => x != null && axis.shows(x));
  let room = pixels;
  return shown.reverse().map((stage, i) => {
    const left = percentAlong(axis, stage.x ?? 0);
    const pinAt = Math.max(
      Math.min((left / 100) * pixels, room),
      (shown.length - 1 - i) * PIN_SPACING,
    );
    room = pinAt - PIN_SPACING;
    const pin = { class: "pin", style: `left:${pinAt}px`, title: stage.text, tabindex: -1 };
    return [
      html("div.stage-line", { style: `left:${left}%`, "data-tone": stage.tone }),
      button(stage.number, stage.show, { ...pin, "data-tone": stage.tone }),
    ];
  });
}

/**
 * @param {ChartPlan["limit"]} limit
 * @param {Scale} scale
 */
function limitMark(limit, scale) {
  if (!limit) return null;
  const label = `${limit.label} ${formatSize(limit.bytes)}`;
  if (limit.bytes > scale.max) return html("div.limit.above", html("span.label", `${label} ↑`));
  return html(
    "div.limit",
    { style: `bottom:${(100 * limit.bytes) / scale.max}%` },
    html("span.label", label),
  );
}

/** @param {SharedAxis} axis */
function choiceMark(axis) {
  if (!axis.choice || !axis.shows(axis.choice.x)) return null;
  return html("div.evidence", { style: `left:${percentAlong(axis, axis.choice.x)}%` });
}

/**
 * The label stands above the limit, wherever the forecast ends. If that is too far off to be drawn
 * with the log, the label waits at the edge and leads there.
 * @param {ChartPlan} plan
 * @param {SharedAxis} axis
 * @param {Scale} scale
 */
function fullMarks({ full, limit }, axis, scale) {
  if (!full || !limit) return null;
  /** @type {(x: number, y: number) => Attributes} */
  const at = (x, y) => ({
    style: `left:${percentAlong(axis, x)}%;bottom:${Math.min((100 * y) / scale.max, 100)}%`,
  });
  if (axis.shows(full.x))
    return [
      html("div.full-point", at(full.x, full.y)),
      html("div.full", at(full.x, limit.bytes), html("span.label", full.label)),
    ];
  if (full.x < axis.to || axis.to <= axis.log.to) return null;
  const onward = button(`${full.label} →`, () => axis.show(axis.reach), { class: "label" });
  return html("div.full", at(axis.to, limit.bytes), onward);
}

/**
 * @param {ChartPlan} chart
 * @param {SharedAxis} axis
 * @param {Scale} scale
 * @param {number} pixels
 */
export function marksOf(chart, axis, scale, pixels) {
  return [
    axis.gaps.map((gap) => stretchMark(axis, "gap", gap.from_s, gap.to_s, "Missing")),
    axis.reach.to > axis.log.to &&
      stretchMark(axis, "future", axis.log.to, axis.reach.to, chart.full && "Forecast"),
    stageMarks(axis, chart.stages ?? [], pixels),
    limitMark(chart.limit, scale),
    fullMarks(chart, axis, scale),
    choiceMark(axis),
  ];
}

/**
 * Moves each label sideways into the plot, and then down until it is clear of pins and labels.
 * @param {HTMLElement} marks
 */
export function keepLabelsApart(marks) {
  const plot = marks.getBoundingClientRect();
  const taken = [...marks.querySelectorAll(".pin")].map((pin) => pin.getBoundingClientRect());
  for (const label of /** @type {NodeListOf<HTMLElement>} */ (marks.querySelectorAll(".label"))) {
    const wanted = label.getBoundingClientRect();
    if (wanted.width === 0) continue;
    const box = DOMRect.fromRect(wanted);
    box.x = Math.max(Math.min(box.x, plot.right - box.width), plot.left);
    /** @param {DOMRect} other */
    const collides = (other) =>
      other.left < box.right &&
      box.left < other.right &&
      other.top < box.bottom &&
      box.top < other.bottom;
    for (let other; (other = taken.find(collides));) box.y = other.bottom + LABEL_DROP;
    label.style.transform = `translate(${box.x - wanted.x}px, ${box.y - wanted.y}px)`;
    taken.push(box);
  }
}
