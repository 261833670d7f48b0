// The view of several runs: a table, with the most urgent first.

import { html } from "../base/dom.js";
import {
  collectorTitle,
  formatMs,
  formatPercent,
  formatSeconds,
  UNKNOWN,
} from "../base/figure_text.js";
import { banner, sparkline, table, VERDICT_TONES, verdictBadge } from "../base/widgets.js";
import { suspectsCard } from "./classes_view.js";

/** @import { Column, Content, View } from "../page_types.js" */
/** @import { Report, Run, Verdict } from "../report_types.js" */

/** @type {Verdict[]} */
const VERDICTS_BY_URGENCY = ["exhausted", "leaking", "rising", "unknown", "stable"];

/**
 * @param {Report} report
 * @param {Run} run
 * @param {Content} label
 */
export function runLink(report, run, label) {
  return html("a", { href: `#run-${report.runs.indexOf(run) + 1}`, title: run.name }, label);
}

/** @param {Run[]} runs */
function fleetHeadline(runs) {
  const count = runs.filter(({ oom }) => VERDICT_TONES[oom.verdict] === "critical").length;
  if (count > 0) return `${count} of ${runs.length} JVM runs leaked or ran out of memory`;
  const allStable = runs.every(({ oom }) => oom.verdict === "stable");
  return allStable
    ? `Memory is stable in all ${runs.length} JVM runs`
    : `No leak is shown in ${runs.length} JVM runs`;
}

/** @param {Run[]} runs */
function tallyOf(runs) {
  /** @type {[Verdict, number][]} */
  const counts = VERDICTS_BY_URGENCY.map((verdict) => [
    verdict,
    runs.filter(({ oom }) => oom.verdict === verdict).length,
  ]);
  const parts = counts
    .filter(([, count]) => count > 0)
    .map(([verdict, count]) =>
      html(
        "li",
        { "data-tone": VERDICT_TONES[verdict], style: `flex-grow:${count}` },
        html("strong", count),
        ` ${verdict}`,
      ),
    );
  return html("ul.tally", parts);
}

/**
 * Logs of a fleet often differ only in their folder, so just what all share is left off.
 * @param {Run[]} runs
 */
function shortNames(runs) {
  const folders = runs.map(({ name }) => name.split("/").slice(0, -1));
  const shared = folders[0].findIndex((folder, depth) =>
    folders.some((path) => path[depth] !== folder),
  );
  return new Map(
    runs.map((run) => [
      run,
      run.name
        .split("/")
        .slice(shared < 0 ? folders[0].length : shared)
        .join("/"),
    ]),
  );
}

/**
 * @param {Report} report
 * @returns {Column<Run>[]}
 */
function fleetColumns(report) {
  const names = shortNames(report.runs);
  /** @param {Run} run */
  const nameCell = (run) => [
    runLink(report, run, names.get(run)),
    html("span.cause", `run ${run.id} · ${collectorTitle(run)}`),
  ];
  return [
    { title: "Log", text: true, cell: nameCell },
    { title: "Verdict", text: true, cell: verdictBadge },
    {
      title: "Heap after GC",
      text: true,
      minor: true,
      cell: (run) => sparkline(run.heap.after_bytes_series, "heap", run.oom.heap.limit_bytes),
    },
    { title: "Time left", cell: (run) => formatSeconds(run.oom.remaining_s) },
    {
      title: "Worst finding",
      text: true,
      minor: true,
      cell: (run) => run.findings[0]?.title ?? UNKNOWN,
    },
    {
      title: "Throughput",
      minor: true,
      cell: (run) => formatPercent(run.pauses.throughput_percent),
    },
    { title: "Max pause", minor: true, cell: (run) => formatMs(run.pauses.max_ms) },
    { title: "Length", minor: true, cell: (run) => formatSeconds(run.covered_s) },
  ];
}

/**
 * @param {Report} report
 * @returns {View}
 */
export function fleetView(report) {
  const runs = [...report.runs].sort((a, b) => a.urgency - b.urgency);
  const list = table(fleetColumns(report), runs);
  const filter = () => {
    for (const row of list.querySelectorAll("tbody")[0].rows)
      row.hidden = !row.textContent.toLowerCase().includes(search.value.toLowerCase());
  };
  const search = /** @type {HTMLInputElement} */ (
    html("input", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter the runs",
      oninput: filter,
    })
  );
  const content = [
    banner(VERDICT_TONES[runs[0].oom.verdict], [html("h1", fleetHeadline(runs)), tallyOf(runs)]),
    suspectsCard(report.saved_histograms),
    html(
      "section.card.fleet",
      html("header", html("h2", "Runs, the most urgent first"), search),
      list,
    ),
  ];
  return { title: `${runs.length} JVM runs`, content };
}
