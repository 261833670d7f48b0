// The tables under a run's charts. Each is left out if the log has nothing for it.

import { html, present } from "../base/dom.js";
import {
  capitalized,
  formatChange,
  formatCount,
  formatDate,
  formatMs,
  formatPercent,
  formatRate,
  formatSize,
  formatWhen,
  UNKNOWN,
  withoutZeros,
} from "../base/figure_text.js";
import { greatest } from "../base/numbers.js";
import {
  bar,
  barList,
  card,
  factList,
  MOST_NAMED_ROWS,
  phaseName,
  placeLink,
  swatch,
  table,
} from "../base/widgets.js";

/** @import { BarRow, Column, RunEvent } from "../page_types.js" */
/** @import { Durations, Figure, LongPause, NamedDurations, PauseKind, Run } from "../report_types.js" */
/** @import { Guide } from "./evidence_guide.js" */

/**
 * @template {string} Key
 * @param {string} title
 * @param {Key} key
 * @param {boolean} [minor]
 * @returns {Column<Record<Key, Figure>>}
 */
function msColumn(title, key, minor) {
  return { title, minor, cell: (row) => formatMs(row[key]) };
}

/** @type {Column<{count: number}>} */
const COUNT_COLUMN = { title: "Count", cell: (row) => formatCount(row.count) };

/** @param {PauseKind} pause */
function kindCell({ kind, cause }) {
  return [swatch(kind), capitalized(kind), cause && html("span.cause", cause)];
}

/** @param {Run} run */
export function causesCard({ pauses }) {
  if (pauses.by_cause.length === 0) return null;
  /** @type {Column<Durations & PauseKind>[]} */
  const columns = [
    { title: "Kind and cause", text: true, cell: kindCell },
    COUNT_COLUMN,
    msColumn("Total", "total_ms"),
    {
      title: "Share of the time",
      text: true,
      minor: true,
      cell: (row) => bar(row.total_ms / pauses.total_ms, row.kind),
    },
    msColumn("p50", "p50_ms", true),
    msColumn("p99", "p99_ms", true),
    msColumn("Max", "max_ms"),
  ];
  const rows = [...pauses.by_cause].sort((a, b) => b.total_ms - a.total_ms);
  return card("Pauses by cause", table(columns, rows));
}

/** @param {RunEvent | undefined} pause */
function longestPhase(pause) {
  const phase = pause?.phases[0];
  return phase ? [phaseName(phase.name)[0], html("span.cause", formatMs(phase.ms))] : UNKNOWN;
}

/**
 * @param {Run} run
 * @param {Guide} guide
 */
export function longestCard({ pauses }, guide) {
  if (pauses.worst.length === 0) return null;
  /** @type {Column<LongPause>[]} */
  const columns = [
    { title: "Kind and cause", text: true, cell: kindCell },
    msColumn("Pause", "duration_ms"),
    pauses.phases.length > 0
      ? {
          title: "Longest phase",
          text: true,
          minor: true,
          cell: (row) => longestPhase(guide.eventAt(row)),
        }
      : {
          title: "Heap",
          minor: true,
          cell: (row) => formatChange(row.heap_before_bytes, row.heap_after_bytes),
        },
    { title: "When", minor: true, cell: formatWhen },
    {
      title: "Line",
      cell: (row) => placeLink(row, guide.to({ ...row, text: capitalized(row.kind) }, "pauses")),
    },
  ];
  return card("The longest pauses", table(columns, pauses.worst));
}

/** @param {Run} run */
export function histogramCard({ pauses }) {
  if (pauses.histogram.length === 0) return null;
  const most = greatest(pauses.histogram.map(({ count }) => count));
  /** @type {BarRow[]} */
  const rows = pauses.histogram.map(({ up_to_ms, count }) => [
    `≤ ${withoutZeros(formatMs(up_to_ms))}`,
    count / most,
    formatCount(count),
  ]);
  const percentiles = Object.entries({
    p50: pauses.p50_ms,
    p90: pauses.p90_ms,
    p99: pauses.p99_ms,
    "p99.9": pauses.p999_ms,
  });
  return card(
    ["Pause lengths", html("span.count", formatCount(pauses.count))],
    html("div.percentiles", factList(percentiles.map(([name, ms]) => [name, formatMs(ms)]))),
    barList(rows, "young"),
  );
}

/** @param {Run} run */
export function agesCard({ promotion: { ages } }) {
  if (!ages?.length) return null;
  const most = greatest(ages.map(({ mean_bytes }) => mean_bytes));
  /** @type {BarRow[]} */
  const rows = ages.map(({ age, mean_bytes }) => [
    `Age ${age}`,
    mean_bytes / most,
    formatSize(mean_bytes),
  ]);
  return card("Survivors by age", barList(rows, "survivor"));
}

/**
 * @param {string} title
 * @param {NamedDurations[] | null | undefined} rows
 */
export function namedCard(title, rows) {
  if (!rows?.length) return null;
  /** @type {Column<NamedDurations>[]} */
  const columns = [
    { title: "Name", text: true, cell: (row) => phaseName(row.name ?? UNKNOWN) },
    { ...COUNT_COLUMN, minor: true },
    msColumn("Total", "total_ms"),
    msColumn("Max", "max_ms"),
  ];
  const costliest = [...rows].sort((a, b) => b.total_ms - a.total_ms).slice(0, MOST_NAMED_ROWS);
  const part =
    rows.length > costliest.length && html("span.count", `${costliest.length} of ${rows.length}`);
  return card([title, part], table(columns, costliest));
}

/** @param {Run} run */
export function humongousCard({ humongous }) {
  if (!humongous.peak_bytes && !humongous.sizes) return null;
  const { sizes } = humongous;
  return card(
    "Humongous objects",
    factList([
      ["Kept at the end", formatSize(humongous.retained_bytes)],
      ["Most at once", formatSize(humongous.peak_bytes)],
      ["Growth", humongous.growing && formatRate(humongous.growth_bytes_per_s)],
      ["Share of allocation", formatPercent(humongous.percent_of_allocation)],
      ["Sizes", sizes && `${formatSize(sizes.min_bytes)} to ${formatSize(sizes.max_bytes)}`],
      ["Pauses they caused", formatCount(humongous.pauses?.count)],
    ]),
  );
}

/** @param {Run} run */
function zonesOf({ start_date, end_date, jvm }) {
  if (start_date && jvm.format === "openj9") return "not in the log";
  const zones = present([start_date, end_date]).map((date) => `UTC${date.slice(-6)}`);
  return [...new Set(zones)].join(", then ");
}

/** @param {Run} run */
export function jvmCard(run) {
  const { jvm } = run;
  return card(
    "This JVM",
    factList([
      ["Log", run.name],
      ["Source", run.source],
      ["Collector", run.collector_title],
      ["Version", jvm.version],
      ["Host", jvm.host],
      ["Process", jvm.pid?.toString()],
      ["CPUs", formatCount(jvm.cpus)],
      ["Machine memory", formatSize(jvm.memory_bytes)],
      ["Initial heap", formatSize(jvm.heap_initial_bytes)],
      ["Largest heap", formatSize(jvm.heap_max_bytes)],
      ["Region size", formatSize(jvm.region_bytes)],
      ["From", formatDate(run.start_date)],
      ["To", formatDate(run.end_date)],
      ["Time zone", zonesOf(run)],
      ["Gaps in the log", run.gap_count && formatCount(run.gap_count)],
    ]),
  );
}
