// What lies over a chart: missing log, the time after its end, stages, the limit and evidence.
// They are elements, so that they follow the theme and can be read and clicked.

import { button, html, nodesOf } from "../base/dom.js";
import { formatSize } from "../base/figure_text.js";
import { clamp, percentAlong } from "../base/numbers.js";

/** @import { ChartPlan, Content, NumberedStage, Scale } from "../page_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

const PIN_SPACING = 21;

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
  return html(`div.stretch.${kind}`, { style }, html("span", label));
}

/** @param {SharedAxis} axis */
function evidenceMark(axis) {
  if (!axis.mark || !axis.shows(axis.mark.x)) return null;
  const left = percentAlong(axis, axis.mark.x);
  const side = left > 50 ? "left" : "right";
  return html(
    "div.evidence",
    { style: `left:${left}%`, "data-side": side },
    html("span", axis.mark.label),
  );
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
  if (limit.bytes > scale.max) return html("div.limit.above", html("span", `${label} ↑`));
  return html(
    "div.limit",
    { style: `bottom:${(100 * limit.bytes) / scale.max}%` },
    html("span", label),
  );
}

/**
 * The label stands clear above the limit, wherever the forecast ends.
 * @param {ChartPlan} plan
 * @param {SharedAxis} axis
 * @param {Scale} scale
 */
function fullMarks({ full, limit }, axis, scale) {
  if (!full || !limit || !axis.shows(full.x)) return null;
  /** @param {number} y */
  const at = (y) => ({
    style: `left:${percentAlong(axis, full.x)}%;bottom:${Math.min((100 * y) / scale.max, 100)}%`,
  });
  return [html("div.full-point", at(full.y)), html("div.full", at(limit.bytes), full.label)];
}

/**
 * @param {ChartPlan} chart
 * @param {SharedAxis} axis
 * @param {Scale} scale
 * @param {number} pixels
 */
export function marksOf(chart, axis, scale, pixels) {
  return nodesOf([
    axis.gaps.map((gap) => stretchMark(axis, "gap", gap.from_s, gap.to_s, "Missing")),
    axis.reach.to > axis.log.to &&
      stretchMark(axis, "future", axis.log.to, axis.reach.to, chart.full && "Forecast"),
    stageMarks(axis, chart.stages ?? [], pixels),
    limitMark(chart.limit, scale),
    fullMarks(chart, axis, scale),
    evidenceMark(axis),
  ]);
}
