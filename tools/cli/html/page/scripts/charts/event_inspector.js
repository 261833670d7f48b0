// The panel under a chart that tells all that is known of the chosen event. Unlike a tooltip, it
// stays as it is while the pointer moves.

import { button, html } from "../base/dom.js";
import { formatCount, formatMs } from "../base/figure_text.js";
import { sum } from "../base/numbers.js";
import { barList, factList, phaseName, prose } from "../base/widgets.js";
import { eventFacts, eventHeading, whenFacts } from "./tooltip.js";

/** @import { Choice, Fact, RunEvent } from "../page_types.js" */
/** @import { Moment } from "../report_types.js" */
/** @import { SharedAxis } from "./shared_axis.js" */

const LEAST_SHARE_LISTED = 0.005;

/** @param {Pick<Moment, "file" | "line">} place */
function sourceLine({ file, line }) {
  const text = html("code", `${file}:${line}`);
  const outcome = html("span", { role: "status" });
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(`${file}:${line}`);
      outcome.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(text);
      outcome.textContent = "The browser refused, so the text is selected for you to copy.";
    }
  };
  return html("p.source", text, button("Copy", copy, { title: "Copy the file and line" }), outcome);
}

/** @param {RunEvent} pause */
function phaseList({ phases, duration_ms, kind }) {
  if (phases.length === 0 || !duration_ms)
    return html("p.cause", "The log does not time the phases of this pause.");
  const listed = phases.filter(({ ms }) => ms >= LEAST_SHARE_LISTED * duration_ms);
  const rest = { name: "Everything else", ms: duration_ms - sum(listed.map(({ ms }) => ms)) };
  if (rest.ms >= LEAST_SHARE_LISTED * duration_ms) listed.push(rest);
  return barList(
    listed.map(({ name, ms }) => [phaseName(name), ms / duration_ms, formatMs(ms)]),
    kind ?? "other",
  );
}

/**
 * @param {RunEvent} event
 * @returns {Fact[]}
 */
function cpuFacts({ user_ms, sys_ms, real_ms, workers }) {
  return [
    ["User CPU", formatMs(user_ms)],
    ["System CPU", formatMs(sys_ms)],
    ["Real time", formatMs(real_ms)],
    ["Workers", formatCount(workers)],
  ];
}

/** @param {RunEvent} event */
function whyLine({ why, lost_ms }) {
  if (lost_ms == null) return null;
  if (!why) return html("p.why.cause", "Not much longer than usual for its kind.");
  const lost = html("span.cause", `${formatMs(lost_ms)} longer than usual`);
  return html("p.why", html("strong", `Mostly: ${why.title}`), lost);
}

/**
 * @param {Choice} choice
 * @param {SharedAxis} axis
 * @param {() => void} close
 */
export function inspectorOf({ x, event, citation }, axis, close) {
  const facts = event ? [...eventFacts(event), ...cpuFacts(event)] : [];
  const place = event ?? citation;
  return html(
    "section.inspector",
    { "aria-label": "The chosen event" },
    html(
      "header",
      event ? eventHeading(event) : html("h4", prose(citation?.text ?? null)),
      button("Close", close),
    ),
    html(
      "div.pairs",
      factList([...facts, ...whenFacts(axis, event ?? { x })]),
      html(
        "div.phases",
        event && whyLine(event),
        event?.type === "pause" && phaseList(event),
        !event &&
          html(
            "p.cause",
            x < axis.wholeFrom
              ? "This thinned page has no dot for it. The upright line marks its time."
              : "This line is no pause or collection, so it has no dot. The upright line marks it.",
          ),
      ),
    ),
    place && sourceLine(place),
  );
}
