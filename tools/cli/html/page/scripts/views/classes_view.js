// What class histograms tell: the suspects, and the types that grew the most.

import { html, present } from "../base/dom.js";
import { counted, formatCount, formatRate, formatSize } from "../base/figure_text.js";
import { banner, card, MOST_NAMED_ROWS, prose, sparkline, table } from "../base/widgets.js";
import { distinctEnds } from "./run_links.js";

/** @import { Column, View } from "../page_types.js" */
/** @import { Classes, ClassGrowth, Report } from "../report_types.js" */

/** @param {ClassGrowth} type */
function formatGrowth({ first_bytes, last_bytes }) {
  return `${formatSize(first_bytes)} → ${formatSize(last_bytes)}`;
}

/** @param {ClassGrowth | undefined} type */
function typeSparkline(type) {
  return sparkline(type?.series_bytes ?? [], type?.growing ? "forecast" : "muted");
}

/**
 * @param {ClassGrowth} suspect
 * @param {Classes} classes
 */
function suspectItem(suspect, { types }) {
  const growth = present([
    formatGrowth(suspect),
    suspect.growth_bytes_per_s != null && formatRate(suspect.growth_bytes_per_s),
    suspect.last_instances != null && counted(suspect.last_instances, "object"),
  ]);
  const type = types.find(({ name }) => name === suspect.name);
  return html("li", html("code", suspect.name), html("p", growth.join(" · ")), typeSparkline(type));
}

/** @param {Classes} classes */
function savedFiles({ order_text, histograms }) {
  if (!order_text || histograms.length < 2) return null;
  const names = distinctEnds(histograms.map(({ file }) => file ?? ""));
  const items = histograms.map(({ line, bytes }, i) =>
    html("li", html("code", `${names[i]}:${line}`), html("span.cause", ` ${formatSize(bytes)}`)),
  );
  return html("div.order", html("h3", `The files, ${order_text}`), html("ol", items));
}

/** @param {Classes | null | undefined} classes */
export function suspectsCard(classes) {
  if (!classes?.histogram_count) return null;
  return card(
    "Which classes grow",
    html("p", classes.summary),
    classes.cautions?.map((caution) => html("p.notice", { "data-tone": "warning" }, caution)),
    html(
      "ul.suspects",
      classes.suspects.map((suspect) => suspectItem(suspect, classes)),
    ),
    savedFiles(classes),
    classes.advice && html("p.advice", prose(classes.advice)),
  );
}

/** @param {Classes | null | undefined} classes */
export function typesCard(classes) {
  if (!classes?.types?.length) return null;
  /** @type {Column<ClassGrowth>[]} */
  const columns = [
    { title: "Type", text: true, cell: (type) => html("code", type.name) },
    { title: "Over time", text: true, minor: true, cell: typeSparkline },
    { title: "Size", minor: true, cell: formatGrowth },
    { title: "Growth", cell: (type) => formatSize(type.growth_bytes) },
    { title: "Objects", minor: true, cell: (type) => formatCount(type.last_instances) },
  ];
  const title = ["Classes", html("span.count", counted(classes.histogram_count, "histogram"))];
  return card(title, table(columns, classes.types.slice(0, MOST_NAMED_ROWS)));
}

/**
 * For saved histograms that came without a log.
 * @param {Report} report
 * @returns {View}
 */
export function classesView({ saved_histograms: classes }) {
  const suspect = classes?.suspects[0];
  const finding = suspect ? `${suspect.name} grows fastest` : "No class is shown to grow";
  const headline =
    classes?.order === "unknown" ? "The order of these histograms is unknown" : finding;
  const content = [
    banner(suspect ? "warning" : "neutral", html("h1", headline)),
    suspectsCard(classes),
    typesCard(classes),
  ];
  return { name: "Class histograms", title: headline, content };
}
