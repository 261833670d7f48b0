// When each JVM of a fleet ran, so that restarts show: one after another, or many at once.

import { html, present } from "../base/dom.js";
import { counted, formatDate, formatSeconds } from "../base/figure_text.js";
import { greatest, groupsOf, percentAlong } from "../base/numbers.js";
import { card, fileName } from "../base/widgets.js";
import { LogCalendar } from "../charts/log_calendar.js";

/** @import { Content, Span } from "../page_types.js" */
/** @import { Run } from "../report_types.js" */
/** @import { RunLinks } from "./run_links.js" */

/** @typedef {Span & {run: Run}} Lifetime */

/**
 * Puts each item in the first lane that is free by the time that it begins.
 * @template {Span} T
 * @param {T[]} items
 */
function packed(items) {
  /** @type {T[][]} */
  const lanes = [];
  for (const item of items.toSorted((a, b) => a.from - b.from)) {
    const free = lanes.find((lane) => lane[lane.length - 1].to <= item.from);
    if (free) free.push(item);
    else lanes.push([item]);
  }
  return lanes;
}

/**
 * The runs of one log or container stay together in one lane.
 * @param {Lifetime[]} lifetimes
 */
function lanesOf(lifetimes) {
  const chains = [...groupsOf(lifetimes, ({ run }) => originOf(run)).values()].flatMap(packed);
  const spans = chains.map((chain) => ({
    from: chain[0].from,
    to: chain[chain.length - 1].to,
    chain,
  }));
  return packed(spans).map((lane) => lane.flatMap(({ chain }) => chain));
}

/** @param {Run} run */
function originOf({ source, name }) {
  return source ?? name;
}

/**
 * @param {Lifetime} lifetime
 * @param {Span} span
 * @param {RunLinks} links
 */
function lifetimeBar({ run, from, to }, span, links) {
  const [left, right] = [from, to].map((x) => percentAlong(span, x));
  const label = present([
    `${links.nameOf(run)}, run ${run.id}: ${run.health.status}`,
    run.start_date && `from ${formatDate(run.start_date)}`,
    formatSeconds(to - from),
    run.jvm.exited && "ends with an exit",
  ]).join(", ");
  return html("a", {
    href: links.addressOf(run),
    title: label,
    "aria-label": label,
    tabindex: -1, // The table has the same links.
    "data-tone": run.health.tone,
    "data-launch": run.jvm.starts_at_launch ? "" : null,
    style: `left:${left}%;width:${right - left}%`,
  });
}

/**
 * @param {Lifetime[]} lifetimes
 * @param {RunLinks} links
 * @param {(span: Span) => Content} axisOf
 */
function timelineOf(lifetimes, links, axisOf) {
  const from = -greatest(lifetimes.map((lifetime) => -lifetime.from));
  const span = { from, to: Math.max(greatest(lifetimes.map(({ to }) => to)), from + 1) };
  const rows = [...groupsOf(lifetimes, ({ run }) => links.serviceOf(run))].map(
    ([service, members]) => [
      html("dt", fileName(service), html("span.cause", counted(members.length, "run"))),
      html(
        "dd",
        lanesOf(members).map((lane) =>
          html(
            "div.lane",
            lane.map((lifetime) => lifetimeBar(lifetime, span, links)),
          ),
        ),
      ),
    ],
  );
  return html("dl.lifetimes", rows, html("dd.ends", axisOf(span)));
}

/**
 * @param {Run[]} runs
 * @param {RunLinks} links
 */
function datedTimeline(runs, links) {
  const lifetimes = runs.flatMap((run) =>
    run.start_date && run.end_date
      ? { run, from: Date.parse(run.start_date) / 1000, to: Date.parse(run.end_date) / 1000 }
      : [],
  );
  if (lifetimes.length < 2) return null;
  // Logs may be in different zones. The axis is in that of the first.
  const start = lifetimes.toSorted((a, b) => a.from - b.from)[0];
  const date = start.run.start_date ?? "";
  const calendar = new LogCalendar(start.from, date);
  return timelineOf(lifetimes, links, ({ from, to }) => [
    html("span", calendar.dateAt(from).slice(0, 19)),
    html("span", `${calendar.dateAt(to).slice(0, 19)} UTC${date.slice(23)}`),
  ]);
}

/**
 * Without dates, all that is known is the order of the runs that share a log.
 * @param {Run[]} runs
 * @param {RunLinks} links
 */
function undatedTimeline(runs, links) {
  const undated = runs
    .filter((run) => !run.start_date && run.covered_s)
    .sort((a, b) => a.id - b.id);
  const sequences = [...groupsOf(undated, originOf).values()].filter(({ length }) => length > 1);
  const lifetimes = sequences.flatMap((sequence) => {
    let to = 0;
    return sequence.map((run) => ({
      run,
      from: to,
      to: (to += (run.end_s ?? 0) - (run.start_s ?? 0)),
    }));
  });
  if (lifetimes.length === 0) return null;
  return timelineOf(lifetimes, links, ({ to }) => [
    html("span", "No dates: laid end to end, in the order of the log"),
    html("span", formatSeconds(to)),
  ]);
}

/**
 * @param {Run[]} runs
 * @param {RunLinks} links
 */
export function restartsCard(runs, links) {
  const timelines = present([datedTimeline(runs, links), undatedTimeline(runs, links)]);
  if (timelines.length === 0) return null;
  const caption =
    "Each bar is a run, in the colour of its health. A solid edge is the start of a JVM. Runs that overlap get lanes of their own.";
  return card("Starts and restarts", html("p.cause", caption), timelines);
}
