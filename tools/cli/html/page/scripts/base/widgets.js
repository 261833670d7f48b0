// The small parts that every view is made of. A tone is good, info, warning, critical or neutral.

import { button, html, present, svg } from "./dom.js";
import { baseName, UNKNOWN } from "./figure_text.js";
import { clamp, greatest } from "./numbers.js";

/** @import { BarRow, Column, Content, Fact, Shape } from "../page_types.js" */
/** @import { Area, Figure, Moment, Run, Tone, Verdict } from "../report_types.js" */

export const MOST_NAMED_ROWS = 10;

/** @type {Record<Verdict, Tone>} */
export const VERDICT_TONES = {
  stable: "good",
  unknown: "neutral",
  rising: "warning",
  leaking: "critical",
  exhausted: "critical",
};

const INSIDE_FIGURE = /(\d[dhm]?) (?=([KMGT]iB|[mu]?s|\d+[hms])\b)/g;

/**
 * @param {string} word
 * @param {Tone} tone
 */
export function badge(word, tone) {
  return html("span.badge", { "data-tone": tone }, word);
}

/**
 * A sentence of the report, with `commands` and JVM flags set as code, and units kept in place.
 * @param {string | null} sentence
 */
export function prose(sentence) {
  const parts = (sentence ?? "").split(/(`[^`]+`|(?<![^\s(])-[DX-]\S*[^\s.,;:)])/);
  return parts.map((part, i) =>
    i % 2 ? html("code", part.replaceAll("`", "")) : part.replace(INSIDE_FIGURE, "$1\u00a0"),
  );
}

/**
 * @param {Content} title
 * @param {...Content} content
 */
export function card(title, ...content) {
  return html("section.card", html("h2", title), content);
}

/**
 * The top of a view.
 * @param {Tone} tone
 * @param {Content} words
 * @param {Content} [beside]
 */
export function banner(tone, words, beside) {
  return html("section.card.verdict", { "data-tone": tone }, html("div.words", words), beside);
}

/**
 * Pairs of a term and its value. Those without a value are left out.
 * @param {Fact[]} pairs
 */
export function factList(pairs) {
  const known = pairs.filter(([, value]) => value && value !== UNKNOWN);
  return html(
    "dl.facts",
    known.map(([term, value]) => html("div", html("dt", term), html("dd", value))),
  );
}

/**
 * @param {number} share
 * @param {string} color
 */
export function bar(share, color = "accent") {
  const width = 100 * clamp(share || 0, 0, 1);
  return html("span.bar", html("span", { style: `width:${width}%;background:var(--${color})` }));
}

/**
 * @param {string} color
 * @param {Shape} shape
 */
export function swatch(color, shape = "dots") {
  return html("span.swatch", { "data-shape": shape, style: `color:var(--${color})` });
}

/**
 * A small area chart of `values`, from 0 to `top` or their greatest. Null for too few.
 * @param {Figure[]} values
 * @param {string} color
 * @param {Figure} [top]
 */
export function sparkline(values, color, top) {
  const COLUMNS = 80;
  const perColumn = Math.ceil(values.length / COLUMNS);
  const points = [];
  for (let at = 0; at < values.length; at += perColumn) {
    const most = greatest(values.slice(at, at + perColumn));
    if (most > -Infinity) points.push([(100 * at) / (values.length - 1), most]);
  }
  if (points.length < 2) return null;
  top = Math.max(top ?? 0, 1.1 * greatest(values)) || 1;
  const line = points.map(
    ([x, value]) => `${x.toFixed(1)},${(100 - (100 * value) / top).toFixed(1)}`,
  );
  const frame = { class: "sparkline", viewBox: "0 0 100 100", preserveAspectRatio: "none" };
  return svg(
    "svg",
    { ...frame, "aria-hidden": true, style: `color:var(--${color})` },
    svg("polygon", {
      points: `${points[0][0]},100 ${line.join(" ")} ${points[points.length - 1][0]},100`,
    }),
    svg("polyline", { points: line.join(" ") }),
  );
}

/**
 * The file and line of a moment: a button, if there are charts on which to `show` it.
 * @param {Moment | null} moment
 * @param {(() => void) | null} [show]
 */
export function placeLink(moment, show) {
  if (!moment?.line || !moment.file) return null;
  const label = [fileName(baseName(moment.file)), `:${moment.line}`];
  if (!show) return html("code.place", { title: moment.file }, label);
  const title = `Zoom the charts to ${moment.file}, line ${moment.line}`;
  return button(label, show, { class: "place", title });
}

/**
 * @param {BarRow[]} rows
 * @param {string} color
 */
export function barList(rows, color) {
  const items = rows.map(([label, share, figure]) =>
    html("li", html("span", label), bar(share, color), html("span", figure)),
  );
  return html("ul.bars", items);
}

/**
 * A nested phase is named by its path, of which the last step says the most.
 * @param {string} path
 */
export function phaseName(path) {
  const steps = path.split(" > ");
  return [steps.pop(), steps.length > 0 && html("span.cause", ` in ${steps.join(", ")}`)];
}

/**
 * A name that is cut in its middle where there is no room, as its end tells rotated files apart.
 * @param {string} name
 */
export function fileName(name) {
  const KEPT_END = 10;
  const letters = [...name];
  const end = letters.splice(-KEPT_END).join("");
  return html("span.file", html("span", letters.join("")), html("span", end));
}

/** @param {Run} run */
export function healthBadge({ health }) {
  return badge(health.status, health.tone);
}

/** @param {{text?: boolean, minor?: boolean}} column */
function columnClasses({ text, minor }) {
  return { class: present([!text && "figure", minor && "minor"]).join(" ") };
}

/** @param {{title: Content, text?: boolean, minor?: boolean}[]} columns */
export function tableHead(columns) {
  const cells = columns.map((column) =>
    html("th", { scope: "col", ...columnClasses(column) }, column.title),
  );
  return html("thead", html("tr", cells));
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row} row
 */
export function tableRow(columns, row) {
  return html(
    "tr",
    columns.map((column) => html("td", columnClasses(column), column.cell(row))),
  );
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function table(columns, rows) {
  const body = html(
    "tbody",
    rows.map((row) => tableRow(columns, row)),
  );
  return html("div.scroller", html("table", tableHead(columns), body));
}

/**
 * What an area's limit is, by its `limit_source`.
 * @param {Area} area
 */
export function limitName({ limit_source }) {
  if (limit_source === "committed") return "Most committed";
  return limit_source === "memory" ? "Machine memory" : "Limit";
}
