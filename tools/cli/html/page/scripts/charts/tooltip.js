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

/** @import { Fact, Layer, RunEvent, Target, Unit } from "../page_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

/** @param {RunEvent} event */
function eventTitle(event) {
  const name =
    event.type === "safepoint" ? `Safepoint ${event.name ?? ""}` : (event.name ?? "Reading");
  return event.gc_id == null ? name : `GC(${event.gc_id}) ${name}`;
}

/**
 * @param {SharedAxis} axis
 * @param {number} x
 * @returns {Fact[]}
 */
function whenFacts(axis, x) {
  if (!axis.timed) return [["Event", `#${formatCount(x)}`]];
  return [
    ["Date", axis.dateLabel(x)],
    ["At", formatUptime(x)],
  ];
}

/**
 * @param {RunEvent} event
 * @param {Layer} layer
 * @param {SharedAxis} axis
 */
function eventTooltip(event, layer, axis) {
  return [
    html("h4", swatch(layer.color), eventTitle(event)),
    event.cause && html("p.cause", event.cause),
    event.failure && badge(event.failure, "critical"),
    factList([
      [event.type === "pause" ? "Pause" : "Took", formatMs(event.duration_ms)],
      ["Heap", formatChange(event.heap_before_bytes, event.heap_after_bytes)],
      ["Young after", event.young_after_bytes && formatSize(event.young_after_bytes)],
      ["Old after", formatSize(event.old_after_bytes)],
      [
        "Humongous",
        event.humongous_before_bytes &&
          formatChange(event.humongous_before_bytes, event.humongous_after_bytes),
      ],
      ["Metaspace", formatSize(event.metaspace_bytes)],
      ...whenFacts(axis, event.x),
    ]),
    html("p.source", html("code", formatPlace(event)), html("span", "click to copy")),
  ];
}

/**
 * @param {Target} target
 * @param {Unit} unit
 * @param {SharedAxis} axis
 */
export function tooltipOf({ point, layer }, unit, axis) {
  if (point.event) return eventTooltip(point.event, layer, axis);
  const facts = point.facts ?? [["Mean", unit.format(point.y)]];
  return [
    html("h4", swatch(layer.color), layer.label),
    factList([...facts, ...whenFacts(axis, point.x)]),
  ];
}
