// The top of a run's view: the verdict, and the key figures.

import { html, present, svg } from "../base/dom.js";
import {
  formatCount,
  formatDate,
  formatMs,
  formatPercent,
  formatRate,
  formatSeconds,
  formatSize,
  formatWhen,
  HOUR,
  MINUTE,
  UNKNOWN,
} from "../base/figure_text.js";
import {
  banner,
  bar,
  factList,
  healthBadge,
  limitName,
  prose,
  sparkline,
  VERDICT_TONES,
} from "../base/widgets.js";

/** @import { Content } from "../page_types.js" */
/** @import { Area, Classes, Rate, Run } from "../report_types.js" */

/** @param {Area} area */
function memoryHeadline({ verdict, area, pattern, remaining_s }) {
  const subject = area === "metaspace" ? "Metaspace" : "The heap";
  const left = remaining_s ? formatSeconds(remaining_s) : null;
  const headlines = {
    stable: "Memory is stable",
    unknown: "This log cannot tell whether memory leaks",
    rising: `${subject} is rising`,
    leaking: left ? `${subject} is leaking: about ${left} left` : `${subject} is leaking`,
    exhausted: pattern === "leak" ? `${subject} leaked until it ran out` : `${subject} ran out`,
  };
  return headlines[verdict];
}

/** @param {Area} area */
function gaugeOf({ verdict, live_bytes, limit_bytes, limit_source }) {
  if (live_bytes == null || !limit_bytes) return null;
  const percent = Math.min((100 * live_bytes) / limit_bytes, 100);
  const circle = { cx: 50, cy: 50, r: 44, pathLength: 100 };
  return html(
    "div.gauge",
    { "data-tone": VERDICT_TONES[verdict] },
    svg(
      "svg",
      { viewBox: "0 0 100 100", "aria-hidden": true },
      svg("circle", circle),
      svg("circle", { ...circle, "stroke-dasharray": `${percent} 100` }),
    ),
    html(
      "p",
      html("strong", `${percent.toFixed(0)}%`),
      limit_source === "committed"
        ? "of committed"
        : limit_source === "memory"
          ? "of memory"
          : "of the limit",
    ),
  );
}

/**
 * Seconds would claim more than a distant forecast knows.
 * @param {Area} area
 */
function formatFullDate({ full_date, remaining_s }) {
  return formatDate(full_date).slice(
    0,
    (remaining_s ?? 0) > 10 * MINUTE ? -":00".length : undefined,
  );
}

/** @param {Run} run */
function outlookOf({ oom, covered_s }) {
  const { remaining_s, remaining_low_s: low, remaining_high_s: high } = oom;
  const range =
    high == null
      ? `${formatSeconds(low)} or more`
      : `${formatSeconds(low)} to ${formatSeconds(high)}`;
  return factList([
    [oom.verdict === "rising" ? "Floor" : "Live", formatSize(oom.live_bytes)],
    [limitName(oom), formatSize(oom.limit_bytes)],
    [
      "Growth",
      oom.verdict !== "stable" && formatRate(oom.growth_bytes_per_s, (covered_s ?? 0) >= HOUR),
    ],
    [oom.verdict === "rising" ? "Left if it goes on" : "Time left", remaining_s != null && range],
    ["Safe for", oom.safe_s != null && `at least ${formatSeconds(oom.safe_s)}`],
    [
      "Could hide a leak of",
      oom.safe_s != null && `up to ${formatRate(oom.hidden_growth_bytes_per_s)}`,
    ],
    ["Full around", formatFullDate(oom)],
    [
      "Metaspace",
      oom.verdict === "stable" &&
        oom.area === "heap" &&
        oom.metaspace.live_bytes &&
        formatSize(oom.metaspace.live_bytes),
    ],
    ["Ran out at", oom.exhausted_at && formatWhen(oom.exhausted_at)],
  ]);
}

/** @param {Run} run */
export function runLine(run) {
  const facts = [
    run.collector_title,
    run.jvm.jdk && `JDK ${run.jvm.jdk}`,
    run.heap.max_bytes && `${formatSize(run.heap.max_bytes)} heap`,
    run.covered_s != null && `${formatSeconds(run.covered_s)} of log`,
    run.end_date && `up to ${formatDate(run.end_date)}`,
  ];
  return html(
    "ul.run-line",
    present(facts).map((fact) => html("li", fact)),
  );
}

/**
 * @param {Run} run
 * @param {Classes | null | undefined} classes
 */
export function verdictPanel(run, classes) {
  const { oom, health } = run;
  const aboutFinding = health.status === "critical" || health.status === "warning";
  // The headline has already said so.
  const summary = oom.summary.replace(/^[^:]* is leaking: (\w)/, (_, first) => first.toUpperCase());
  const words = [
    html("div.kicker", healthBadge(run), runLine(run)),
    html("h1", prose(aboutFinding ? run.findings[0].title : memoryHeadline(oom))),
    html("p.summary", prose(summary)),
    classes?.suspects[0] && html("p.summary", classes.summary),
    oom.advice && html("p.advice", prose(oom.advice)),
  ];
  return banner(health.tone, words, html("div.outlook", gaugeOf(oom), outlookOf(run)));
}

/**
 * @param {string} label
 * @param {string} value
 * @param {string} detail
 * @param {Content} picture
 */
function tile(label, value, detail, picture) {
  const known = value !== UNKNOWN;
  return html(
    "div.card.tile",
    html("h2", label),
    html("p.value", value),
    html("p.detail", known ? detail : "not in this log"),
    known && picture,
  );
}

/**
 * @param {string} label
 * @param {Rate} rate
 * @param {string} detail
 * @param {string} color
 */
function rateTile(label, rate, detail, color) {
  const figure = rate.bytes_per_s == null ? formatSize(rate.bytes) : formatRate(rate.bytes_per_s);
  return tile(
    label,
    rate.estimated ? `≈ ${figure}` : figure,
    detail,
    sparkline(rate.bytes_per_s_series, color),
  );
}

/** @param {Run} run */
export function keyFigures({ pauses, heap, allocation, promotion, oom }) {
  const minute = pauses.worst_windows.find(({ length_s }) => length_s === MINUTE);
  const throughputDetail = minute
    ? `${formatPercent(minute.throughput_percent)} in the worst minute`
    : `${formatMs(pauses.total_ms)} paused`;
  const share = promotion.percent_of_allocation;
  return html(
    "section.tiles",
    { "aria-label": "Key figures" },
    tile(
      "Heap after GC",
      formatSize(heap.after_bytes),
      `peak use ${formatSize(heap.peak_bytes)}`,
      sparkline(heap.after_bytes_series, "heap", oom.heap.limit_bytes),
    ),
    tile(
      "Throughput",
      formatPercent(pauses.throughput_percent),
      throughputDetail,
      bar((pauses.throughput_percent ?? 0) / 100, "heap"),
    ),
    tile(
      "Longest pause",
      formatMs(pauses.max_ms),
      `p99 ${formatMs(pauses.p99_ms)}, ${formatCount(pauses.full_count)} full`,
      sparkline(pauses.max_ms_series, "mixed"),
    ),
    rateTile("Allocation", allocation, `${formatSize(allocation.bytes)} in all`, "allocation"),
    rateTile(
      "Promotion",
      promotion,
      share == null ? "in all" : `${formatPercent(share)} of allocation`,
      "promotion",
    ),
  );
}
