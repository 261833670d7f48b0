// What is told of the point under the pointer.

import { html } from "../base/dom.js";
import {
  formatChange,
  formatCount,
  formatMs,
  formatPlace,
  formatSize,
  formatUptime,
} from "../base/figure_text.js";
import { badge, factList, swatch } from "../base/widgets.js";

/** @import { Fact, RunEvent, Target, Unit } from "../page_types.js" */
/** @import { Figure } from "../report_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

/** @param {RunEvent} event */
export function eventHeading({ type, name, gc_id, cause, failure }) {
  const title = type === "safepoint" ? `Safepoint ${name ?? ""}` : (name ?? "Reading");
  return html(
    "div.heading",
    html("h4", gc_id != null && `GC(${gc_id}) `, title),
    cause && html("p.cause", cause),
    failure && badge(failure, "critical"),
  );
}

/**
 * @param {RunEvent} event
 * @returns {Fact[]}
 */
export function eventFacts(event) {
  const { humongous_before_bytes: humongous, young_after_bytes: young } = event;
  return [
    [event.type === "pause" ? "Pause" : "Took", formatMs(event.duration_ms)],
    ["Heap", formatChange(event.heap_before_bytes, event.heap_after_bytes)],
    ["Young after", young && formatSize(young)],
    ["Old after", formatSize(event.old_after_bytes)],
    ["Humongous", humongous && formatChange(humongous, event.humongous_after_bytes)],
    ["Metaspace", formatSize(event.metaspace_bytes)],
  ];
}

/**
 * @param {SharedAxis} axis
 * @param {{x: number, date_shift_ms?: Figure}} moment
 * @returns {Fact[]}
 */
export function whenFacts(axis, { x, date_shift_ms }) {
  if (!axis.timed) return [["Event", `#${formatCount(x)}`]];
  return [
    ["Date", axis.calendar?.dateAt(x, date_shift_ms)],
    ["At", formatUptime(x)],
  ];
}

/**
 * @param {Target} target
 * @param {Unit} unit
 * @param {SharedAxis} axis
 */
export function tooltipOf({ point, layer }, unit, axis) {
  const { event, facts = [["Mean", unit.format(point.y)]] } = point;
  if (!event)
    return [
      html("h4", swatch(layer.color), layer.label),
      factList([...facts, ...whenFacts(axis, point)]),
    ];
  return [
    eventHeading(event),
    factList([...eventFacts(event), ...whenFacts(axis, event)]),
    html("p.source", html("code", formatPlace(event)), html("span", "click for more")),
  ];
}
